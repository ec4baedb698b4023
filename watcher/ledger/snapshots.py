"""Memory files as they were before a model's turn that could write to them."""

from collections.abc import Callable, Mapping

from watcher.ledger import Ledger, matching


def add(ledger: Ledger, agent_id: str, call: int, texts: Mapping[str, str]) -> None:
    rows = [(agent_id, name, call, text) for name, text in texts.items()]
    ledger.execute_many("INSERT OR IGNORE INTO snapshots VALUES (?, ?, ?, ?)", rows)


def exist(ledger: Ledger, agent_id: str) -> bool:
    return bool(ledger.value("SELECT 1 FROM snapshots WHERE agent = ?", agent_id))


def of_agent(ledger: Ledger, agent_id: str) -> list[tuple[str, str, int]]:
    """Each file's name and text, and the time by which the turn had to be over."""
    sql = "SELECT name, text, open_until FROM snapshots JOIN calls ON calls.id = call WHERE snapshots.agent = ?"
    return ledger.rows(sql, agent_id)


def rewrite(ledger: Ledger, change: Callable[[str], str], **columns: object) -> None:
    where, *values = matching(columns)
    for row, text in ledger.rows(f"SELECT rowid, text FROM snapshots WHERE {where}", *values):
        ledger.execute("UPDATE snapshots SET text = ? WHERE rowid = ?", change(text), row)


def delete(ledger: Ledger, agent_id: str) -> None:
    ledger.execute("DELETE FROM snapshots WHERE agent = ?", agent_id)
