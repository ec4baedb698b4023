"""Find our blocks wherever in a workspace they were moved or copied to."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from processors.memory import blocks as markdown
from watcher.encoding import decode
from watcher.errors import HoldoverError, explain
from watcher.gateways.base import Agent
from watcher.report import Report

_NOTE_NAME = re.compile(r"\.(?:md|markdown|txt|bak|backup|old|orig)(?![a-z])", re.IGNORECASE)  # also day.md~
_NOT_NOTES = frozenset({".git", "node_modules", ".venv", "venv", "__pycache__"})


def texts(agent: Agent, report: Report | None = None) -> Iterator[tuple[str, str]]:
    """Each note's name from the workspace, and its text. `report` learns which could not be read."""

    def unreadable(error: OSError, path: Path | None = None) -> None:
        path = path or Path(error.filename or agent.notes)  # an error amid reading names no file
        if report and not isinstance(error, FileNotFoundError) and _is_memory(agent, path):
            report.fail(explain(error, "read", path))

    visited: set[str] = set()
    for root in (agent.notes, agent.workspace):
        # Only the notes' links are followed: elsewhere one may lead to a whole disk.
        for folder, folders, names in os.walk(root, onerror=unreadable, followlinks=root == agent.notes):
            real = os.path.realpath(folder)
            folders[:] = [] if real in visited else sorted(set(folders) - _NOT_NOTES)
            for name in [] if real in visited else sorted(filter(_NOTE_NAME.search, names)):
                path = Path(folder, name)
                try:
                    if path.is_file():
                        yield os.path.relpath(path, agent.workspace), decode(path.read_bytes())
                except OSError as error:
                    unreadable(error, path)
            visited.add(real)


def of_blocks(agent: Agent) -> dict[str, list[str]]:
    """The names of the files that hold each block's id."""
    found = defaultdict(list)
    for name, text in texts(agent):
        for block_id in markdown.marked_ids(text):
            found[block_id].append(name)
    return dict(found)


def require_reach(agent: Agent, name: str) -> None:
    """A file on a drive that is away is not a deleted file."""
    path = agent.workspace / name
    broken = (place for place in (path, *path.parents) if place.is_symlink() and not place.exists())
    if away := next(broken, None if agent.workspace.exists() else agent.workspace):
        raise HoldoverError(
            f"cannot change {path}: {away} is out of reach", "Bring it back. The next run finishes the job."
        )


def _is_memory(agent: Agent, path: Path) -> bool:
    return path.is_relative_to(agent.notes) or path.parent == agent.workspace and path.suffix == ".md"
