"""What a file's name says about it."""

import re
from datetime import datetime
from typing import NamedTuple

_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_SUFFIX = re.compile(
    r"(?:\.(reset|deleted)\.([\d-]+T\d\d)-(\d\d)-([\d.]+Z)(?:\.[0-9a-f]+)?|\.(reset|deleted)\.\d+)?"
    r"(\.zst)?(\.imported-[\d.]+)?",
    re.ASCII,
)
_SIDE_FILE = re.compile(r"\.(?:trajectory|acp-stream|checkpoint\.[^.]+)$")
_DECORATION = re.compile(rf"^(?:.*[._])(?={_UUID})|-topic-.*")


class Name(NamedTuple):
    session_id: str
    fate: str = ""  # "reset" or "deleted"
    archived_at: int = 0
    live: bool = True


def parse_name(name: str) -> Name | None:
    """None for anything but a transcript."""
    stem, _, suffix = name.rpartition(".jsonl")
    if not stem or not (match := _SUFFIX.fullmatch(suffix)):
        return None
    fate, hour, minute, second, undated_fate, compressed, imported = match.groups()
    if "." in stem and _SIDE_FILE.search(stem):
        return None
    if imported:
        stem = stem.partition(".")[2] or stem  # the copy's name starts with its session key
    if "." in stem or "_" in stem or "-topic-" in stem:
        stem = _DECORATION.sub("", stem) or stem
    if not fate:
        return Name(stem, undated_fate or "", 0, not (undated_fate or compressed or imported))
    try:
        return Name(stem, fate, round(datetime.fromisoformat(f"{hour}:{minute}:{second}").timestamp() * 1000), False)
    except ValueError:
        return Name(stem, fate, 0, False)
