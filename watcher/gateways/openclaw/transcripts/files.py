"""Reads transcript files."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from watcher.errors import HoldoverError, explain
from watcher.gateways.base import Opening, Record
from watcher.gateways.common.values import Json
from watcher.gateways.openclaw.messages.forwards import Forwards
from watcher.gateways.openclaw.sessions.names import Name, parse_name
from watcher.gateways.openclaw.transcripts import reading
from watcher.gateways.openclaw.transcripts.contents import Contents
from watcher.gateways.openclaw.transcripts.lines import LineFeed
from watcher.gateways.openclaw.transcripts.reading import About, Mark


@contextmanager
def opened(path: Path, name: str = "") -> Iterator[tuple[LineFeed, About]]:
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)  # a FIFO must not hang us
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise HoldoverError(f"cannot read {path}: it is not a file", "Name a transcript file.")
            parsed = parse_name(name or path.name) or Name(path.name.partition(".")[0] or path.name, live=False)
            contents = Contents(str(path), status.st_size, partial(os.pread, descriptor))
            changed_at = parsed.archived_at or status.st_mtime_ns // 1_000_000
            about = About(Opening(parsed.session_id, "", changed_at), changed_at if parsed.fate else None)
            yield LineFeed(contents, str(status.st_ino), parsed.live), about
        finally:
            os.close(descriptor)
    except OSError as error:
        raise explain(error, "read", path) from error


def read_transcript(path: Path, cursor: str = "", name: str = "", forwards: Forwards | None = None) -> Iterator[Record]:
    """Stream any transcript file, plain or compressed. `name` is the gateway's name for it, if this is a copy."""
    with opened(path, name) as (feed, about):
        yield from reading.read(feed, about._replace(forwards=forwards), cursor)


def read_named(path: Path, forwards: Forwards) -> Iterator[Record]:
    """Stream a file that the user named, each record once."""
    with opened(path) as (feed, about):
        entries = (item[1] for item in feed.entries(Mark()) if not isinstance(item, Mark))
        if not any(entry.get("type") in ("session", "message") for entry in entries):
            raise HoldoverError(f"{path} holds no transcript", "Name a .jsonl file from an agent's sessions folder.")
        yield from reading.read_once(feed, about._replace(forwards=forwards))


def first_entry(path: Path) -> Json:
    """Empty if there is none to be had: callers only look for evidence, and ingest reports unreadable files."""
    try:
        with opened(path) as (feed, _):
            item = next(feed.entries(Mark()))
    except HoldoverError:
        return {}
    return {} if isinstance(item, Mark) else item[1]
