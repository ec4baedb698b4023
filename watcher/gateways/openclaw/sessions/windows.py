"""The sessions in an agent's database, described without reading their entries."""

from collections.abc import Iterator
from typing import NamedTuple

from watcher.gateways.base import Sign, Source
from watcher.gateways.common.database import Database
from watcher.gateways.common.values import as_time
from watcher.gateways.openclaw.sessions.keys import Exclusions, belongs_to

ROWS, ARCHIVE = "db:", "db-archive:"  # how the names of database sources begin
ARCHIVES, COLD_ARCHIVES = "session_transcript_archives", "session_transcript_cold_archives"
_DETAILS = ("chat_type", "session_scope", "spawned_by", "hook_external_content_source", "ended_at")


class Window(NamedTuple):
    session_id: str
    key: str
    is_current: bool
    generation: str | None
    last_seq: int | None
    written_at: int | None
    cold: str | None  # the name of the archive that its rows were moved to
    updated_at: int | None
    chat_type: str | None
    scope: str | None
    spawned_by: str | None
    hook_source: str | None
    ended_at: int | None

    @property
    def changed_at(self) -> int:
        return as_time(self.written_at) or as_time(self.updated_at)

    @property
    def signs(self) -> tuple[Sign, ...]:
        group = (Sign("group"),) if {self.chat_type, self.scope} & {"group", "channel"} else ()
        return (*group, Sign("automated")) if self.spawned_by or self.hook_source else group


def _lookup(database: Database, table: str, column: str, order: str = "") -> str:
    if not database.has(table, "session_id", column):
        return "NULL"
    return f"(SELECT {column} FROM {table} WHERE session_id = session_windows.session_id {order} LIMIT 1)"


def windows(database: Database, session_id: str | None = None) -> list[Window]:
    fields = (
        "session_id",
        "session_key",
        "EXISTS (SELECT 1 FROM session_nodes AS node WHERE node.session_key = session_windows.session_key"
        " AND node.current_session_id = session_windows.session_id)",
        _lookup(database, "transcript_rewrite_watermarks", "generation"),
        _lookup(database, "transcript_events", "seq", "ORDER BY seq DESC"),
        _lookup(database, "transcript_events", "created_at", "ORDER BY seq DESC"),
        _lookup(database, COLD_ARCHIVES, "archive_name"),
        *(database.optional("session_windows", column) for column in ("updated_at", *_DETAILS)),
    )
    query = f"SELECT {', '.join(fields)} FROM session_windows"
    rows = database.rows(query) if session_id is None else database.rows(f"{query} WHERE session_id = ?", session_id)
    return [Window(*row) for row in rows]


def has_archives(database: Database) -> bool:
    return database.has(ARCHIVES, "session_id", "session_key", "reason", "archive_name", "archive_blob", "created_at")


def database_sources(database: Database, agent_id: str) -> Iterator[Source]:
    for window in windows(database):
        if belongs_to(window.key, agent_id) and (window.last_seq is not None or window.cold):
            stamp = f"{window.generation}:{window.last_seq}:{window.is_current}:{window.cold or ''}"
            yield Source(ROWS + window.session_id, stamp, window.changed_at, window.session_id)
    if has_archives(database):
        query = (
            f"SELECT session_id, session_key, reason, archive_name, created_at, length(archive_blob) FROM {ARCHIVES}"
        )
        for session_id, key, reason, name, at, size in database.rows(query):
            if belongs_to(key, agent_id):
                yield Source(ARCHIVE + name, f"{at}:{size}", as_time(at), session_id, size, reason == "deleted")


def forgotten(database: Database) -> set[str]:
    if not database.has("memory_session_tombstones", "session_id"):
        return set()
    return {session_id for (session_id,) in database.rows("SELECT session_id FROM memory_session_tombstones")}


def is_excluded(database: Database, key: str, excluded: Exclusions) -> bool:
    """Whether the newest session of this key came by a route that the config keeps out of memory."""
    columns = ("channel", "chat_type", "hook_external_content_source")
    rows = database.rows(
        f"SELECT {', '.join(database.optional('session_windows', column) for column in columns)} FROM session_windows"
        " WHERE session_id = (SELECT current_session_id FROM session_nodes WHERE session_key = ?)",
        key,
    )
    return any(value in listed for row in rows for value, listed in zip(row, excluded, strict=True))
