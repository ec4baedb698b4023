"""Items, and the blocks that show them."""

from collections.abc import Iterable
from typing import NamedTuple

from processors.items.similarity import fingerprint
from processors.turns import Item, short_hash
from watcher.ledger import Ledger

COLUMNS = ", ".join(f"items.{name}" for name in Item._fields)


class Stored(NamedTuple):
    n: int
    episode: str
    block: str | None
    item: Item


def key(text: str) -> str:
    """Equal for repeats. Hashed, so that the text is stored once."""
    return short_hash(fingerprint(text))


def add(ledger: Ledger, episode_id: str, item: Item, block: str | None = None) -> None:
    row = (*item, episode_id, key(item.text), block)
    names = ", ".join((*Item._fields, "episode", "fingerprint", "block"))
    ledger.execute(f"INSERT INTO items ({names}) VALUES ({', '.join('?' * len(row))})", *row)


def select(ledger: Ledger, where: str, *values: object) -> list[Stored]:
    rows = ledger.rows(f"SELECT n, episode, block, {COLUMNS} FROM items WHERE {where} ORDER BY at, n", *values)
    return [Stored(row[0], row[1], row[2], Item._make(row[3:])) for row in rows]


def of_episodes(ledger: Ledger, episode_ids: Iterable[str]) -> list[Item]:
    sql = f"SELECT {COLUMNS} FROM items WHERE episode = ?"
    return [Item._make(row) for episode_id in episode_ids for row in ledger.rows(sql, episode_id)]


def delete(ledger: Ledger, stored: Iterable[Stored]) -> None:
    ledger.execute_many("DELETE FROM items WHERE n = ?", [(entry.n,) for entry in stored])


def reword(ledger: Ledger, stored: Stored, text: str) -> None:
    ledger.execute("UPDATE items SET text = ?, fingerprint = ? WHERE n = ?", text, key(text), stored.n)
