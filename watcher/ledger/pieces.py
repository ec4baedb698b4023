"""Answers that are paid for and still needed. They hold conversation text."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import orjson

from processors.turns import Item
from watcher.ledger import Ledger, matching


class Piece(NamedTuple):
    n: int
    episode: str
    parts: frozenset[str]  # hashes of the turns that it answers for
    items: list[Item]


def add(ledger: Ledger, episode_id: str, parts: Iterable[str], items: Sequence[Item]) -> None:
    row = (episode_id, " ".join(parts), orjson.dumps(list(map(list, items))).decode())
    ledger.execute("INSERT INTO pieces VALUES (NULL, ?, ?, ?)", *row)


def _select(ledger: Ledger, where: str, *values: object) -> list[Piece]:
    return [
        Piece(n, episode_id, frozenset(parts.split()), [Item(*fields) for fields in orjson.loads(items)])
        for n, episode_id, parts, items in ledger.rows(f"SELECT * FROM pieces WHERE {where} ORDER BY n", *values)
    ]


def find(ledger: Ledger, **columns: object) -> list[Piece]:
    return _select(ledger, *matching(columns))


def delete_of(ledger: Ledger, episode_id: str) -> None:
    ledger.execute("DELETE FROM pieces WHERE episode = ?", episode_id)


def delete(ledger: Ledger, unwanted: Iterable[Piece]) -> None:
    ledger.execute_many("DELETE FROM pieces WHERE n = ?", [(piece.n,) for piece in unwanted])


def prune(ledger: Ledger) -> None:
    ledger.execute(
        """DELETE FROM pieces WHERE episode NOT IN (SELECT episode FROM drafts)
           AND NOT EXISTS (SELECT 1 FROM turns WHERE turns.episode = pieces.episode AND state = 'new')"""
    )
