"""Our SQLite file. The modules beside this one hold the queries."""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from watcher.home import Home
from watcher.ledger.schema import is_current, migrate

BUSY_SECONDS = 60


class Ledger:
    """Open one with `journal.open_ledger`. With `scratch`, the first write makes a private, throwaway copy."""

    def __init__(self, home: Home, scratch: bool = False) -> None:
        self.home = home
        self.scratch = scratch
        self.database = _borrow(home) if scratch else _open(home)
        self._original = self.database
        self._is_between_parts = False
        try:
            if not is_current(self.database):
                migrate(self._writable(), home.ledger)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.database.close()
        self._original.close()

    @property
    def is_borrowed(self) -> bool:
        """Whether a scratch ledger still reads the real one."""
        return self.scratch and self.database is self._original

    def _writable(self) -> sqlite3.Connection:
        if self.is_borrowed:  # the original stays open, for the cursors on it
            self.database = sqlite3.connect("", isolation_level=None)
            self._original.backup(self.database)
        return self.database

    def lock(self) -> AbstractContextManager[None]:
        """The lock on file changes. Take it before a transaction, never inside one."""
        return nullcontext() if self.scratch else self.home.lock()

    @contextmanager
    def transaction(self, durable: bool = False) -> Iterator[None]:
        """Re-entrant. `durable` survives a power cut too, as it must before a file is changed on its word."""
        if self.database.in_transaction:
            with self._part() if self._is_between_parts else nullcontext():
                yield
            return
        self._writable().execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        with self.database:
            self.database.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def one_commit(self, durable: bool = False) -> Iterator[None]:
        """Commit the transactions inside together. One that fails is still rolled back alone."""
        with self.transaction(durable):
            self._is_between_parts = True
            try:
                yield
            finally:
                self._is_between_parts = False

    @contextmanager
    def _part(self) -> Iterator[None]:
        self.database.execute("SAVEPOINT part")
        self._is_between_parts = False
        try:
            yield
        except BaseException:
            if self.database.in_transaction:  # a full disk ends all of it
                self.database.execute("ROLLBACK TO part")
            raise
        finally:
            self._is_between_parts = True
            if self.database.in_transaction:
                self.database.execute("RELEASE part")

    def execute(self, sql: str, *values: object) -> sqlite3.Cursor:
        try:
            return self.database.execute(sql, values)
        except sqlite3.OperationalError as error:
            if not self.is_borrowed or error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_READONLY:
                raise
        return self._writable().execute(sql, values)

    def execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> int:
        return self._writable().executemany(sql, rows).rowcount

    def rows(self, sql: str, *values: object) -> list[Any]:
        return self.execute(sql, *values).fetchall()

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def value(self, sql: str, *values: object) -> Any:
        return next(iter(self.column(sql, *values)), None)

    def get(self, name: str) -> Any:
        return self.value("SELECT value FROM meta WHERE name = ?", name)

    def put(self, name: str, value: object) -> None:
        self.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", name, value)

    def drop(self, name: str) -> bool:
        return bool(self.execute("DELETE FROM meta WHERE name = ?", name).rowcount)

    def starting_with(self, prefix: str) -> dict[str, Any]:
        return dict(self.rows("SELECT name, value FROM meta WHERE name GLOB ?", f"{prefix}*"))

    def drop_starting_with(self, prefix: str, but_value: str | None = None) -> None:
        self.execute("DELETE FROM meta WHERE name GLOB ? AND value IS NOT ?", f"{prefix}*", but_value)

    def wait_at_most(self, millis: int) -> None:
        """For another process's transaction."""
        self.execute(f"PRAGMA busy_timeout = {millis:d}")

    def check(self) -> str:
        """SQLite's first complaint about the file, or "ok"."""
        return str(self.value("PRAGMA quick_check(1)"))

    def version(self) -> int:
        """Differs once another process has written."""
        return int(self.value("PRAGMA data_version"))

    def scrub(self) -> bool:
        """Leave no deleted byte in the file or its log. False if a reader kept the log from being emptied."""
        self.execute("PRAGMA temp_store = FILE")  # its copy of the ledger may not fit in memory
        self.execute("VACUUM")
        return not self.value("PRAGMA wal_checkpoint(TRUNCATE)")


def matching(columns: Mapping[str, object]) -> tuple[str, *tuple[object, ...]]:
    """A condition and its values, for the `find` of a table: each column has its value, or one out of a tuple."""
    tests: list[str] = []
    values: list[object] = []
    for name, value in columns.items():
        tests.append(f"{name} IN ({', '.join('?' * len(value))})" if isinstance(value, tuple) else f"{name} = ?")
        values += value if isinstance(value, tuple) else [value]
    return " AND ".join(tests) or "1", *values


def assigning(columns: Iterable[str]) -> str:
    return ", ".join(f"{name} = ?" for name in columns)


def _open(home: Home) -> sqlite3.Connection:
    home.prepare()
    if not home.ledger.exists():
        os.close(os.open(home.ledger, os.O_CREAT | os.O_WRONLY, 0o600))
    database = sqlite3.connect(home.ledger, timeout=BUSY_SECONDS, isolation_level=None)
    try:
        database.execute("PRAGMA page_size = 8192")  # of a new file; long replies leave a quarter of 4 KB pages empty
        use_write_ahead_log(database)
        database.execute("PRAGMA synchronous = NORMAL")
        database.execute("PRAGMA secure_delete = ON")
        database.execute("PRAGMA temp_store = MEMORY")  # or each savepoint would write its pages to a temporary file
    except sqlite3.Error:
        database.close()
        raise
    return database


def use_write_ahead_log(database: sqlite3.Connection) -> None:
    # SQLite does not wait for this lock, and two processes may create the ledger at the same moment.
    for attempts_left in reversed(range(100)):
        try:
            database.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or not attempts_left:
                raise
            time.sleep(0.02)


def _borrow(home: Home) -> sqlite3.Connection:
    database = sqlite3.connect(home.ledger if home.ledger.exists() else "", timeout=BUSY_SECONDS, isolation_level=None)
    database.execute("PRAGMA query_only = ON")
    return database
