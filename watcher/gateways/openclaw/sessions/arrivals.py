"""Resolves a hook request to the episode that is about to get a turn."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from watcher.gateways.base import Arrival
from watcher.gateways.common.database import Database, connect
from watcher.gateways.common.values import as_id, as_text
from watcher.gateways.openclaw.sessions.keys import agent_of
from watcher.gateways.openclaw.sessions.schema import holds_sessions

_AGENT_ID = re.compile(r"[a-z0-9_][a-z0-9_-]{0,63}")
_MAX_NAME = 1024
_PATIENCE = 0.5  # seconds; the hook gives up soon after


def arrival_of(request: Mapping[str, Any]) -> Arrival | None:
    """The request as it stands, before the store is asked about resets. None for junk."""
    if not isinstance(request, Mapping) or request.get("version") != 1:
        return None
    conversation, session_id = conversation_of(request), as_text(request.get("sessionId"))
    if conversation is None or not _is_name(session_id):
        return None
    room = request.get("room")
    return Arrival(*conversation, session_id, "", max(0, room) if type(room) is int else None)


def conversation_of(request: Mapping[str, Any]) -> tuple[str, str] | None:
    """The agent's id and the session key."""
    key = as_text(request.get("sessionKey"))
    agent_id = as_text(request.get("agentId")).lower() or agent_of(key)
    is_sound = _is_name(key) and _AGENT_ID.fullmatch(agent_id) and agent_of(key) in ("", agent_id)
    return (agent_id, key) if is_sound else None


def _is_name(name: str) -> bool:
    return 0 < len(name) <= _MAX_NAME and name.isprintable()


def newest_reset(path: Path, session_id: str) -> str:
    with connect(path, _PATIENCE) as database:
        if database.has("transcript_event_identities", "session_id", "event_id", "event_type", "seq"):
            query = (
                "SELECT event_id FROM transcript_event_identities"
                " WHERE session_id = ? AND event_type = 'reset' ORDER BY seq DESC LIMIT 1"
            )
            return as_id(database.value(query, session_id))
        return _by_scan(database, session_id) if holds_sessions(database) else ""


def _by_scan(database: Database, session_id: str) -> str:
    query = (
        "SELECT json_extract(event_json, '$.id') FROM transcript_events WHERE session_id = ?"
        " AND CASE WHEN json_valid(event_json) THEN json_extract(event_json, '$.type') = 'reset' END"
        " ORDER BY seq DESC LIMIT 1"
    )
    return as_id(database.value(query, session_id))
