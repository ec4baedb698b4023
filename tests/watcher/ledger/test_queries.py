"""SQL on our own databases stands only in the ledger and the search index."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
# The gateways query their own stores, and may not import the ledger.
MAY_HOLD_SQL = ("watcher/ledger/", "watcher/memory/index/", "watcher/gateways/")
SQL = re.compile(
    r"\b(SELECT .*FROM|INSERT (OR \w+ )?INTO|UPDATE \S* SET|DELETE FROM|PRAGMA|VACUUM|WHERE|ORDER BY|IS (NOT )?NULL)\b"
    r"|\w (!?=|[<>]=?) \?",
    re.DOTALL,
)
RUNS_SQL = {"execute", "executemany", "executescript", "execute_many", "_select"}
LEDGER_RUNS_SQL = {"rows", "column", "value"}


def lines_with_sql(source):
    tree = ast.parse(source)
    prose = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    found = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and node not in prose and SQL.search(str(node.value)):
            found.add(node.lineno)
        elif isinstance(node, ast.Attribute):
            is_ledger = node.attr in LEDGER_RUNS_SQL and ast.unparse(node.value).endswith("ledger")
            found |= {node.lineno} if node.attr in RUNS_SQL or is_ledger else set()
    return sorted(found)


def test_no_sql_stands_outside_the_ledger_and_the_index():
    paths = [path.relative_to(ROOT) for folder in ("watcher", "processors") for path in (ROOT / folder).rglob("*.py")]
    found = [f"{path}:{line}" for path in paths for line in lines_with_sql((ROOT / path).read_text())]
    assert all(any(place.startswith(folder) for place in found) for folder in MAY_HOLD_SQL)
    assert [place for place in found if not place.startswith(MAY_HOLD_SQL)] == [], "Name the query in watcher/ledger/."


@pytest.mark.parametrize(
    "source",
    [
        'query = f"SELECT {columns} FROM turns WHERE {condition}"',
        'condition = "agent = ? AND NOT deleted"',
        "sidecar.ledger.value(query)",
        "self._ledger.execute(query)",
        'blocks._select(ledger, "urgent")',
    ],
)
def test_each_way_to_write_a_query_is_noticed(source):
    assert lines_with_sql(source) == [1]
