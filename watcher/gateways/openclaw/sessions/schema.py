"""Which SQLite files hold sessions that we can read."""

from watcher.gateways.common.database import Database

_FIRST_WITH_SESSIONS = 19
_REQUIRED = {
    "session_nodes": {"session_key", "current_session_id"},
    "session_windows": {"session_id", "session_key"},
    "transcript_events": {"session_id", "seq", "event_json"},
}


def holds_sessions(database: Database) -> bool:
    """False for the file that JSONL releases keep other things in. Refuses a schema that we cannot read."""
    has_tables = database.columns("transcript_events") or database.columns("session_windows")
    if not has_tables and database.value("PRAGMA user_version") < _FIRST_WITH_SESSIONS:
        return False
    missing = [f"{table}.{name}" for table, names in _REQUIRED.items() for name in names - database.columns(table)]
    if missing:
        raise database.refusal(missing)
    return True
