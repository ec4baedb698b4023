"""The handoff that each conversation's current episode was given. The hook reads these files too."""

from collections.abc import Container
from hashlib import sha256
from pathlib import Path

import orjson

from watcher import clock, files
from watcher.gateways.base import Arrival
from watcher.home import Home


def file_name(agent_id: str, key: str) -> str:
    return sha256(f"{agent_id}\n{key}".encode("utf-8", "replace")).hexdigest()[:32] + ".json"


def width(text: str) -> int:
    """Length as a JavaScript gateway counts it."""
    return len(text.encode("utf-16-le", "replace")) // 2


def load(home: Home, arrival: Arrival) -> str | None:
    try:
        frozen = orjson.loads(_path(home, arrival).read_bytes())
        is_current = frozen["for"] == _identity(home, arrival) and clock.now() < frozen["expiresAt"]
        fits = arrival.room is None or width(frozen["text"]) <= arrival.room
        return frozen["text"] if is_current and fits else None
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None


def latest(home: Home, agent_id: str, key: str, ended: Container[tuple[str, str]]) -> str:
    """What the conversation was last given, unless that was for one of the `ended` sessions and entries."""
    try:
        frozen = orjson.loads((home.handoffs / file_name(agent_id, key)).read_bytes())
        session_id, entry, *_ = frozen["for"]
        return "" if (session_id, entry) in ended or clock.now() >= frozen["expiresAt"] else str(frozen["text"])
    except (OSError, ValueError, KeyError, TypeError):
        return ""


def save(home: Home, arrival: Arrival, text: str, expires_at: int) -> None:
    frozen = {"version": 1, "text": text, "expiresAt": expires_at, "for": _identity(home, arrival)}
    files.publish(_path(home, arrival), orjson.dumps(frozen))


def thaw(home: Home) -> None:
    for path in home.handoffs.glob("*"):
        path.unlink(missing_ok=True)


def _path(home: Home, arrival: Arrival) -> Path:
    return home.handoffs / file_name(arrival.agent_id, arrival.key)


def _identity(home: Home, arrival: Arrival) -> list[str]:
    """A change of our config takes effect on the next turn."""
    config = files.stamp(home.config.stat()) if home.config.exists() else ""
    return [arrival.session_id, arrival.entry, config]
