"""Durable ways to write files of our own."""

import os
from collections.abc import Iterable
from pathlib import Path

from watcher.errors import explain


def publish(path: Path, data: bytes, mode: int = 0o600) -> None:
    """Replace `path` so that a crash leaves either the old bytes or the new."""
    temporary = temporary_beside(path)
    try:
        write_synced(temporary, data, mode)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
    sync_folder(path.parent)


def publish_new(path: Path, chunks: Iterable[bytes], mode: int = 0o600) -> None:
    """Create `path` whole or not at all. Raises `FileExistsError` rather than replace anything.

    Call it under the lock on file changes: it takes over the draft that a killed process left.
    """
    temporary = draft_of(path)
    temporary.unlink(missing_ok=True)  # it may be a second name of `path`
    try:
        write_synced(temporary, chunks, mode)
        try:
            os.link(temporary, path)
        except PermissionError:  # a file system without hard links
            path.touch(exist_ok=False)
            temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
    sync_folder(path.parent)


def draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.holdover.tmp")


def temporary_beside(path: Path) -> Path:
    return path.with_name(f".{path.name}.holdover-{os.getpid()}.tmp")


def write_synced(path: Path, data: bytes | Iterable[bytes], mode: int) -> None:
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, mode), "wb") as file:
        os.fchmod(file.fileno(), mode)
        file.writelines([data] if isinstance(data, bytes) else data)
        file.flush()
        os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def exists(path: Path) -> bool:
    """False only if it is really absent: a path that we may not look at is an error."""
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError as error:
        raise explain(error, "read", path) from error
    return True


def stamp(status: os.stat_result) -> str:
    """Differs whenever the file may have changed."""
    return f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}"
