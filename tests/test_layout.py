"""The shape of the source. import-linter holds the import rules, which are in pyproject.toml."""

import ast
from collections import Counter
from pathlib import Path

from watcher.gateways import kinds

ROOT = Path(__file__).parents[1]
SOURCE = [path.relative_to(ROOT) for package in ("watcher", "processors") for path in (ROOT / package).rglob("*.py")]


def test_no_folder_but_the_commands_has_more_than_twenty_files():
    sizes = Counter(str(path.parent) for path in SOURCE)
    assert sizes.pop("watcher/cli")
    assert {folder: size for folder, size in sizes.items() if size > 20} == {}


def branches_on_a_name(source):
    names = {kind.name for kind in kinds()}
    tests = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Compare | ast.Dict | ast.MatchValue))
    return any(isinstance(part, ast.Constant) and part.value in names for test in tests for part in ast.walk(test))


def test_generic_code_never_branches_on_a_gateways_name():
    assert branches_on_a_name('if gateway.name in ("hermes",): pass')
    own = tuple(f"watcher/gateways/{kind.name}/" for kind in kinds())
    generic = [path for path in SOURCE if not str(path).startswith(own)]
    assert [path for path in generic if branches_on_a_name((ROOT / path).read_text())] == []
