"""The files that hold our blocks, as we last saw them."""

from typing import NamedTuple

from watcher.ledger import Ledger, assigning


class File(NamedTuple):
    others_length: int = 0  # of the text that is not ours
    others_hash: str = ""
    created: bool = False  # by us
    stamp: str = ""


def add(ledger: Ledger, agent_id: str, name: str) -> None:
    ledger.execute("INSERT OR IGNORE INTO files (agent, name) VALUES (?, ?)", agent_id, name)


def get(ledger: Ledger, agent_id: str, name: str) -> File:
    rows = ledger.rows(f"SELECT {', '.join(File._fields)} FROM files WHERE agent = ? AND name = ?", agent_id, name)
    return File._make(rows[0]) if rows else File()


def stamps(ledger: Ledger, agent_id: str) -> dict[str, str]:
    return dict(ledger.rows("SELECT name, stamp FROM files WHERE agent = ?", agent_id))


def update(ledger: Ledger, agent_id: str, name: str, **columns: object) -> None:
    sql = f"UPDATE files SET {assigning(columns)} WHERE agent = ? AND name = ?"
    ledger.execute(sql, *columns.values(), agent_id, name)
