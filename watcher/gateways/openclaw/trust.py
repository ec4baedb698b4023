"""The gateway's trust marks on memory files, and when changing such a file would do harm."""

import os
import re
from collections.abc import Callable, Iterable
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from watcher import clock
from watcher.errors import HoldoverError, explain
from watcher.files import exists
from watcher.gateways.base import Agent
from watcher.gateways.common.database import connect
from watcher.gateways.common.parsing import parse
from watcher.gateways.common.values import as_text
from watcher.gateways.openclaw.folders import state_database

PRELUDE_BYTES = 16_384  # the gateway's start-up prelude skips a larger daily file

_DAILY = re.compile(r"memory/(\d{4}-\d\d-\d\d)\.md")
_DATED = re.compile(r"memory/(\d{4}-\d\d-\d\d)[^/]*\.md")


class TrustMark(NamedTuple):
    origin: str  # "agent" or "untrusted"
    file_hash: str  # SHA-256 of the file as the agent last wrote it


def trust_marks(state_dir: Path, workspace: Path, others: Iterable[Path] = ()) -> dict[str, TrustMark]:
    """The marks on a workspace's files, by their paths within it. `others` are the other agents' workspaces."""
    path = state_database(state_dir)
    if not exists(path):
        return {}
    with connect(path) as database:
        if not database.columns("plugin_state_entries"):
            return {}
        rows = database.rows("SELECT value_json FROM plugin_state_entries WHERE namespace = 'workspace-files'")
    marks = [mark for (value,) in rows for mark in parse(value or "")[0]]
    keys = {as_text(mark.get("workspaceKey")) for mark in marks}
    # A gateway in a container keys its marks by a path that we do not know, so unclaimed ones may be ours.
    ours = keys & _keys_of(workspace) or keys.difference(*map(_keys_of, others))
    return {
        as_text(mark.get("relativePath")): TrustMark(as_text(mark.get("originClass")), as_text(mark.get("fileHash")))
        for mark in sorted(marks, key=lambda mark: mark.get("originClass") == "untrusted")
        if as_text(mark.get("workspaceKey")) in ours
    }


def _keys_of(workspace: Path) -> set[str]:
    spellings = (os.path.realpath(workspace), os.path.normpath(workspace))
    return {sha256(os.fsencode(spelling)).hexdigest() for spelling in spellings}


def objection(agent: Agent, path: Path, added_bytes: int, marks: Callable[[Agent], dict[str, TrustMark]]) -> str:
    relative = _relative(agent.workspace, path)
    if _DAILY.fullmatch(relative) and _size(path) <= PRELUDE_BYTES < _size(path) + added_bytes:
        return f"{relative} would grow past {PRELUDE_BYTES:,} bytes, and the gateway would skip it at start-up"
    dated = _DATED.fullmatch(relative)
    if dated and dated[1] < clock.day(clock.now(), agent.zone):
        return ""
    try:
        listed = relative in marks(agent)
    except HoldoverError as error:
        is_ours = relative.endswith("-holdover.md")  # where notes go when the daily file is refused
        return "" if is_ours else f"the gateway may be tracking {relative} ({error.problem})"
    return f"the gateway tracks {relative} and would mark it untrusted after a change of ours" if listed else ""


def _relative(workspace: Path, path: Path) -> str:
    if not path.is_relative_to(workspace):
        workspace, path = workspace.resolve(), path.resolve()
    return path.relative_to(workspace).as_posix() if path.is_relative_to(workspace) else str(path)


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0
    except OSError as error:
        raise explain(error, "read", path) from error
