"""Reads a request for earlier talk. Hermes names the session, and its store says whose that is."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from watcher.gateways.base import Ask
from watcher.gateways.common.agent_tools import OPS
from watcher.gateways.common.database import connect
from watcher.gateways.common.values import as_id, as_text
from watcher.gateways.hermes import cleaning, homes, keys, sessions

_PATIENCE = 0.5  # seconds


def ask_in(home: Path, request: Mapping[str, Any]) -> Ask | None:
    op, text = OPS.get(as_text(request.get("op"))), as_text(request.get("text"))
    if op == "command":
        return _for_command(text, request)
    if (
        op is None
        or (op == "recall" and not text)
        or text.startswith(sessions.KANBAN_PROMPT)
        or not (home / homes.DATABASE).exists()
    ):
        return None
    with connect(home / homes.DATABASE, _PATIENCE) as database:
        if not sessions.has_sessions(database):
            return None
        session = sessions.containing(database, as_text(request.get("sessionId")))
        if session is None:
            return None
        handoff_at = sessions.first_message_at(database, session)
    shown = as_text(request.get("shown"))
    if session.key == keys.TERMINAL:
        return Ask(op, keys.AGENT, session.key, text, "", True, False, session.id, shown, handoff_at)
    kind = keys.audience(session.key).kind
    sender = as_id(request.get("senderId")) or (session.routed.user_id if kind == "direct" else "")
    if op == "recall" and kind != "direct":
        text = cleaning.split_speaker(text)[1]
    return Ask(op, keys.AGENT, session.key, text, sender, None, kind == "group", session.id, shown, handoff_at)


def _for_command(text: str, request: Mapping[str, Any]) -> Ask | None:
    """A command runs outside any session, so Hermes names the key. Another profile's is not ours."""
    key = as_text(request.get("sessionKey"))
    is_ours = key.startswith(f"agent:{keys.AGENT}:")
    return Ask("command", keys.AGENT, key, text, as_id(request.get("senderId"))) if is_ours else None
