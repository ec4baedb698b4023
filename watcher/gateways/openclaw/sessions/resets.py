"""Evidence of resets outside the transcripts: command logs and the session-memory hook's files."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from watcher.errors import HoldoverError, explain
from watcher.gateways.common.parsing import parse
from watcher.gateways.common.values import as_text, as_time
from watcher.gateways.openclaw.sessions.stores import listing

SAME_RESET_MS = 2000  # two records this close describe one reset

_TAIL_BYTES = 256 << 10
_SLUG_NAME = re.compile(r"\d{4}-\d\d-\d\d-.+\.md")
_SLUG_HEADER = re.compile(r"# Session: .*\s+- \*\*Session Key\*\*: (\S+)\s+- \*\*Session ID\*\*: (\S+)")


class Reset(NamedTuple):
    at: int
    key: str
    session_id: str  # the session that ended, where the log says


def _logs(state_dir: Path) -> tuple[Path, Path]:
    return state_dir / "holdover" / "resets.jsonl", state_dir / "logs" / "commands.log"


def _logged(path: Path, tail_bytes: int) -> Iterator[Reset]:
    try:
        with path.open("rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - tail_bytes))
            lines = file.read().split(b"\n")
    except FileNotFoundError:
        return
    except OSError as error:
        raise explain(error, "read", path) from error
    for line in lines:
        for entry in parse(line)[0] if b'"new"' in line or b'"reset"' in line else ():
            at, key = as_time(entry.get("timestamp")), as_text(entry.get("sessionKey"))
            if at and key and entry.get("action") in ("new", "reset"):
                yield Reset(at, key, as_text(entry.get("sessionId")))


def logged_resets(state_dir: Path, tail_bytes: int = _TAIL_BYTES) -> list[Reset]:
    return [reset for path in _logs(state_dir) for reset in _logged(path, tail_bytes)]


def manual_resets(state_dir: Path, key: str) -> list[int]:
    """Both logs may record a reset. Two in one log are two resets, however close."""
    ours, theirs = ([reset.at for reset in _logged(path, _TAIL_BYTES) if reset.key == key] for path in _logs(state_dir))
    for at in ours:
        nearest = min(theirs, key=lambda other: abs(other - at), default=None)
        if nearest is not None and abs(nearest - at) <= SAME_RESET_MS:
            theirs.remove(nearest)
    return sorted(ours + theirs)


def slug_keys(notes: Path) -> dict[str, str]:
    """Session id -> key, from the headers of the session-memory hook's files."""
    keys = {}
    try:
        entries = listing(notes)
    except HoldoverError:
        return {}  # only evidence: writing notes reports the folder
    for entry in entries:
        if _SLUG_NAME.fullmatch(entry.name) and entry.is_file() and (header := _SLUG_HEADER.match(_head(entry.path))):
            keys[header[2]] = header[1]
    return keys


def _head(path: str) -> str:
    try:
        with Path(path).open("rb") as file:
            return file.read(1024).decode("utf-8-sig", "replace")
    except OSError:
        return ""
