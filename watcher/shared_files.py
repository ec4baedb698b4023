"""Change a file that someone else may be writing at the same moment."""

import os
import stat
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from watcher.errors import HoldoverError
from watcher.files import draft_of, sync_folder, write_synced

Edit = Callable[[bytes], bytes]

SPLICE_ATTEMPTS = 50
STRAGGLER_SECONDS = 0.02


def read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""


def append(path: Path, data: bytes) -> None:
    """One write at the end, which cannot displace anyone else's."""
    is_new = not path.exists()
    descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    try:
        written = os.write(descriptor, data)
        if written < len(data):
            end = os.lseek(descriptor, 0, os.SEEK_CUR)
            if os.fstat(descriptor).st_size == end:
                os.ftruncate(descriptor, end - written)
            raise HoldoverError(f"cannot write {path}: no room left", "Free some disk space, then run holdover again.")
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
    if is_new:
        sync_folder(path.parent)


def splice(path: Path, edit: Edit, remove_if_empty: bool = False) -> None:
    """Replace the file with `edit` of its bytes, keeping whatever is appended meanwhile."""
    path = path.resolve()
    # One name will do under our lock, and the next attempt then clears away what a crash left.
    temporary = draft_of(path)
    try:
        for _ in range(SPLICE_ATTEMPTS):
            if _try_splice(path, temporary, edit, remove_if_empty):
                return
    finally:
        temporary.unlink(missing_ok=True)
    raise HoldoverError(f"cannot change {path}: another program keeps rewriting it", "The next run tries again.")


def _try_splice(path: Path, temporary: Path, edit: Edit, remove_if_empty: bool) -> bool:
    # Opened for writing so that a read-only file is refused, not replaced.
    with path.open("r+b", buffering=0) as old:
        before = old.readall()
        after = edit(before)
        if after == before:
            return True
        status = os.fstat(old.fileno())
        write_synced(temporary, after, stat.S_IMODE(status.st_mode))
        with suppress(PermissionError):
            os.chown(temporary, status.st_uid, status.st_gid)
        old.seek(0)
        latest = old.readall()
        if not latest.startswith(before) or path.stat().st_ino != status.st_ino:
            return False
        if tail := latest[len(before) :]:
            append(temporary, tail)
        if remove_if_empty and not after and not tail:
            temporary.unlink()  # first, since no later attempt comes back to a file that is gone
            path.unlink()
        else:
            temporary.replace(path)
        # A writer that opened the file before the rename still writes to the old one.
        time.sleep(STRAGGLER_SECONDS)
        if tail := old.readall():
            append(path, tail)
    sync_folder(path.parent)
    return True
