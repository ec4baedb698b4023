"""Whom Hermes lets write to it directly: the allowlists in `.env`, and approved pairings."""

import re
from collections import defaultdict
from pathlib import Path

import orjson

from watcher import shared_files
from watcher.encoding import decode
from watcher.gateways.base import ANYONE, Access
from watcher.gateways.common.values import as_dict

_RULE = re.compile(r"^[ \t]*(?:export +)?(\w+?)_(ALLOWED_USERS|ALLOW_ALL_USERS) *=([^#\r\n]*)", re.MULTILINE)
_APPROVED = "-approved.json"


def access(home: Path) -> Access:
    try:
        return Access(_allowlists(home))
    except (OSError, orjson.JSONDecodeError):
        # With a list unknown, nobody can be called the only one who may write.
        return Access((frozenset({ANYONE}),))


def _allowlists(home: Path) -> tuple[frozenset[str], ...]:
    lists: dict[str, set[str]] = defaultdict(set)
    for platform, rule, value in _RULE.findall(decode(shared_files.read(home / ".env"))):
        entries = {entry.strip(" \t\"'") for entry in value.split(",")} - {""}
        if rule == "ALLOWED_USERS" and not platform.endswith("_GROUP"):
            lists[platform.lower()] |= entries
        elif rule == "ALLOW_ALL_USERS" and {entry.lower() for entry in entries} & {"true", "1", "yes"}:
            lists[platform.lower()].add(ANYONE)
    for folder in (home / "platforms" / "pairing", home / "pairing"):
        for path in folder.glob(f"*{_APPROVED}"):
            lists[path.name.removesuffix(_APPROVED)].update(as_dict(orjson.loads(path.read_bytes())))
    return tuple(frozenset(ids) for ids in lists.values() if ids)
