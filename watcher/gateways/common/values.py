"""Typed views of JSON that someone else wrote. A value of the wrong type reads as absent."""

from datetime import UTC, datetime
from typing import Any

Json = dict[str, Any]

_YEAR_9000 = 221_845_392_000_000
_SECONDS_BELOW = 100_000_000_000  # as milliseconds, this is 1973


def as_dict(value: object) -> Json:
    return value if type(value) is dict else {}


def as_list(value: object) -> list[Any]:
    return value if type(value) is list else []


def as_text(value: object) -> str:
    return value if type(value) is str else ""


def as_id(value: object) -> str:
    """Channels give ids as strings or as numbers."""
    return str(value).strip() if type(value) in (str, int) else ""


def dig(value: object, *keys: str) -> Any:
    for key in keys:
        value = as_dict(value).get(key)
    return value


def as_time(value: object) -> int:
    """Milliseconds since the epoch from an ISO string or an epoch number; 0 if it is neither."""
    if type(value) is str:
        try:
            moment = datetime.fromisoformat(value)
        except ValueError:
            return 0
        value = round((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp() * 1000)
    elif type(value) is not int and type(value) is not float:
        return 0
    if _SECONDS_BELOW <= value < _YEAR_9000:
        return int(value)
    return int(value * 1000) if 0 < value < _SECONDS_BELOW else 0
