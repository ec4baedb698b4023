"""Model calls. Each is entered at its highest cost before it is made, so a crash cannot hide it."""

import os

from watcher import clock
from watcher.ledger import Ledger


def reserve(ledger: Ledger, agent_id: str, episode_id: str, day: str, tokens: int, open_until: int) -> int:
    row = (agent_id, episode_id, day, tokens, os.getpid(), open_until)
    return ledger.execute("INSERT INTO calls VALUES (NULL, ?, ?, ?, ?, ?, ?)", *row).lastrowid or 0


def settle(ledger: Ledger, call: int, tokens: int) -> None:
    ledger.execute("UPDATE calls SET tokens = ?, open_until = 0 WHERE id = ?", tokens, call)


def on_day(ledger: Ledger, agent_id: str, day: str, episode_id: str | None = None) -> int:
    sql = "SELECT total(tokens) FROM calls WHERE agent = ?1 AND day = ?2 AND (?3 IS NULL OR episode = ?3)"
    return int(ledger.value(sql, agent_id, day, episode_id))


def by_day(ledger: Ledger, agent_id: str, days: int) -> dict[str, int]:
    sql = "SELECT day, sum(tokens) FROM calls WHERE agent = ? GROUP BY day ORDER BY day DESC LIMIT ?"
    return dict(ledger.rows(sql, agent_id, days))


def is_calling(ledger: Ledger, agent_id: str, episode_id: str | None = None) -> bool:
    """Whether another process is waiting for a model's answer."""
    sql = "SELECT pid FROM calls WHERE agent = ?1 AND open_until > ?2 AND (?3 IS NULL OR episode = ?3)"
    return any(pid != os.getpid() and _is_alive(pid) for pid in ledger.column(sql, agent_id, clock.now(), episode_id))


def _is_alive(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True


def was_curated(ledger: Ledger, episode_id: str) -> bool:
    return bool(ledger.value("SELECT 1 FROM calls WHERE episode = ?", episode_id))
