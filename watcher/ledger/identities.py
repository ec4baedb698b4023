"""What a bullet cannot tell a new ledger about its item: its id, when it was said, and what it replaced.

The journal feeds this table. Neither holds the item's words.
"""

from collections.abc import Sequence
from sqlite3 import Connection
from typing import Any, NamedTuple

from processors.turns import Kind, State

MARK_DIGITS = 6  # enough to tell an episode's items apart, and too few to name a text


class Identity(NamedTuple):
    mark: str  # the start of the hash of the item's fingerprint
    at: int
    id: str
    kind: Kind
    weight: float
    supersedes: str
    state: State
    revises: float


def learn(database: Connection, record: dict[str, Any]) -> None:
    rows = [(record["episode"], *entry[: len(Identity._fields)]) for entry in record["items"]]
    database.executemany("INSERT OR REPLACE INTO identities VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)


def of_words(database: Connection, episode_id: str, key: str) -> Sequence[Identity]:
    """Oldest first: an episode may say one thing several times."""
    sql = f"SELECT {', '.join(Identity._fields)} FROM identities WHERE episode = ? AND mark = ? ORDER BY at"
    return list(map(Identity._make, database.execute(sql, (episode_id, key[:MARK_DIGITS]))))


def has(database: Connection, episode_id: str, item_id: str) -> bool:
    sql = "SELECT 1 FROM identities WHERE episode = ? AND id = ?"
    return database.execute(sql, (episode_id, item_id)).fetchone() is not None
