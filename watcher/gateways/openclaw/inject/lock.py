"""The gateway's own lock on a transcript, `<file>.lock`."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import orjson

from watcher import files, shared_files
from watcher.gateways.openclaw.inject.branch import NotBetweenTurns

_STOPPING = {signal.SIGTERM, signal.SIGINT, signal.SIGHUP}
_OURS = b'{"holdover":'


@contextmanager
def held(transcript: Path, key: str, names_pid: bool) -> Iterator[None]:
    """Call it under our own lock on file changes: a lock of ours that is found here was then abandoned."""
    path = transcript.parent.resolve() / f"{transcript.name}.lock"
    claim = _claim(names_pid)
    # An abandoned lock stalls a turn, so a request to stop waits until it is released.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPPING)
    try:
        _remove_if(path, _OURS)
        try:
            files.publish_new(path, [claim])
        except FileExistsError:
            raise NotBetweenTurns(key, "the gateway has locked it") from None
        yield
    finally:
        _remove_if(path, claim)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _remove_if(path: Path, opening: bytes) -> None:
    if shared_files.read(path).startswith(opening):
        path.unlink(missing_ok=True)


def _claim(names_pid: bool) -> bytes:
    """Early releases wait long for a lock that names no process. Later ones steal one that names a stranger."""
    claim: dict[str, object] = {"holdover": os.urandom(8).hex(), "createdAt": datetime.now(UTC).isoformat()}
    if names_pid:
        claim["pid"] = os.getpid()
        with suppress(OSError):
            claim["starttime"] = int(Path("/proc/self/stat").read_bytes().rpartition(b")")[2].split()[19])
    return orjson.dumps(claim)
