"""`memory.jsonl`, which is only ever appended to. aish holds an exclusive flock on it while it runs."""

import fcntl
import os
from collections.abc import Sequence
from datetime import UTC
from pathlib import Path

import orjson

from watcher import clock, files
from watcher.encoding import is_wide
from watcher.errors import HoldoverError
from watcher.gateways.aish import logs
from watcher.gateways.common.values import Json, as_dict

_MILLISECONDS_FROM = 100_000_000_000


class Busy(HoldoverError):
    pass


class Memory:
    """The file as it was when read. Reading takes no lock."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / logs.MEMORY
        try:
            self._stamp, self._data = files.stamp(self.path.stat()), self.path.read_bytes()
        except FileNotFoundError:
            self._stamp, self._data = "", b""
        self.entries = logs.entries(self._data)[0]

    @property
    def exists(self) -> bool:
        return bool(self._data)

    @property
    def live(self) -> list[Json]:
        forgotten = [entry.get("target") for entry in self.entries if entry.get("kind") == "forget"]
        return [entry for entry in self.entries if "content" in entry and entry.get("id") not in forgotten]

    def append(self, additions: Sequence[Json]) -> None:
        """Give each an id and a time, and add them in one write. Raises `Busy` rather than wait for aish."""
        if not self.entries or is_wide(self._data):
            raise HoldoverError(f"{self.path} is not a memory file as aish writes it", "It was left alone. Check it.")
        highest = max((int(n) for entry in self.entries if isinstance(n := entry.get("id"), int | float)), default=0)
        now = self._now()
        lines = (orjson.dumps({"id": highest + n, "ts": now, **entry}) + b"\n" for n, entry in enumerate(additions, 1))
        data = (b"" if self._data.endswith(b"\n") else b"\n") + b"".join(lines)
        with os.fdopen(os.open(self.path, os.O_WRONLY | os.O_APPEND), "ab", buffering=0) as file:
            self._write_under_lock(file.fileno(), data)
            os.fsync(file.fileno())

    def _write_under_lock(self, descriptor: int, data: bytes) -> None:
        busy = Busy(f"cannot change {self.path}: aish is using it", "Quit aish, then try again.")
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise busy from None
        try:
            if files.stamp(os.fstat(descriptor)) != self._stamp:
                raise busy
            if os.write(descriptor, data) < len(data):
                os.ftruncate(descriptor, len(self._data))
                raise HoldoverError(f"cannot write {self.path}: no room left", "Free some disk space.")
        finally:
            fcntl.flock(descriptor, fcntl.LOCK_UN)

    def _now(self) -> str | int | float:
        """In the form of the newest entry's `ts`, or else of a time in the header."""
        header = as_dict(self.entries[0].get("meta"))
        examples = [*map(header.get, ("ts", "created", "started")), *(entry.get("ts") for entry in self.entries)]
        example = next((time for time in reversed(examples) if isinstance(time, str | int | float)), "")
        now = clock.now()
        if isinstance(example, str):
            return str(now // 1000) if example.isdecimal() else f"{clock.local(now, UTC):%Y-%m-%dT%H:%M:%SZ}"
        if example >= _MILLISECONDS_FROM:
            return now
        return now // 1000 if isinstance(example, int) else now / 1000
