"""Find and change our blocks in a Markdown file. It works on bytes, so that nobody else's are reformatted."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from processors.memory import layout

_OPENING = re.compile(rb"<!-- holdover ([0-9a-f]{12})((?: [a-z]+=[\w.:-]+)*) -->[ \t]*\r?\n")
_MARKER = re.compile(r"<!-- /?holdover ([0-9a-f]{12})\b[^\n]*?-->")
_CONFLICT = re.compile(r"^[<=>|]{7}(?: .*)?$", re.MULTILINE)


class Found(NamedTuple):
    id: str
    tags: str
    body: str
    start: int
    end: int


def newline_of(data: bytes) -> bytes:
    return b"\r\n" if data.count(b"\r\n") * 2 > data.count(b"\n") else b"\n"


def render(block_id: str, tags: str, body: str, newline: bytes = b"\n") -> bytes:
    return encode(f"<!-- holdover {block_id}{tags and ' '}{tags} -->\n{body}\n<!-- /holdover {block_id} -->", newline)


def encode(lines: str, newline: bytes) -> bytes:
    return (lines + "\n").encode("utf-8", "replace").replace(b"\n", newline)


def separator(data: bytes) -> bytes:
    """What leaves one empty line between `data` and a block."""
    newline = newline_of(data)
    if not data or data.endswith(newline * 2):
        return b""
    return newline if data.endswith(b"\n") else newline * 2


def find_all(data: bytes) -> list[Found]:
    openings = list(_OPENING.finditer(data))
    limits = [opening.start() for opening in openings[1:]] + [len(data)]
    found = []
    for opening, limit in zip(openings, limits, strict=False):
        closing = b"<!-- /holdover " + opening[1] + b" -->"
        if (at := data.find(closing, opening.end(), limit)) < 0:
            continue
        end = at + len(closing)
        end += next((len(newline) for newline in (b"\r\n", b"\n") if data.startswith(newline, end)), 0)
        body = data[opening.end() : at].decode("utf-8", "replace").replace("\r\n", "\n").strip("\n")
        found.append(Found(opening[1].decode(), opening[2].decode().strip(), body, opening.start(), end))
    return found


def find(data: bytes, block_id: str) -> Found | None:
    return next((found for found in find_all(data) if found.id == block_id), None)


def opened_ids(data: bytes) -> set[str]:
    """The blocks that begin in it, whole or not."""
    return {block_id.decode() for block_id, _ in _OPENING.findall(data)}


def marked_ids(text: str) -> set[str]:
    """The blocks of which at least one marker is left."""
    return set(_MARKER.findall(text))


def conflict_marks(body: str) -> str:
    """Git's lines, without which a merge conflict around them could not be resolved."""
    return "\n".join(_CONFLICT.findall(body))


def parse_tags(tags: str) -> dict[str, str]:
    return dict(tag.split("=", 1) for tag in tags.split())


def cut(data: bytes, start: int, end: int, lead: int) -> bytes:
    """Take out a span, and the `lead` bytes of line breaks that we put before it."""
    before, after = data[:start], data[end:]
    if lead and not before[-lead:].strip(b"\r\n"):
        before = before[:-lead]
    if _OPENING.match(after.lstrip(b"\r\n")):
        # The next block now stands where this one stood, and is set apart as this one was.
        return data[:start] + after.lstrip(b"\r\n")
    # Without a line break, what others wrote before and after the block would run together.
    joins_lines = before and not before.endswith(b"\n") and after and not after.startswith((b"\r", b"\n"))
    return before + (newline_of(data) if joins_lines else b"") + after


def without_torn(data: bytes, rendered: bytes, lead: int) -> bytes:
    """Take out the start of a block whose write was cut short."""
    start = data.find(rendered[: len(b"<!-- holdover ") + 12])
    if start < 0:
        return data
    length = next((n for n, pair in enumerate(zip(data[start:], rendered, strict=False)) if pair[0] != pair[1]), None)
    return cut(data, start, len(data) if length is None else start + length, lead)


def with_loose_lines(data: bytes, changes: Mapping[str, str], spent_id: str = "") -> bytes:
    """Replace, or with "" take out, lines of ours that stand outside any block, and the odd markers of `spent_id`."""
    pieces, position = [], 0
    for start, end in [*((found.start, found.end) for found in find_all(data)), (len(data), len(data))]:
        lines = [line.decode("utf-8", "surrogateescape") for line in data[position:start].splitlines(keepends=True)]
        for run, shown in layout.recognised(lines, changes):
            marker = _MARKER.fullmatch(run[0].strip())
            if shown is None and not (marker and marker[1] == spent_id):
                pieces.append(run[0].encode("utf-8", "surrogateescape"))
            elif shown and changes[shown]:
                pieces.append(encode(changes[shown], newline_of(data)))
        pieces.append(data[start:end])
        position = end
    return b"".join(pieces)


def others_text(data: bytes) -> bytes:
    """Everything outside our blocks, less white space."""
    pieces, position = [], 0
    for found in find_all(data):
        pieces.append(data[position : found.start])
        position = found.end
    return b"".join(b"".join([*pieces, data[position:]]).split())


def merge_lines(written: str, seen: str, wanted: str) -> str:
    """Go from `written` to `wanted`, keeping what someone else changed on the way to `seen`."""
    seen = layout.restyled(seen, written, wanted)
    if seen in (written, wanted):
        return wanted
    old, theirs, new = written.split("\n"), seen.split("\n"), wanted.split("\n")
    kept = [line for line in theirs if line not in old or line in new]
    return "\n".join(kept + [line for line in new if line not in old and line not in theirs]).strip("\n")
