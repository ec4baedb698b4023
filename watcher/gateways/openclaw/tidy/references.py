"""The files and sessions that the gateway may still open."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from watcher.files import exists
from watcher.gateways.common.database import connect
from watcher.gateways.common.values import as_text
from watcher.gateways.openclaw.index import load_index
from watcher.gateways.openclaw.sessions.names import parse_name
from watcher.gateways.openclaw.sessions.schema import holds_sessions
from watcher.gateways.openclaw.sessions.stores import INDEX_NAME, Store
from watcher.gateways.openclaw.sessions.windows import ARCHIVES
from watcher.gateways.openclaw.transcripts.files import first_entry


class References(NamedTuple):
    files: set[str]  # by name alone: a stored path is wrong once the state folder is moved
    sessions: set[str]
    has_index: bool


def references(store: Store) -> References:
    found = References(set(), set(), has_index=False)
    for path in {store.index_file, store.folders[0] / INDEX_NAME}:
        if exists(path):
            _add_index(found, load_index(path))
            found = found._replace(has_index=True)
    if exists(store.database) and _add_database(found, store.database):
        found = found._replace(has_index=True)
    _add_parents(found, store.folders)
    return found


def _file_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]


def _add_index(found: References, index: object) -> None:
    """Any field counts, at any depth, because each release names sessions in new ones."""
    for field, text in _fields(index):
        if field.lower().endswith("sessionid"):
            found.sessions.add(text)
        elif ".jsonl" in text[-80:] and "\0" not in text and parse_name(name := _file_name(text)):
            found.files.add(name)


def _fields(index: object) -> Iterator[tuple[str, str]]:
    waiting = [("", index)]
    while waiting:
        field, value = waiting.pop()
        if isinstance(value, str):
            yield field, value
        elif isinstance(value, dict):
            waiting += value.items()
        elif isinstance(value, list):
            waiting += ((field, member) for member in value)


def _add_database(found: References, path: Path) -> bool:
    with connect(path) as database:
        if not holds_sessions(database):
            return False
        found.sessions.update(name for (name,) in database.rows("SELECT session_id FROM session_windows"))
        if database.has(ARCHIVES, "archive_name"):
            found.files.update(name for (name,) in database.rows(f"SELECT archive_name FROM {ARCHIVES}") if name)
    return True


def _add_parents(found: References, folders: tuple[Path, ...]) -> None:
    """A forked or compacted session names the file that it came from in its header."""
    waiting = {*found.files, *(_file_name(f"{session}.jsonl") for session in found.sessions if "\0" not in session)}
    while waiting:
        name = waiting.pop()
        for folder in folders:
            parent = _file_name(as_text(first_entry(folder / name).get("parentSession")))
            if parent and "\0" not in parent and parent not in found.files:
                found.files.add(parent)
                waiting.add(parent)
