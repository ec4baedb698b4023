"""Our SQLite file. The modules beside this one hold the queries."""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from typing import Any

from watcher.home import Home
from watcher.ledger import journal
from watcher.ledger.schema import migrate

BUSY_SECONDS = 60


class Ledger:
    """With `scratch`, a private copy that vanishes when it is closed."""

    def __init__(self, home: Home, scratch: bool = False) -> None:
        self.home = home
        self.scratch = scratch
        self.database = _copy(home) if scratch else _open(home)
        try:
            migrate(self.database, home.ledger)
            journal.replay(self)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.database.close()

    def lock(self) -> AbstractContextManager[None]:
        """The lock on file changes. Take it before a transaction, never inside one."""
        return nullcontext() if self.scratch else self.home.lock()

    @contextmanager
    def transaction(self, durable: bool = False) -> Iterator[None]:
        """Re-entrant. `durable` survives a power cut too, as it must before a file is changed on its word."""
        if self.database.in_transaction:
            yield
            return
        self.database.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        with self.database:
            self.database.execute("BEGIN IMMEDIATE")
            yield

    def execute(self, sql: str, *values: object) -> sqlite3.Cursor:
        return self.database.execute(sql, values)

    def execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> int:
        return self.database.executemany(sql, rows).rowcount

    def rows(self, sql: str, *values: object) -> list[Any]:
        return self.database.execute(sql, values).fetchall()

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def value(self, sql: str, *values: object) -> Any:
        return next(iter(self.column(sql, *values)), None)

    def get(self, name: str) -> Any:
        return self.value("SELECT value FROM meta WHERE name = ?", name)

    def put(self, name: str, value: object) -> None:
        self.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", name, value)

    def version(self) -> int:
        """Differs once another process has written."""
        return int(self.value("PRAGMA data_version"))

    def scrub(self) -> bool:
        """Leave no deleted byte in the file or its log. False if a reader kept the log from being emptied."""
        self.execute("VACUUM")
        return not self.value("PRAGMA wal_checkpoint(TRUNCATE)")


def _open(home: Home) -> sqlite3.Connection:
    home.prepare()
    if not home.ledger.exists():
        os.close(os.open(home.ledger, os.O_CREAT | os.O_WRONLY, 0o600))
    database = sqlite3.connect(home.ledger, timeout=BUSY_SECONDS, isolation_level=None)
    try:
        _use_write_ahead_log(database)
        database.execute("PRAGMA synchronous = NORMAL")
        database.execute("PRAGMA secure_delete = ON")
    except sqlite3.Error:
        database.close()
        raise
    return database


def _use_write_ahead_log(database: sqlite3.Connection) -> None:
    # SQLite does not wait for this lock, and two processes may create the ledger at the same moment.
    for attempts_left in reversed(range(100)):
        try:
            database.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or not attempts_left:
                raise
            time.sleep(0.02)


def _copy(home: Home) -> sqlite3.Connection:
    copy = sqlite3.connect("", isolation_level=None)
    if home.ledger.exists():
        with closing(sqlite3.connect(home.ledger, timeout=BUSY_SECONDS)) as original:
            original.backup(copy)
    return copy
