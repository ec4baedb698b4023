"""Read-only access to the gateway's SQLite files."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from watcher.errors import HoldoverError


class Database:
    """Each statement is its own short transaction, so the gateway can always checkpoint."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self.connection = connection
        self._columns: dict[str, set[str]] = {}

    def rows(self, query: str, *arguments: object) -> list[Any]:
        return self.connection.execute(query, arguments).fetchall()

    def value(self, query: str, *arguments: object) -> Any:
        rows = self.rows(query, *arguments)
        return rows[0][0] if rows else None

    def columns(self, table: str) -> set[str]:
        if table not in self._columns:
            self._columns[table] = {name for (name,) in self.rows("SELECT name FROM pragma_table_info(?)", table)}
        return self._columns[table]

    def has(self, table: str, *columns: str) -> bool:
        return self.columns(table).issuperset(columns)

    def optional(self, table: str, column: str) -> str:
        """SQL for a column that only some releases have."""
        return f"{table}.{column}" if self.has(table, column) else "NULL"

    def refusal(self, missing: list[str]) -> HoldoverError:
        version = self.value("PRAGMA user_version")
        return HoldoverError(
            f"cannot read {self.path}: its schema (version {version}) lacks {', '.join(sorted(missing))}",
            "Upgrade holdover to a release that knows this gateway's.",
        )


@contextmanager
def connect(path: Path, patience: float = 5) -> Iterator[Database]:
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, timeout=patience)) as connection:
            connection.text_factory = lambda data: data.decode("utf-8", "replace")
            yield Database(path, connection)
    except sqlite3.Error as error:
        raise HoldoverError(f"cannot read {path}: {error}", _remedy(error)) from error


def _remedy(error: sqlite3.Error) -> str:
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_PERM")):
        return "Run holdover as the gateway's user. On a read-only mount, the gateway has to be running."
    if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return "Run holdover again when the gateway has finished its maintenance."
    return "Run the gateway's `doctor` command, then run holdover again."
