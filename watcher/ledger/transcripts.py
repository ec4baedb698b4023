"""How far each of the gateway's transcripts has been read."""

from collections.abc import Iterable
from typing import NamedTuple

from watcher.ledger import Ledger, assigning


class Progress(NamedTuple):
    session_id: str = ""
    stamp: str = ""  # of the transcript when it was last read to its end
    cursor: str = ""
    lost_lines: int = 0
    error: str = ""


_COLUMNS = ", ".join(Progress._fields)


def add(ledger: Ledger, agent_id: str, name: str, session_id: str) -> bool:
    """False if it was known."""
    sql = "INSERT OR IGNORE INTO sources (agent, name, session_id) VALUES (?, ?, ?)"
    return bool(ledger.execute(sql, agent_id, name, session_id).rowcount)


def get(ledger: Ledger, agent_id: str, name: str) -> Progress:
    rows = ledger.rows(f"SELECT {_COLUMNS} FROM sources WHERE agent = ? AND name = ?", agent_id, name)
    return Progress._make(rows[0]) if rows else Progress()


def of_agent(ledger: Ledger, agent_id: str) -> list[Progress]:
    return list(map(Progress._make, ledger.rows(f"SELECT {_COLUMNS} FROM sources WHERE agent = ?", agent_id)))


def stamps(ledger: Ledger, agent_id: str) -> dict[str, str]:
    return dict(ledger.rows("SELECT name, stamp FROM sources WHERE agent = ?", agent_id))


def sessions(ledger: Ledger) -> list[tuple[str, str, str]]:
    """The agent, session and name of every transcript."""
    return ledger.rows("SELECT agent, session_id, name FROM sources ORDER BY name")


def is_damaged(ledger: Ledger, episode_id: str) -> bool:
    sql = """SELECT 1 FROM sources JOIN episodes USING (agent, session_id)
             WHERE episodes.id = ? AND (error != '' OR lost_lines)"""
    return bool(ledger.value(sql, episode_id))


def update(ledger: Ledger, agent_id: str, name: str, **columns: object) -> None:
    sql = f"UPDATE sources SET {assigning(columns)} WHERE agent = ? AND name = ?"
    ledger.execute(sql, *columns.values(), agent_id, name)


def rewind(ledger: Ledger, agent_id: str) -> None:
    ledger.execute("UPDATE sources SET stamp = '', cursor = '' WHERE agent = ?", agent_id)


def delete(ledger: Ledger, agent_id: str, names: Iterable[str]) -> None:
    ledger.execute_many("DELETE FROM sources WHERE agent = ? AND name = ?", [(agent_id, name) for name in names])
