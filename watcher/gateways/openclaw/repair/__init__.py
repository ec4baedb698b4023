"""A sound form of a JSONL transcript. Lines that need no change keep their bytes."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from watcher.errors import HoldoverError
from watcher.gateways.capabilities import Finding, Note
from watcher.gateways.common.values import Json, as_id, as_text, as_time, dig
from watcher.gateways.openclaw.repair.lines import Read, read_entries
from watcher.gateways.openclaw.repair.tree import Mender
from watcher.gateways.openclaw.sessions.names import parse_name

FORMAT = 3
FIRST_FORMAT_WITH_IDS = 2


class OpenClawRepairer:
    def copy_name(self, name: str) -> str:
        return f"{name.removesuffix('.zst')}.repaired"

    def mend(self, path: Path, note: Note) -> Iterator[bytes]:
        found, header, has_ids = _header(path, note)
        yield _line(found, header)
        mender, session_id, is_first = Mender(note, has_ids), as_id(header["id"]), True
        for read in read_entries(path, note):
            if read.entry.get("type") != "session":
                yield from (_line(read, entry) for entry in mender.take(read.line, read.entry))
            elif read == found:
                found = Read(0, {})
                if not is_first:
                    note(Finding(read.line, "header", "moved the header to the first line"))
            elif (named := as_id(read.entry.get("id")) or session_id) != session_id:
                session_id = named
                yield _line(read, read.entry)
            else:
                note(Finding(read.line, "header", "dropped a second header of this session"))
            is_first = is_first and not read.entry
        yield from (_line(found, entry) for entry in mender.finish())


def _line(read: Read, entry: Json) -> bytes:
    if read.verbatim and entry == read.entry:
        return read.verbatim + b"\n"
    return json.dumps(entry, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


def _header(path: Path, note: Note) -> tuple[Read, Json, bool]:
    """The file's header, the copy's, and whether entries are meant to have ids, which the oldest format lacks."""
    name = parse_name(path.name.removesuffix(".repaired"))
    session_id = name.session_id if name else path.name.partition(".")[0] or "repaired"
    found, first = _opening(path, session_id)
    at = as_time(first.get("timestamp")) or as_time(dig(first, "message", "timestamp"))
    moment = datetime.fromtimestamp((at or path.stat().st_mtime * 1000) / 1000, UTC)
    made = {"type": "session", "id": session_id, "timestamp": moment.isoformat(timespec="milliseconds")[:-6] + "Z"}
    header: Json = dict(found.entry or made | {"version": FORMAT, "cwd": ""})
    if not found.entry:
        note(Finding(1, "header", "added the missing header, with the session id from the file's name"))
    for field, value in (("id", as_text(header.get("id")).strip()), ("timestamp", as_time(header.get("timestamp")))):
        if not value:
            header[field] = made[field]
            note(Finding(found.line, "header", f"filled in the header's {field}"))
    if type(header.get("version")) is int and header["version"] >= FIRST_FORMAT_WITH_IDS:
        return found, header, True
    if has_ids := "id" in first:
        # The gateway would give every entry a new id, and lose the branches.
        note(Finding(found.line, "header", "filled in the header's version"))
    return found, header | {"version": FORMAT if has_ids else FIRST_FORMAT_WITH_IDS}, has_ids


def _opening(path: Path, session_id: str) -> tuple[Read, Json]:
    """The header and the first other entry. A header further down counts only if it is this session's."""
    header, has_talk = Read(0, {}), False
    first: Json = {}
    for read in read_entries(path, lambda finding: None):
        if read.entry.get("type") != "session":
            first, has_talk = first or read.entry, has_talk or read.entry.get("type") == "message"
        elif not header.entry and (not first or read.entry.get("id") == session_id):
            header = read
        if header.entry and first:
            break
    if not (header.entry or has_talk):
        raise HoldoverError(f"cannot repair {path}: it holds no transcript entry", "It was left as it is.")
    return header, first
