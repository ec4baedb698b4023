"""Session logs: `sessions/<UTC time>.jsonl`, a header and then one line for each message."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from processors.redact import redact
from processors.turns import Turn, short_hash
from watcher.encoding import decode, is_wide
from watcher.errors import explain
from watcher.gateways.base import Opening, Position, Record
from watcher.gateways.common.parsing import parse
from watcher.gateways.common.values import Json, as_text, as_time, dig

KEY = "agent:main:aish"
MEMORY = "memory.jsonl"

_TIME_IN_NAME = re.compile(r"(\d{4})-?(\d\d)-?(\d\d)[T_-]?(\d\d)[-:]?(\d\d)[-:]?(\d\d)")


class Log(NamedTuple):
    started_at: int
    changed_at: int
    messages: list[Json]  # the user's and the model's
    is_summarised: bool  # by aish itself
    lost_lines: int


def is_history_folder(folder: Path) -> bool:
    if not folder.is_dir():
        return False
    return any(map(_has_header, [folder / MEMORY, *sorted((folder / "sessions").glob("*.jsonl"))[-3:]]))


def _has_header(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return any(isinstance(entry.get("meta"), dict) for entry in entries(file.read(65536))[0][:1])


def entries(data: bytes) -> tuple[list[Json], int]:
    """A JSONL file's objects, and how many of its finished lines are damaged."""
    text = decode(data) if is_wide(data) else data.decode("utf-8", "replace")
    parsed = [parse(line) if line.strip() else ([], False) for line in text.split("\n")]
    return [entry for found, _ in parsed for entry in found], sum(is_damaged for _, is_damaged in parsed[:-1])


def load(path: Path) -> Log:
    try:
        with path.open("rb") as file:
            data, changed_at = file.read(), os.fstat(file.fileno()).st_mtime_ns // 1_000_000
    except OSError as error:
        raise explain(error, "read", path) from error
    found, lost = entries(data)
    started_at = as_time(dig(found[0], "meta", "started")) if found else 0
    said = [entry for entry in found if entry.get("role") in ("user", "assistant") and as_text(entry.get("content"))]
    messages = [entry for entry in said if entry.get("meta") != "summarize"]
    is_summarised = any(entry.get("meta") == "summarize" for entry in found)
    return Log(started_at or _time_in(path.name) or changed_at, changed_at, messages, is_summarised, lost)


def read(path: Path) -> Iterator[Record]:
    """Messages have no time of their own. They are placed a millisecond apart, so that each read agrees."""
    log = load(path)
    yield Opening(path.stem, "", log.started_at, key=KEY)
    for place, message in enumerate(log.messages):
        role, text = message["role"], message["content"]
        is_owner = True if role == "user" else None
        yield Turn(short_hash(role, place, text), role, log.started_at + place, redact(text.strip()), is_owner=is_owner)
    yield Position("", log.lost_lines)


def _time_in(name: str) -> int:
    found = _TIME_IN_NAME.match(name)
    return as_time("{}-{}-{}T{}:{}:{}".format(*found.groups())) if found else 0
