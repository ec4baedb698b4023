"""Lists transcript files by name and `stat` alone."""

import stat
from collections.abc import Iterator
from pathlib import Path

from watcher.errors import HoldoverError, explain
from watcher.files import stamp
from watcher.gateways.base import Source
from watcher.gateways.openclaw.names import parse_name
from watcher.gateways.openclaw.stores import listing


def source_name(state_dir: Path, path: Path) -> str:
    return str(path.relative_to(state_dir) if path.is_relative_to(state_dir) else path)


def file_sources(state_dir: Path, folder: Path) -> Iterator[Source | Exception]:
    prefix = source_name(state_dir, folder) + "/"
    try:
        entries = listing(folder)
    except HoldoverError as error:
        yield error
        return
    for entry in entries:
        if not (name := parse_name(entry.name)):
            continue
        try:
            status = entry.stat()
        except FileNotFoundError:
            continue
        except OSError as error:
            yield explain(error, "read", entry.path)
            continue
        if not entry.name.isprintable():
            yield HoldoverError(f"cannot read {entry.path!a}: its name is not plain text", "Rename the file.")
        elif stat.S_ISREG(status.st_mode):
            changed_at = name.archived_at or status.st_mtime_ns // 1_000_000
            deleted = name.fate == "deleted"
            yield Source(prefix + entry.name, stamp(status), changed_at, name.session_id, status.st_size, deleted)
