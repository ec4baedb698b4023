"""A mark that outlasts a pass which did not end. It is an empty file first, so a full disk still takes it."""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from watcher.errors import FREE_MEMORY, FREE_SPACE, recognise
from watcher.home import Home

LEAST_FREE_BYTES = 1 << 20


@contextmanager
def marked(home: Home) -> Iterator[None]:
    home.prepare()
    with os.fdopen(os.open(_mark(home), os.O_WRONLY | os.O_CREAT, 0o600), "wb", buffering=0) as mark:
        fcntl.flock(mark, fcntl.LOCK_SH)
        try:
            yield
        except Exception as error:
            with suppress(OSError, MemoryError):
                mark.truncate(0)
                mark.write(str(recognise(error, home.path, home.ledger) or "").encode(errors="replace"))
            raise
        _mark(home).unlink(missing_ok=True)


def problems(home: Home) -> list[tuple[str, str]]:
    if home.path.exists() and _is_full(home.path):
        return [(f"the disk that holds {home.path} is full", FREE_SPACE)]
    try:
        with _mark(home).open(encoding="utf-8", errors="replace") as mark:
            if not (cause := mark.read()):
                fcntl.flock(mark, fcntl.LOCK_EX | fcntl.LOCK_NB)
                if not _mark(home).exists():
                    return []  # the pass has just ended
    except (FileNotFoundError, BlockingIOError):
        return []
    problem, _, fix = cause.partition("\n")
    if problem:
        return [(f"the last pass failed: {problem}", fix)]
    return [("the last pass did not finish", f"Run `holdover run`. If it is killed, memory ran out. {FREE_MEMORY}")]


def _is_full(folder: Path) -> bool:
    usage = shutil.disk_usage(folder)
    return usage.free < LEAST_FREE_BYTES < usage.total  # some network file systems report no size


def _mark(home: Home) -> Path:
    return home.path / "unfinished-pass"
