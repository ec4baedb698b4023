"""The entries of a damaged file, with an account of the bytes that are not in any."""

import codecs
import os
import re
import stat
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import orjson

from watcher.errors import HoldoverError
from watcher.gateways.capabilities import Finding, Note
from watcher.gateways.common.parsing import salvage
from watcher.gateways.common.values import Json, as_text
from watcher.gateways.openclaw.transcripts.contents import Contents
from watcher.gateways.openclaw.transcripts.lines import MAX_LINE_BYTES

_UNMARKED_UTF16 = {b"{\0": codecs.BOM_UTF16_LE, b"\0{": codecs.BOM_UTF16_BE}
_WHOLE_FILE = {
    "wide": "saved as UTF-16; the copy is UTF-8",
    "mark": "removed the byte order mark",
    "return": "lines end in CRLF; the copy's end in LF",
}


class Read(NamedTuple):
    line: int
    entry: Json  # empty in place of one that is lost
    verbatim: bytes = b""  # its line, if that is sound


def read_entries(path: Path, note: Note) -> Iterator[Read]:
    noted: set[str] = set()

    def note_once(what: str) -> None:
        if what not in noted:
            noted.add(what)
            note(Finding(0, "encoding", _WHOLE_FILE[what]))

    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)  # a FIFO must not hang us
    try:
        contents, is_wide = _contents(path, descriptor)
        if is_wide:
            note_once("wide")
        for number, line in enumerate(_lines(contents, note), 1):
            if line.startswith(codecs.BOM_UTF8):
                note_once("mark")
            if line.endswith(b"\r\n"):
                note_once("return")
            if line := line.removeprefix(codecs.BOM_UTF8).strip(b" \t\r\n"):
                yield from _entries(number, line, note)
    finally:
        os.close(descriptor)


def _contents(path: Path, descriptor: int) -> tuple[Contents, bool]:
    status = os.fstat(descriptor)
    if not stat.S_ISREG(status.st_mode):
        raise HoldoverError(f"cannot repair {path}: it is not a file", "Name a transcript file.")
    head = os.pread(descriptor, 2, 0)
    mark = _UNMARKED_UTF16.get(head, b"") if os.pread(descriptor, 16, 0).count(0) == 8 else b""

    def read_at(length: int, offset: int) -> bytes:
        lead = mark[offset : offset + length]
        return lead + os.pread(descriptor, length - len(lead), max(0, offset - len(mark)))

    return Contents(str(path), status.st_size + len(mark), read_at), (mark or head) in _UNMARKED_UTF16.values()


def _lines(contents: Contents, note: Note) -> Iterator[bytes]:
    parts: list[bytes] = []
    size, number = 0, 1
    for chunk in _chunks(contents, note):
        for piece in BytesIO(chunk).readlines():
            size += len(piece)
            if size <= MAX_LINE_BYTES:
                parts.append(piece)
            if piece.endswith(b"\n"):
                yield _joined(parts, size, number, note)
                parts, size, number = [], 0, number + 1
    if size:
        note(Finding(number, "line", "the last line has no line break; added one"))
        yield _joined(parts, size, number, note)


def _joined(parts: list[bytes], size: int, number: int, note: Note) -> bytes:
    if size <= MAX_LINE_BYTES:
        return b"".join(parts)
    note(Finding(number, "line", f"dropped a line of {size:,} bytes, which is too long to read", lost=True))
    return b""


def _chunks(contents: Contents, note: Note) -> Iterator[bytes]:
    try:
        yield from contents.chunks(0)
    except HoldoverError as error:
        note(Finding(0, "encoding", f"{error.problem.rpartition(': ')[2]}; kept what comes before", lost=True))


def _entries(number: int, line: bytes, note: Note) -> Iterator[Read]:
    try:
        entry = orjson.loads(line)
    except orjson.JSONDecodeError:
        entry = None
    if type(entry) is dict and as_text(entry.get("type")):
        yield Read(number, entry, line)
        return
    text = _decoded(number, line, note)
    salvaged, is_torn = salvage(text.replace("\0", ""))
    found = [entry for entry in salvaged if as_text(entry.get("type"))]
    if "\0" in text:
        note(Finding(number, "line", f"dropped {text.count(chr(0)):,} NUL bytes, which may have been text", lost=True))
    if is_torn or len(found) < len(salvaged):
        what = "the torn part of a line" if found else "a line that is no whole entry"
        note(Finding(number, "line", f"dropped {what} ({len(line):,} bytes in all)", lost=True))
        yield Read(number, {})
    elif len(found) == 1 and "\0" not in text and text.encode() == line:
        note(Finding(number, "encoding", "rewrote invalid JSON text; half an emoji becomes U+FFFD"))
    if len(found) > 1:
        note(Finding(number, "line", f"put {len(found)} entries on lines of their own"))
    yield from (Read(number, entry) for entry in found)


def _decoded(number: int, line: bytes, note: Note) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError as error:
        is_cut_short = error.reason == "unexpected end of data"
    text = line.decode("utf-8", "replace")
    if is_cut_short or re.search("[^\0-\x7f\ufffd]", text):
        note(Finding(number, "encoding", "replaced bytes that are not UTF-8 with U+FFFD", lost=True))
        return text
    note(Finding(number, "encoding", "not UTF-8; read it as Windows-1252"))
    return line.decode("cp1252", "replace")
