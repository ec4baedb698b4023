"""The passages' vectors. They are in the index's file, and go in the same statement as their exchange."""

import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import orjson

from processors.search import addresses
from processors.search.addresses import EXCHANGE_SHIFT, PLACE_BITS
from watcher.memory.index.upkeep import Row

_WANTED = f"""FROM exchanges e JOIN episodes p ON p.number = e.number >> {PLACE_BITS}
    LEFT JOIN sketches s ON s.exchange = e.number AND s.model = :model AND s.checksum = e.checksum
    WHERE e.passages AND p.id IN (SELECT value FROM json_each(:episodes))"""


class Embedded(NamedTuple):
    row: Row
    sketches: bytes
    vectors: dict[int, bytes]  # by address


def waiting(database: sqlite3.Connection, model: int, episode_ids: Sequence[str]) -> list[tuple[str, Row]]:
    """The exchanges that have no vectors of this model, or have grown since. Newest first, with their episodes."""
    sql = f"SELECT p.id, e.* {_WANTED} AND s.exchange IS NULL ORDER BY +e.at DESC"
    found = database.execute(sql, {"model": model, "episodes": orjson.dumps(episode_ids).decode()})
    return [(episode_id, Row._make(row)) for episode_id, *row in found]


def progress(database: sqlite3.Connection, model: int, episode_ids: Sequence[str]) -> tuple[int, int]:
    """How many exchanges are embedded, and of how many."""
    values = {"model": model, "episodes": orjson.dumps(episode_ids).decode()}
    done, total = database.execute(f"SELECT count(s.exchange), count(*) {_WANTED}", values).fetchone()
    return done, total


def store(database: sqlite3.Connection, model: int, batch: Iterable[Embedded]) -> int:
    """An exchange that was changed or forgotten while it was being embedded is left out. Returns how many are in."""
    stored = 0
    with database:
        database.execute("BEGIN IMMEDIATE")
        for row, sketched, by_address in batch:
            if database.execute("SELECT * FROM exchanges WHERE number = ?", [row.number]).fetchone() == row:
                database.execute("DELETE FROM sketches WHERE exchange = ?", [row.number])
                database.execute(
                    "INSERT INTO sketches VALUES (?, ?, ?, ?)", (row.number, model, row.checksum, sketched)
                )
                database.executemany("INSERT INTO vectors VALUES (?, ?)", by_address.items())
                stored += 1
    return stored


def sketches(database: sqlite3.Connection, model: int, first_episode: int, last_episode: int) -> bytes:
    among = "FROM sketches WHERE exchange BETWEEN ? AND ? AND model = ?"
    values = addresses.exchanges_of(first_episode)[0], addresses.exchanges_of(last_episode)[1], model
    sql = f"SELECT CAST(group_concat(sketches, '') AS BLOB), total(length(sketches)) {among}"
    joined, size = database.execute(sql, values).fetchone()
    if joined and len(joined) == size:  # an old SQLite stops at the first zero byte
        return bytes(joined)
    return b"".join(found for (found,) in database.execute(f"SELECT sketches {among}", values))


def vectors(database: sqlite3.Connection, model: int, sought: Sequence[int]) -> dict[int, bytes]:
    sql = f"""SELECT address, vector FROM vectors CROSS JOIN sketches ON exchange = address >> {EXCHANGE_SHIFT}
              WHERE address IN (SELECT value FROM json_each(?)) AND model = ?"""
    return dict(database.execute(sql, (orjson.dumps(sought).decode(), model)))
