"""The index's file."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from processors.search import terms
from processors.search.addresses import EXCHANGE_SHIFT
from processors.turns import short_hash
from watcher.errors import HoldoverError
from watcher.home import Home
from watcher.ledger import revisions, use_write_ahead_log
from watcher.sidecar import Sidecar

NAME = "search.sqlite"
FORMAT = 7  # raise it when the tables, the passages or the terms change
BUSY_SECONDS = 60

_SCHEMA = (
    "CREATE TABLE progress (turn INTEGER NOT NULL, revision INTEGER NOT NULL, has_dead_words INTEGER NOT NULL)",
    "INSERT INTO progress VALUES (0, 0, 0)",
    """CREATE TABLE episodes (number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE,
       passages INTEGER NOT NULL DEFAULT 0, exchanges INTEGER NOT NULL DEFAULT 0, stale_since INTEGER)""",
    """CREATE TABLE exchanges (number INTEGER PRIMARY KEY, at INTEGER NOT NULL, first_turn INTEGER NOT NULL,
       turns INTEGER NOT NULL, passages INTEGER NOT NULL, checksum INTEGER NOT NULL)""",
    "CREATE INDEX exchanges_by_time ON exchanges (at)",
    "CREATE TABLE spellings (term TEXT PRIMARY KEY) WITHOUT ROWID",
    "CREATE VIRTUAL TABLE passages USING fts5 (terms, tokenize = 'ascii', content = '', detail = none, columnsize = 0)",
    "CREATE VIRTUAL TABLE postings USING fts5vocab (passages, instance)",
    """CREATE TABLE sketches (exchange INTEGER PRIMARY KEY, model INTEGER NOT NULL, checksum INTEGER NOT NULL,
       sketches BLOB NOT NULL)""",
    "CREATE TABLE vectors (address INTEGER PRIMARY KEY, vector BLOB NOT NULL)",
    """CREATE TRIGGER drop_sketches AFTER DELETE ON exchanges
       BEGIN DELETE FROM sketches WHERE exchange = old.number; END""",
    f"""CREATE TRIGGER drop_vectors AFTER DELETE ON sketches BEGIN DELETE FROM vectors
        WHERE address >= old.exchange << {EXCHANGE_SHIFT} AND address < (old.exchange + 1) << {EXCHANGE_SHIFT}; END""",
)
_STEMMER_PROBE = "generously organization university evening emergency pasted skis hauser ergebnisse lehrerinnen"
T = TypeVar("T")


def path_of(home: Home) -> Path:
    return home.path / NAME


def delete(home: Home) -> None:
    for suffix in ("-journal", "-wal", "-shm", ""):
        (home.path / f"{NAME}{suffix}").unlink(missing_ok=True)


def hold_still(database: sqlite3.Connection) -> None:
    """One snapshot for all that follows."""
    database.execute("BEGIN")


def open_to_read(sidecar: Sidecar) -> sqlite3.Connection | None:
    """None until a pass has made an index of this ledger."""
    if not (path := path_of(sidecar.home)).exists():
        return None
    database = sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True, timeout=0.3, isolation_level=None)
    try:
        database.execute("PRAGMA query_only = ON")
        hold_still(database)
        if _edition_of(database) == _edition(sidecar):
            return database
    except sqlite3.Error:
        database.close()
        raise
    database.close()
    return None


def use(sidecar: Sidecar, work: Callable[[sqlite3.Connection], T]) -> T:
    """An index that is missing, damaged, outdated or of another ledger is begun afresh."""
    try:
        try:
            return _use(sidecar, work)
        except sqlite3.DatabaseError as error:
            if not _is_damage(error):
                raise
            return _use(sidecar, work, afresh=True)
    except sqlite3.Error as error:
        if _is_damage(error):  # a new index is not damaged, so the ledger is
            raise
        remedy = "Use a Python whose SQLite has FTS5." if "fts5" in str(error) else "Check free space and permissions."
        raise HoldoverError(f"cannot use {path_of(sidecar.home)}: {error}", remedy) from error


def _is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _use(sidecar: Sidecar, work: Callable[[sqlite3.Connection], T], afresh: bool = False) -> T:
    edition = _edition(sidecar)
    with closing(_connect(sidecar, afresh)) as database:
        if not _edition_of(database):
            _create(database, edition)
        if _edition_of(database) == edition and not _is_ahead(database, sidecar):
            return work(database)
    with closing(_connect(sidecar, afresh=True)) as database:
        _create(database, edition)
        return work(database)


def _edition(sidecar: Sidecar) -> int:
    stems = sorted(terms.stems_of_all(_STEMMER_PROBE.split()))
    return int(short_hash(FORMAT, revisions.identity(sidecar.ledger), *stems)[:7], 16) or 1


def _edition_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _is_ahead(database: sqlite3.Connection, sidecar: Sidecar) -> bool:
    """As it is when the ledger was put back from a backup."""
    turn, revision = database.execute("SELECT turn, revision FROM progress").fetchone()
    latest = revisions.latest(sidecar.ledger)
    return bool(turn > latest.turn or revision > latest.revision)


def _create(database: sqlite3.Connection, edition: int) -> None:
    with database:
        database.execute("BEGIN IMMEDIATE")
        if not _edition_of(database):
            for statement in (*_SCHEMA, f"PRAGMA user_version = {edition}"):
                database.execute(statement)


def _connect(sidecar: Sidecar, afresh: bool) -> sqlite3.Connection:
    path = path_of(sidecar.home)
    if sidecar.dry_run:
        copy = sqlite3.connect("", isolation_level=None)
        if path.exists() and not afresh:
            with closing(sqlite3.connect(path)) as original:
                original.backup(copy)
        return copy
    if afresh:
        delete(sidecar.home)
    if not path.exists():
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    database = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
    try:
        use_write_ahead_log(database)  # so that a turn never waits for the pass
        database.execute("PRAGMA synchronous = NORMAL")
        database.execute("PRAGMA secure_delete = ON")
    except sqlite3.Error:
        database.close()
        raise
    return database
