"""Items, and the blocks that show them."""

from collections.abc import Iterable
from typing import NamedTuple

from processors.items.similarity import fingerprint
from processors.turns import Item, short_hash
from watcher.ledger import Ledger

COLUMNS = ", ".join(f"items.{name}" for name in Item._fields)
# An item that a new ledger found in the notes has no turn.
_NOTED = """speaker IN ('', 'assistant')
    AND (turn = '' OR (SELECT state FROM turns WHERE episode = items.episode AND id = turn) = 'saved')"""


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


def noted(ledger: Ledger, agent_id: str, since: int) -> list[Stored]:
    """Of the turns that reached the notes."""
    of_agent = "(SELECT agent FROM episodes WHERE id = episode AND NOT deleted) = ?"
    return select(ledger, f"{_NOTED} AND at >= ? AND {of_agent}", since, agent_id)


def noted_in(ledger: Ledger, episode_id: str, until: int) -> list[Item]:
    return [stored.item for stored in select(ledger, f"episode = ? AND at <= ? AND {_NOTED}", episode_id, until)]


def delete(ledger: Ledger, stored: Iterable[Stored]) -> None:
    ledger.execute_many("DELETE FROM items WHERE n = ?", [(entry.n,) for entry in stored])


def reword(ledger: Ledger, stored: Stored, text: str) -> None:
    ledger.execute("UPDATE items SET text = ?, fingerprint = ? WHERE n = ?", text, key(text), stored.n)
