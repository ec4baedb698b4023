"""What the lines of a transcript or trajectory say, whatever JSON escapes hide it."""

import os
import re
from collections.abc import Callable, Collection, Iterator
from functools import partial
from io import BytesIO
from pathlib import Path

from watcher.gateways.common.parsing import parse
from watcher.gateways.common.values import as_id
from watcher.gateways.openclaw.transcripts.contents import Contents

# A forgotten "4821" or "Ted" must not take every line whose time, id or stop reason happens to hold it.
_BOOKKEEPING = frozenset(
    """type id parentId timestamp version role api provider model modelId stopReason usage toolCallId responseId
    firstKeptEntryId tokensBefore mimeType thinkingSignature textSignature idempotencyKey""".split()  # noqa: SIM905
)
_FREE_FORM = ("arguments", "details")
_BASE64 = re.compile(r"[A-Za-z0-9+/]{2000,}")
_ESCAPE = re.compile(r"\\+(?:u([0-9a-fA-F]{4})|([nrt])|(.))")


def lines(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        contents = Contents(str(path), os.fstat(file.fileno()).st_size, partial(os.pread, file.fileno()))
        unfinished: list[bytes] = []
        for chunk in contents.chunks(0):
            for piece in BytesIO(chunk):
                unfinished.append(piece)
                if piece.endswith(b"\n"):
                    yield b"".join(unfinished)
                    unfinished.clear()
        if unfinished:
            yield b"".join(unfinished)


def lines_without(
    path: Path, episodes: Collection[tuple[str, str]], is_unwanted: Callable[[str], bool]
) -> Iterator[bytes]:
    session = opening = ""
    for line in lines(path):
        entries, is_damaged = parse(line)
        is_boundary = False
        for entry in entries:
            if entry.get("type") == "session":
                session, opening, is_boundary = as_id(entry.get("id")), "", True
            elif entry.get("type") == "reset":
                opening, is_boundary = as_id(entry.get("id")), True
        said = line.decode("utf-8", "replace") if is_damaged else "\n".join(_values(entries))
        # The episodes that stay get their identity from the boundaries.
        in_episode = (session, opening) in episodes and not (is_boundary and len(entries) == 1)
        yield b"" if in_episode or any(map(is_unwanted, _readings(said))) else line


def _values(entries: object) -> Iterator[str]:
    waiting = [(entries, False)]
    while waiting:
        value, is_free = waiting.pop()
        if isinstance(value, dict):
            names = [name for name in reversed(value) if is_free or name not in _BOOKKEEPING]
            waiting += ((value[name], is_free or name in _FREE_FORM) for name in names)
            yield from names if is_free else ()
        elif isinstance(value, list):
            waiting += ((member, is_free) for member in reversed(value))
        elif isinstance(value, str):
            yield _BASE64.sub("", value)
        elif is_free and value is not None:
            yield str(value)


def _readings(text: str) -> Iterator[str]:
    """A tool's result is often JSON inside a JSON string."""
    yield text
    if "\\" in text:
        halves = _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else found[3] or " ", text)
        yield halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
