"""Milliseconds since the epoch, and their local forms."""

import time
from datetime import datetime, tzinfo


def now() -> int:
    return time.time_ns() // 1_000_000


def local(at: int, zone: tzinfo) -> datetime:
    return datetime.fromtimestamp(at / 1000, zone)


def day(at: int, zone: tzinfo) -> str:
    return local(at, zone).date().isoformat()


def minute(at: int, zone: tzinfo) -> str:
    return local(at, zone).strftime("%Y-%m-%d %H:%M")


def iso(at: int, zone: tzinfo) -> str:
    return local(at, zone).isoformat(timespec="seconds")


def millis(moment: datetime, zone: tzinfo) -> int:
    """A moment with no zone of its own is read in `zone`."""
    return int((moment if moment.tzinfo else moment.replace(tzinfo=zone)).timestamp() * 1000)
