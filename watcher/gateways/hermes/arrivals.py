"""Decides whether a turn still needs its handoff. Hermes stores a hook's text and replays it, so it is given once."""

from collections.abc import Mapping
from itertools import compress
from pathlib import Path
from typing import Any

from processors.turns import HANDOFF_TITLE
from watcher.gateways.base import Arrival
from watcher.gateways.common.values import Json, as_dict, as_list, as_text, dig
from watcher.gateways.hermes import cleaning, homes, keys
from watcher.gateways.hermes.hook import STILL_HOLDS

_PATIENCE = 2  # seconds


def locate(home: Path, request: Mapping[str, Any]) -> Arrival | None:
    history = [as_dict(message) for message in as_list(dig(request, "extra", "conversation_history"))]
    if not _wants_handoff(history) or not (home / homes.DATABASE).exists():
        return None
    from watcher.gateways.common.database import connect
    from watcher.gateways.hermes import config, sessions

    if as_text(history[0].get("content")).startswith(sessions.KANBAN_PROMPT):
        return None
    with connect(home / homes.DATABASE, _PATIENCE) as database:
        if not sessions.has_sessions(database):
            return None
        session = sessions.containing(database, as_text(request.get("session_id")))
        if (
            session is None
            or len(session.rows) > 1
            or session.rows[0].parent
            or sessions.was_resumed(database, session)
        ):
            return None
    room = max(0, config.context_chars(config.load(home)) - len(STILL_HOLDS))
    return Arrival(keys.AGENT, session.key, session.id, "", room)


def _wants_handoff(history: list[Json]) -> bool:
    """Hermes loses a hook's text from a message with pictures, and from two user messages in a row, which it merges.

    A failed model call leaves such a pair. In both cases the handoff waits for the next message.
    """
    is_text = [message.get("role") == "user" and isinstance(message.get("content"), str) for message in history]
    sides = zip([False, *is_text], is_text, [*is_text[1:], False], strict=False)
    can_carry = [itself and not (before or after) for before, itself, after in sides]
    if not history or not can_carry[-1]:
        return False
    return not any(map(_is_summary, history)) and not any(map(_has_handoff, compress(history, can_carry)))


def _is_summary(message: Json) -> bool:
    return message.get("role") != "tool" and cleaning.is_summary(cleaning.text_of(message.get("content")))


def _has_handoff(message: Json) -> bool:
    return as_text(message.get("api_content")).count(HANDOFF_TITLE) > as_text(message["content"]).count(HANDOFF_TITLE)
