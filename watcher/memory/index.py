"""Our full-text index. It holds terms and ids only, and can always be made again from the ledger."""

import os
import sqlite3
from collections.abc import Callable, Mapping
from contextlib import closing
from importlib.metadata import version
from typing import TypeVar

from processors.search import terms as search_terms
from processors.search.ranking import Occurrence
from processors.search.terms import Word
from processors.turns import short_hash
from watcher.errors import HoldoverError
from watcher.home import Home
from watcher.memory.view import Talk
from watcher.report import Report
from watcher.sidecar import Sidecar

NAME = "search.sqlite"
FORMAT = 1  # raise it when the tables or the terms change
PLACE_BITS = 24  # a turn's number is its episode's number, then its place in the episode
PREFIX_STRENGTH = 0.5

_COMMIT_EVERY = 200
_SCHEMA = """
    CREATE TABLE episodes (n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, signature TEXT NOT NULL,
                           turns INTEGER NOT NULL, terms INTEGER NOT NULL);
    CREATE TABLE turns (n INTEGER PRIMARY KEY, id TEXT NOT NULL, at INTEGER NOT NULL, text_hash TEXT NOT NULL);
    CREATE VIRTUAL TABLE said USING fts5 (terms, tokenize = 'ascii', columnsize = 0);
    CREATE VIRTUAL TABLE occurrences USING fts5vocab (said, instance);
"""
T = TypeVar("T")


def delete(home: Home) -> None:
    for suffix in ("", "-journal"):
        (home.path / f"{NAME}{suffix}").unlink(missing_ok=True)


def use(sidecar: Sidecar, work: Callable[["Index"], T]) -> T:
    """Call it under the lock, since a forget deletes the file. A damaged index is made again."""
    try:
        try:
            return _use(sidecar, work)
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise
            return _use(sidecar, work, afresh=True)
    except sqlite3.Error as error:
        remedy = "Use a Python whose SQLite has FTS5." if "fts5" in str(error) else "Check free space and permissions."
        raise HoldoverError(f"cannot use {sidecar.home.path / NAME}: {error}", remedy) from error


def _use(sidecar: Sidecar, work: Callable[["Index"], T], afresh: bool = False) -> T:
    edition = int(short_hash(FORMAT, version("snowballstemmer"))[:7], 16)
    with closing(_connect(sidecar, afresh)) as database:
        if database.execute("PRAGMA user_version").fetchone()[0] == edition:
            return work(Index(database))
    with closing(_connect(sidecar, afresh=True)) as database:
        database.executescript(f"BEGIN; {_SCHEMA} PRAGMA user_version = {edition}; COMMIT;")
        return work(Index(database))


def _connect(sidecar: Sidecar, afresh: bool) -> sqlite3.Connection:
    path = sidecar.home.path / NAME
    if sidecar.dry_run:
        copy = sqlite3.connect("")
        if path.exists() and not afresh:
            with closing(sqlite3.connect(path)) as original:
                original.backup(copy)
        return copy
    if afresh:
        delete(sidecar.home)
    os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    return sqlite3.connect(path)


class Index:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        database.execute("PRAGMA secure_delete = ON")

    def catch_up(self, talks: Mapping[str, Talk], report: Report) -> int:
        """Returns how many episodes changed."""
        execute = self.database.execute
        known = dict(execute("SELECT id, signature FROM episodes"))
        stale = [talk for talk in talks.values() if known.get(talk.episode.id) != talk.signature]
        gone = known.keys() - talks.keys()
        has_dead_words = bool(gone)
        for episode_id in gone:
            self._drop(self._number(episode_id), 0)
            execute("DELETE FROM episodes WHERE id = ?", [episode_id])
        for done, talk in enumerate(stale, 1):
            report.progress("Indexing", done, len(stale))
            has_dead_words |= self._update(talk)
            if done % _COMMIT_EVERY == 0 and not has_dead_words:
                self.database.commit()
        if has_dead_words:
            execute("INSERT INTO said (said) VALUES ('rebuild')")  # FTS5 keeps deleted words until then
        self.database.commit()
        return len(stale) + len(gone)

    def _update(self, talk: Talk) -> bool:
        """Whether any row had to go."""
        execute, said = self.database.execute, talk.said()
        execute("INSERT OR IGNORE INTO episodes VALUES (NULL, ?, '', 0, 0)", [talk.episode.id])
        n = self._number(talk.episode.id)
        old = execute("SELECT id, at, text_hash FROM turns WHERE n BETWEEN ? AND ? ORDER BY n", _span(n, 0)).fetchall()
        terms = [search_terms.terms(turn.text) for turn in said]
        new = [(turn.id, turn.at, short_hash(turn.text)) for turn in said]
        kept = len(old) if new[: len(old)] == old else 0
        self._drop(n, kept)
        for place in range(kept, len(said)):
            execute("INSERT INTO turns VALUES (?, ?, ?, ?)", [n << PLACE_BITS | place, *new[place]])
            execute("INSERT INTO said (rowid, terms) VALUES (?, ?)", [n << PLACE_BITS | place, " ".join(terms[place])])
        counts = (talk.signature, len(said), sum(map(len, terms)), n)
        execute("UPDATE episodes SET signature = ?, turns = ?, terms = ? WHERE n = ?", counts)
        return kept < len(old)

    def _number(self, episode_id: str) -> int:
        return int(self.database.execute("SELECT n FROM episodes WHERE id = ?", [episode_id]).fetchone()[0])

    def _drop(self, episode: int, start: int) -> None:
        for table in ("turns", "said"):
            self.database.execute(f"DELETE FROM {table} WHERE rowid BETWEEN ? AND ?", _span(episode, start))

    def episodes(self) -> list[tuple[int, str, int, int]]:
        """Number, id, and how many turns and terms."""
        return self.database.execute("SELECT n, id, turns, terms FROM episodes WHERE turns").fetchall()

    def turn_id(self, episode: int, place: int) -> str:
        return str(self.database.execute("SELECT id FROM turns WHERE n = ?", _span(episode, place)[:1]).fetchone()[0])

    def occurrences(self, word: Word, since: int) -> list[Occurrence]:
        found = []
        recent = " AND (SELECT at FROM turns WHERE n = doc) >= :since" if since else ""
        for term in dict.fromkeys(word.terms):
            last = term + "\U0010ffff" if term in word.prefixes else term
            rows = self.database.execute(
                f"SELECT doc, offset, term = :term FROM occurrences WHERE term >= :term AND term <= :last{recent}",
                {"term": term, "last": last, "since": since},
            )
            found += [
                Occurrence(turn >> PLACE_BITS, turn % (1 << PLACE_BITS), offset, 1.0 if is_exact else PREFIX_STRENGTH)
                for turn, offset, is_exact in rows
            ]
        return found


def _span(episode: int, start: int) -> tuple[int, int]:
    return episode << PLACE_BITS | start, (episode + 1 << PLACE_BITS) - 1
