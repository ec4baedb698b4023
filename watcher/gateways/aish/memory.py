"""`memory.jsonl`, which is only ever appended to. aish holds an exclusive flock on it while it runs."""

import fcntl
import os
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC
from functools import cached_property
from pathlib import Path

import orjson

from watcher import clock, files
from watcher.encoding import is_wide
from watcher.errors import HoldoverError
from watcher.gateways.aish import logs
from watcher.gateways.capabilities import Busy, Entry, SessionLog
from watcher.gateways.common.values import Json, as_dict, as_text, as_time

_MILLISECONDS_FROM = 100_000_000_000
_KINDS = {"fact": "fact", "value": "fact", "preference": "pref"}


class Memory:
    """Reading takes no lock."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / logs.MEMORY
        self._stamp, self._data = "", b""

    @cached_property
    def _lines(self) -> list[Json]:
        with suppress(FileNotFoundError):
            self._stamp, self._data = files.stamp(self.path.stat()), self.path.read_bytes()
        return logs.entries(self._data)[0]

    def exists(self) -> bool:
        return bool(self._lines or self._data)

    def entries(self) -> list[Entry]:
        return [
            Entry(line.get("id"), as_text(line.get("source")), as_text(line["content"]), as_time(line.get("ts")))
            for line in self._lines
            if "content" in line
        ]

    def live(self) -> list[Entry]:
        forgotten = [line.get("target") for line in self._lines if line.get("kind") == "forget"]
        return [entry for entry in self.entries() if entry.id not in forgotten]

    def add(self, source: str, additions: Sequence[tuple[str, str]]) -> None:
        self._append([{"kind": _KINDS.get(k, "context"), "content": text, "source": source} for k, text in additions])

    def retract(self, unwanted: Sequence[Entry]) -> None:
        self._append([{"kind": "forget", "target": entry.id} for entry in unwanted])

    def log_of(self, session_id: str) -> SessionLog | None:
        if not (path := self.path.parent / "sessions" / f"{session_id}.jsonl").exists():
            return None
        log = logs.load(path)
        return SessionLog(log.started_at, log.changed_at, len(log.messages), log.is_summarised)

    def _append(self, additions: Sequence[Json]) -> None:
        """Give each an id and a time, and add them in one write. Raises `Busy` rather than wait for aish."""
        if not self._lines or is_wide(self._data):
            raise HoldoverError(f"{self.path} is not a memory file as aish writes it", "It was left alone. Check it.")
        highest = max((int(n) for entry in self._lines if isinstance(n := entry.get("id"), int | float)), default=0)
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
        header = as_dict(self._lines[0].get("meta"))
        examples = [*map(header.get, ("ts", "created", "started")), *(entry.get("ts") for entry in self._lines)]
        example = next((time for time in reversed(examples) if isinstance(time, str | int | float)), "")
        now = clock.now()
        if isinstance(example, str):
            return str(now // 1000) if example.isdecimal() else f"{clock.local(now, UTC):%Y-%m-%dT%H:%M:%SZ}"
        if example >= _MILLISECONDS_FROM:
            return now
        return now // 1000 if isinstance(example, int) else now / 1000
