"""Rows of `sessions`, joined into episodes: compression may split one session over several rows."""

from collections import defaultdict
from typing import NamedTuple

from processors.turns import short_hash
from watcher.gateways.base import Opening, Reason, Source
from watcher.gateways.common.database import Database
from watcher.gateways.common.values import as_time
from watcher.gateways.hermes import keys

SOURCE_PREFIX = "state.db#"
KANBAN_PROMPT = "work kanban task "

_REQUIRED = {
    "sessions": {"id", "source", "user_id", "session_key", "parent_session_id", "started_at", "ended_at", "end_reason"},
    "messages": {"id", "session_id", "role", "content", "tool_calls", "tool_call_id", "timestamp", "active"},
}
_STATED: dict[str, Reason] = {"idle": "idle", "daily": "daily", "session_reset": "new"}
# /new opens the successor at once. Expiry has the same end_reason, but its successor waits for the next message.
_AT_ONCE, _AT_ONCE_IF_EXPIRED = 10.0, 0.25


class Row(NamedTuple):
    """Times are seconds, as Hermes stores them."""

    id: str
    source: str
    user_id: str
    key: str
    parent: str
    started_at: float
    ended_at: float | None
    end_reason: str
    has_expired: bool
    is_branch: bool
    is_delegated: bool
    last_message_at: float
    revision: str


class Session(NamedTuple):
    rows: list[Row]  # oldest first

    @property
    def id(self) -> str:
        return self.rows[0].id

    @property
    def routed(self) -> Row:
        """The row that says where the session is now."""
        return next((row for row in reversed(self.rows) if row.key), self.rows[0])

    @property
    def key(self) -> str:
        first = self.rows[0]
        is_background = (
            first.id.startswith("bg_") and not first.user_id and keys.for_source(first.source) != keys.TERMINAL
        )
        is_subagent = first.is_delegated or is_background or (first.parent and not first.is_branch)
        return self.routed.key or keys.for_source("subagent" if is_subagent else first.source)

    @property
    def ended_at(self) -> int:
        """Zero while it is open. A row that was ended for compression is about to be continued."""
        last = self.rows[-1]
        return 0 if last.end_reason == "compression" else as_time(last.ended_at)

    @property
    def active_at(self) -> int:
        return max(as_time(time) for row in self.rows for time in (row.started_at, row.last_message_at))

    def as_source(self) -> Source:
        changed_at = max(self.active_at, self.ended_at)
        return Source(SOURCE_PREFIX + self.id, short_hash(*self.rows), changed_at, self.id)


def has_sessions(database: Database) -> bool:
    """False while Hermes is still creating the file. Refuses a schema that we cannot read."""
    if not database.value("SELECT count(*) FROM sqlite_master"):
        return False
    if missing := [f"{table}.{name}" for table, names in _REQUIRED.items() for name in names - database.columns(table)]:
        raise database.refusal(missing)
    return True


def every(database: Database) -> list[Session]:
    rows = _select(database, "1")
    by_id = {row.id: row for row in rows}
    chains: dict[str, list[Row]] = defaultdict(list)
    first_of: dict[str, str] = {}
    for row in rows:
        first_of[row.id] = first_of.get(row.parent, row.id) if _continues(row, by_id.get(row.parent)) else row.id
        chains[first_of[row.id]].append(row)
    return list(map(Session, chains.values()))


def containing(database: Database, row_id: str) -> Session | None:
    rows = _select(database, "id = ?", row_id)
    while rows and (parent := next(iter(_select(database, "id = ?", rows[0].parent)), None)):
        if not _continues(rows[0], parent):
            break
        rows = [parent]
    for row in rows:  # the list grows as it is walked
        if row.end_reason == "compression":
            rows += [child for child in _select(database, "parent_session_id = ?", row.id) if _continues(child, row)]
    return Session(sorted(rows, key=lambda row: row.started_at)) if rows else None


def opening(database: Database, session: Session) -> Opening:
    return Opening(session.id, "", as_time(session.rows[0].started_at), _reason(database, session), session.key)


def first_message_at(database: Database, session: Session) -> int:
    """0 before its first turn is stored."""
    return as_time(database.value("SELECT min(timestamp) FROM messages WHERE session_id = ?", session.id))


def was_resumed(database: Database, session: Session) -> bool:
    """Whether its conversation had already moved on to a newer session."""
    newer = "SELECT 1 FROM sessions WHERE session_key = ? AND started_at > ? LIMIT 1"
    return bool(database.value(newer, session.key, session.rows[-1].started_at))


def _continues(row: Row, parent: Row | None) -> bool:
    is_split = parent is not None and parent.end_reason == "compression" and parent.started_at < row.started_at
    return is_split and not (row.is_branch or row.is_delegated or row.source == "subagent")


def _reason(database: Database, session: Session) -> Reason:
    first, key = session.rows[0], session.routed.key
    if first.parent:
        return "unknown"
    if not key:
        # At the terminal, starting without --continue is asking for a fresh session.
        return "reset" if session.key == keys.TERMINAL else "unknown"
    last_ended = """id = (SELECT id FROM sessions WHERE session_key = ?1 AND started_at < ?2 AND ended_at <= ?2 + 1
                    ORDER BY ended_at DESC LIMIT 1)"""
    previous = next(iter(_select(database, last_ended, key, first.started_at)), None)
    if previous is None:
        return "unknown"
    may_be_expiry = previous.has_expired and previous.end_reason == "session_reset"
    is_at_once = first.started_at - (previous.ended_at or 0) < (_AT_ONCE_IF_EXPIRED if may_be_expiry else _AT_ONCE)
    return _STATED.get(previous.end_reason, "unknown") if is_at_once else "unknown"


def _select(database: Database, where: str, *values: object) -> list[Row]:
    def optional(column: str) -> str:
        return f"ifnull({database.optional('sessions', column)}, '')"

    messages = "FROM messages WHERE session_id = sessions.id"
    is_kanban = f"(SELECT content LIKE '{KANBAN_PROMPT}%' {messages} ORDER BY timestamp LIMIT 1)"
    query = f"""
        SELECT id, CASE WHEN source = 'cli' AND {is_kanban} THEN 'kanban' ELSE ifnull(source, '') END,
            ifnull(user_id, ''), CASE WHEN session_key LIKE 'agent:%' THEN session_key ELSE '' END,
            ifnull(parent_session_id, ''), CAST(started_at AS REAL), CAST(ended_at AS REAL), ifnull(end_reason, ''),
            {optional("expiry_finalized")} = 1,
            instr({optional("model_config")}, '"_branched_from"') > 0,
            instr({optional("model_config")}, '"_delegate_from"') > 0,
            ifnull((SELECT max(timestamp) {messages}), 0),
            {optional("message_count")} || ' ' || {optional("rewind_count")}
        FROM sessions WHERE {where} ORDER BY started_at, id"""
    return list(map(Row._make, database.rows(query, *values)))
