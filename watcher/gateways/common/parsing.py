"""Gets the entries out of one line or row, however damaged."""

import json
import re

import orjson

from watcher.gateways.common.values import Json

_MAX_ATTEMPTS = 64
_ENTRY_START = re.compile(
    r'\{\s*"type":\s*"(?:session|message|compaction|reset|leaf|custom|custom_message|branch_summary'
    r'|model_change|thinking_level_change|label|session_info)"'
)
_PADDING = re.compile(r"[\s\ufeff]*")
_SURROGATE = re.compile("[\ud800-\udfff]")
_DECODER = json.JSONDecoder(strict=False)


def parse(line: bytes | str) -> tuple[list[Json], bool]:
    """The line's entries, and whether any of it was lost."""
    try:
        entry = orjson.loads(line)
    except orjson.JSONDecodeError:
        return salvage(line if isinstance(line, str) else line.decode("utf-8", "replace"))
    return ([entry], False) if type(entry) is dict else ([], True)


def salvage(text: str) -> tuple[list[Json], bool]:
    """Copes with half an emoji, bad bytes, a BOM, NUL runs, and entries that share a line with anything else."""
    lost = "\0" in text
    text = text.replace("\0", "")
    entries: list[Json] = []
    place, failures = _skip_padding(text, 0), 0
    while place < len(text) and failures < _MAX_ATTEMPTS:
        if found := _entry_at(text, place, after_damage=failures > 0):
            entries.append(found[0])
            place = found[1]
        else:
            failures += 1
            start = _ENTRY_START.search(text, place + 1)
            place = start.start() if start else len(text)
    return entries, lost or failures > 0


def _skip_padding(text: str, place: int) -> int:
    padding = _PADDING.match(text, place)
    return padding.end() if padding else place


def _entry_at(text: str, place: int, after_damage: bool) -> tuple[Json, int] | None:
    try:
        value, end = _DECODER.raw_decode(text, place)
        end = _skip_padding(text, end)
        # An object followed by more JSON was inside the torn entry, in a tool's arguments perhaps.
        if type(value) is not dict or (after_damage and text[end : end + 1] not in ("", "{")):
            return None
        return json.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False))), end
    except (ValueError, RecursionError):
        return None
