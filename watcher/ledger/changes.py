"""The log of what we changed in users' files. No summary or detail holds conversation text."""

from typing import Any, NamedTuple

import orjson

from watcher import clock
from watcher.ledger import Ledger


class Change(NamedTuple):
    id: int
    at: int
    agent: str
    kind: str
    summary: str
    detail: dict[str, Any]
    undone: bool


def add(ledger: Ledger, agent_id: str, kind: str, summary: str, detail: dict[str, Any] | None = None) -> int:
    cursor = ledger.execute(
        "INSERT INTO changes (at, agent, kind, summary, detail) VALUES (?, ?, ?, ?, ?)",
        *(clock.now(), agent_id, kind, summary, orjson.dumps(detail or {}).decode()),
    )
    return cursor.lastrowid or 0


def select(ledger: Ledger, where: str, *values: object, limit: int = -1) -> list[Change]:
    """Newest first."""
    sql = f"SELECT {', '.join(Change._fields)} FROM changes WHERE {where} ORDER BY id DESC LIMIT ?"
    rows = map(Change._make, ledger.rows(sql, *values, limit))
    return [row._replace(detail=orjson.loads(str(row.detail)), undone=bool(row.undone)) for row in rows]


def mark_undone(ledger: Ledger, change: Change) -> None:
    ledger.execute("UPDATE changes SET undone = 1 WHERE id = ?", change.id)
