"""The log of what we changed in users' files. No summary or detail holds conversation text."""

from typing import Any, NamedTuple

import orjson

from watcher import clock
from watcher.ledger import Ledger, assigning, matching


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


def _select(ledger: Ledger, where: str, *values: object, limit: int = -1) -> list[Change]:
    """Newest first."""
    sql = f"SELECT {', '.join(Change._fields)} FROM changes WHERE {where} ORDER BY id DESC LIMIT ?"
    rows = map(Change._make, ledger.rows(sql, *values, limit))
    return [row._replace(detail=orjson.loads(str(row.detail)), undone=bool(row.undone)) for row in rows]


def mark_undone(ledger: Ledger, change: Change) -> None:
    ledger.execute("UPDATE changes SET undone = 1 WHERE id = ?", change.id)


def find(ledger: Ledger, limit: int = -1, **columns: object) -> list[Change]:
    return _select(ledger, *matching(columns), limit=limit)


def newest_id(ledger: Ledger) -> int:
    return int(ledger.value("SELECT ifnull(max(id), 0) FROM changes"))


def flushes_after(ledger: Ledger, change_id: int) -> list[int]:
    return ledger.column("SELECT id FROM changes WHERE id > ? AND kind = 'flush'", change_id)


def has_injected(ledger: Ledger, entry: str) -> bool:
    return bool(_select(ledger, "kind = 'inject' AND json_extract(detail, '$.entry') = ?", entry))


def update(ledger: Ledger, change_id: int, **columns: object) -> None:
    ledger.execute(f"UPDATE changes SET {assigning(columns)} WHERE id = ?", *columns.values(), change_id)


def absorb(ledger: Ledger, change_id: int, other_id: int) -> None:
    """Make another change's blocks part of this one."""
    ledger.execute("UPDATE blocks SET change = ? WHERE change = ?", change_id, other_id)
    ledger.execute("DELETE FROM changes WHERE id = ?", other_id)
