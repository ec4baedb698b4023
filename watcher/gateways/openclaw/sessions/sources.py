"""Lists transcript files by name and `stat` alone."""

import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path

from watcher.errors import HoldoverError, explain
from watcher.files import stamp
from watcher.gateways.base import Source
from watcher.gateways.openclaw.sessions.names import parse_name

_UNDECODABLE = re.compile("[\udc80-\udcff]")


def source_name(state_dir: Path, path: Path) -> str:
    return str(path.relative_to(state_dir) if path.is_relative_to(state_dir) else path)


def file_sources(state_dir: Path, folder: Path) -> Iterator[Source | Exception]:
    try:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)  # saves walking the path for every file
        try:
            yield from _described(folder, descriptor, source_name(state_dir, folder) + "/")
        finally:
            os.close(descriptor)
    except FileNotFoundError:
        return
    except OSError as error:
        yield explain(error, "list", folder)


def _described(folder: Path, descriptor: int, prefix: str) -> Iterator[Source | Exception]:
    for name in os.listdir(descriptor):
        if not (parsed := parse_name(name)):
            continue
        try:
            status = os.stat(name, dir_fd=descriptor)
        except FileNotFoundError:
            continue
        except OSError as error:
            yield explain(error, "read", folder / name)
            continue
        if not name.isascii() and _UNDECODABLE.search(name):
            yield HoldoverError(f"cannot read {str(folder / name)!a}: its name is not UTF-8", "Rename the file.")
        elif stat.S_ISREG(status.st_mode):
            session_id, fate, archived_at, _ = parsed
            changed_at = archived_at or status.st_mtime_ns // 1_000_000
            yield Source(prefix + name, stamp(status), changed_at, session_id, status.st_size, fate == "deleted")
