"""Time zones as gateways' configs name them."""

from datetime import UTC, tzinfo
from zoneinfo import ZoneInfo


def zone_named(name: str) -> tzinfo:
    """Like the gateways, falls back to the host's zone when the name is empty or unknown."""
    if name:
        try:
            return ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            from zoneinfo import available_timezones

            if spelled := next((known for known in available_timezones() if known.lower() == name.lower()), ""):
                return ZoneInfo(spelled)
    from tzlocal import get_localzone

    try:
        return get_localzone()
    except (KeyError, ValueError, OSError):
        return UTC
