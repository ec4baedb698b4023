"""Keep the index in step with the ledger, turn by turn. It needs only SQLite's own lock on the index."""

import sqlite3
from collections.abc import Iterable, Sequence
from datetime import tzinfo
from typing import NamedTuple
from zlib import crc32

from processors.digest.privacy import withheld_turns
from processors.search import addresses, days, passages, query, terms
from processors.search.addresses import EXCHANGE_SHIFT
from processors.turns import Turn
from watcher.gateways.base import Agent
from watcher.ledger import Ledger, episodes, exchanges, revisions
from watcher.memory.index import database as index_file
from watcher.memory.ownership import Ownership
from watcher.report import Report
from watcher.sidecar import Sidecar

SLICE_TURNS = 3000  # in one transaction
REACH = 4  # how many exchanges back a "don't remember that" is followed
_ALWAYS, _FOREVER = exchanges.START[0], 1 << 62


class Row(NamedTuple):
    number: int
    at: int
    first_turn: int
    turns: int
    passages: int
    checksum: int


def checksum(turns: Iterable[Turn]) -> int:
    total = 0
    for turn in turns:
        if text := passages.wording(turn):
            total = crc32(f"{turn.id}{text}".encode("utf-8", "replace"), total)
    return total


def after_flush(sidecar: Sidecar, agent: Agent, report: Report) -> None:
    """With recall off, nobody needs an index before the first search. One that exists must not keep old words."""
    if not sidecar.dry_run and (sidecar.settings(agent).recall.enabled or index_file.path_of(sidecar.home).exists()):
        update(sidecar, report)


def erase(sidecar: Sidecar, forgets: Sequence[object], report: Report) -> None:
    """Recall goes on after a forget, unless the index cannot be cleaned: then the next pass makes a new one."""
    is_clean = False
    try:
        is_clean = index_file.path_of(sidecar.home).exists() and index_file.use(
            sidecar, lambda database: _clean(sidecar, database, report)
        )
    finally:
        if not is_clean:
            index_file.delete(sidecar.home)


def _clean(sidecar: Sidecar, database: sqlite3.Connection, report: Report) -> bool:
    catch_up(sidecar, database, report)
    return _scrub(database)


def update(sidecar: Sidecar, report: Report) -> int:
    return index_file.use(sidecar, lambda database: catch_up(sidecar, database, report))


def catch_up(sidecar: Sidecar, database: sqlite3.Connection, report: Report) -> int:
    """Returns how many episodes changed."""
    is_current = _differences(sidecar, database) is None
    changed = set() if is_current else _note_changes(sidecar, database)
    stale = "FROM episodes WHERE stale_since IS NOT NULL"
    total = left = database.execute(f"SELECT count(*) {stale}").fetchone()[0]
    while left:
        with database:
            database.execute("BEGIN IMMEDIATE")
            batch = _Batch(sidecar.ledger, database, sidecar.zone)
            for episode in database.execute(f"SELECT number, id, stale_since {stale} LIMIT 500").fetchall():
                if batch.turns < SLICE_TURNS:
                    batch.plan(*episode)
            batch.write()
        changed |= batch.changed
        left = database.execute(f"SELECT count(*) {stale}").fetchone()[0]
        report.progress("Indexing", max(total - left, 0), total)
    if database.execute("SELECT has_dead_words FROM progress").fetchone()[0]:
        _scrub(database)
    revisions.discard(sidecar.ledger, database.execute("SELECT revision FROM progress").fetchone()[0])
    return len(changed)


def _note_changes(sidecar: Sidecar, database: sqlite3.Connection) -> set[int]:
    """Mark the episodes that are stale, and drop those that are no longer kept. Returns the latter."""
    ledger = sidecar.ledger
    with database:
        database.execute("BEGIN IMMEDIATE")
        latest = revisions.latest(ledger)  # first, so that whatever comes after it is looked at again
        mark = revisions.Mark(*database.execute("SELECT turn, revision FROM progress").fetchone())
        new, gone = _differences(sidecar, database) or ([], set())
        database.executemany("INSERT INTO episodes (id, stale_since) VALUES (?, ?)", [(id_, _ALWAYS) for id_ in new])
        if any(mark):
            earliest = "UPDATE episodes SET stale_since = min(?1, ifnull(stale_since, ?1)) WHERE id = ?2"
            database.executemany(earliest, revisions.since(ledger, mark))
        _remove(database, {row.number for episode in gone for row in _rows(database, *addresses.exchanges_of(episode))})
        database.executemany("DELETE FROM episodes WHERE number = ?", [(episode,) for episode in gone])
        database.execute("UPDATE progress SET turn = ?, revision = ?", latest)
    return gone


def _differences(sidecar: Sidecar, database: sqlite3.Connection) -> tuple[list[str], set[int]] | None:
    """The episodes to add, oldest first, and those to drop. None if no turn has changed either."""
    known = dict(database.execute("SELECT id, number FROM episodes"))
    new: list[str] = []
    for agent in sidecar.agents:
        ownership, alike = Ownership(sidecar, agent), episodes.alike_with_talk(sidecar.ledger, agent.id)
        kept = (name for one, names in alike if not ownership.why_not_remembered(one) for name in names)
        if missing := [name for name in kept if not known.pop(name, 0)]:
            new += episodes.oldest_first(sidecar.ledger, missing)
    mark = database.execute("SELECT turn, revision FROM progress").fetchone()
    return (new, set(known.values())) if new or known or mark != revisions.latest(sidecar.ledger) else None


class _Batch:
    """Some episodes' changes. Removing costs a scan of the index, so it is done once for all of them."""

    def __init__(self, ledger: Ledger, database: sqlite3.Connection, zone: tzinfo) -> None:
        self.ledger, self.database, self.zone = ledger, database, zone
        self.turns = 0
        self.changed: set[int] = set()
        self._dead: set[int] = set()
        self._rows: list[Row] = []
        self._passages: list[tuple[int, str]] = []
        self._terms: set[str] = set()
        self._episodes: list[tuple[int | None, int]] = []

    def plan(self, episode: int, episode_id: str, since: int) -> None:
        """Compare a slice of the episode, from a little before `since`, with what the index has of it."""
        first, last = addresses.exchanges_of(episode)
        sql = "SELECT * FROM exchanges WHERE number BETWEEN ? AND ? AND +at < ? ORDER BY number DESC LIMIT ?"
        before = list(map(Row._make, self.database.execute(sql, (first, last, since, 2 * REACH))))
        has_more = len(before) == 2 * REACH
        number, start = (before[-1].number, before[-1][1:3]) if has_more else (first, exchanges.START)
        settled = before[REACH].number if has_more else first - 1  # up to here, they are only read as context
        end = exchanges.time_after(self.ledger, episode_id, since, SLICE_TURNS)
        found = exchanges.until(self.ledger, episode_id, start, _FOREVER if end is None else end)
        rows, said = {turn.id: n for n, turn in found}, [turn for _, turn in found]
        withheld, old = withheld_turns(said), {row.number: row for row in _rows(self.database, settled + 1, last)}
        for place, exchange in enumerate(passages.exchanges(said), number):
            if place > settled:
                kept = [turn._replace(text="", path="") if turn.id in withheld else turn for turn in exchange]
                self._compare(old.pop(place, None), place, rows[exchange[0].id], kept)
        self._dead |= {row.number for row in old.values() if end is None or row.at <= end}
        self._episodes.append((None if end is None else end + 1, episode))
        self.turns += sum(1 + len(turn.text) // exchanges.TURN_CHARS for turn in said)

    def _compare(self, old: Row | None, number: int, first_turn: int, turns: list[Turn]) -> None:
        cut = passages.passages(turns)
        row = Row(number, turns[0].at, first_turn, len(turns), len(cut), checksum(turns))
        if row == old:
            return
        has_only_grown = old is not None and old.checksum == checksum(turns[: old.turns])
        if old and old.passages and not has_only_grown:
            self._dead.add(number)
        for place in range(old.passages if old and has_only_grown else 0, len(cut)):
            found = terms.terms(text := cut[place].text)
            # A million pairs of Chinese characters would take much memory here, and none of them can be mistyped.
            self._terms.update(found if text.isascii() else (term for term in found if len(term) > 2))
            found |= days.told_in(cut[place], self.zone)
            self._passages.append((addresses.address(number, place, cut[place]), " ".join(found)))
        self._rows.append(row)

    def write(self) -> None:
        database = self.database
        _remove(database, self._dead)
        database.executemany("INSERT OR REPLACE INTO exchanges VALUES (?, ?, ?, ?, ?, ?)", self._rows)
        database.executemany("INSERT INTO passages (rowid, terms) VALUES (?, ?)", self._passages)
        spellings = zip(sorted(filter(query.can_be_mistyped, self._terms)))
        database.executemany("INSERT OR IGNORE INTO spellings VALUES (?)", spellings)
        database.executemany(
            """UPDATE episodes SET stale_since = ?, (passages, exchanges) =
               (SELECT total(passages), count(*) FROM exchanges WHERE number BETWEEN ? AND ?) WHERE number = ?""",
            [(since, *addresses.exchanges_of(episode), episode) for since, episode in self._episodes],
        )
        self.changed = {number >> addresses.PLACE_BITS for number in (*self._dead, *(r.number for r in self._rows))}


def _rows(database: sqlite3.Connection, first: int, last: int) -> list[Row]:
    return list(map(Row._make, database.execute("SELECT * FROM exchanges WHERE number BETWEEN ? AND ?", (first, last))))


def _remove(database: sqlite3.Connection, numbers: set[int]) -> None:
    """FTS5 wants to be told a row's terms, and with the text gone only it knows them."""
    if not numbers:
        return
    listed = f"(SELECT value FROM json_each('{sorted(numbers)}'))"
    dead = database.execute(
        f"SELECT doc, group_concat(term, ' ') FROM postings WHERE doc >> {EXCHANGE_SHIFT} IN {listed} GROUP BY doc"
    ).fetchall()
    database.executemany("INSERT INTO passages (passages, rowid, terms) VALUES ('delete', ?, ?)", dead)
    database.execute(f"DELETE FROM exchanges WHERE number IN {listed}")
    database.executemany(
        "DELETE FROM spellings WHERE term = ?1 AND NOT EXISTS (SELECT 1 FROM passages(?2))",
        [
            (term, f'"{term}"')
            for term in {term for _, own in dead for term in own.split()}
            if query.can_be_mistyped(term)
        ],
    )
    database.execute("UPDATE progress SET has_dead_words = 1")


def _scrub(database: sqlite3.Connection) -> bool:
    """FTS5 keeps deleted words until it merges. False if a reader kept the log from being emptied."""
    database.execute("INSERT INTO passages (passages) VALUES ('optimize')")
    database.execute("VACUUM")
    database.execute("PRAGMA busy_timeout = 5000")
    if is_empty := not database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        database.execute("UPDATE progress SET has_dead_words = 0")
    return is_empty
