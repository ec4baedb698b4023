"""What a pass did, and what went wrong."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from watcher.errors import FREE_MEMORY, HoldoverError, explain

Progress = Callable[[str, int, int], None]  # (what, done, total)


class Report:
    def __init__(self, progress: Progress = lambda what, done, total: None) -> None:
        self.progress = progress
        self.turns = 0
        self.lost_lines = 0
        self.saved = 0
        self.skipped: dict[str, int] = {}
        self.pending = 0
        self.older = 0
        self.notes: dict[str, int] = {}  # file -> bullets added
        self.extras: dict[str, object] = {}  # further `--json` fields, by the step that fills them
        self.notices: list[str] = []
        self.errors: list[str] = []
        self.next_due_at: int | None = None

    def fail(self, error: Exception) -> None:
        if str(error) not in self.errors:
            self.errors.append(str(error))

    def due(self, at: int) -> None:
        """Ask for another pass at this time."""
        self.next_due_at = min(at, self.next_due_at or at)

    @contextmanager
    def attempt(self, action: str, target: object) -> Iterator[list[str]]:
        """Record a failure and go on with the rest. The yielded list then holds its message."""
        failure: list[str] = []
        try:
            yield failure
        except Exception as error:
            problem = _explained(error, action, target)
            self.fail(problem)
            failure.append(str(problem))


def _explained(error: Exception, action: str, target: object) -> HoldoverError:
    import sqlite3
    import traceback

    if isinstance(error, HoldoverError):
        return error
    if isinstance(error, MemoryError):
        return HoldoverError(f"cannot {action} {target}: memory ran out", FREE_MEMORY)
    if isinstance(error, OSError):
        return explain(error, action, error.filename or target)
    if isinstance(error, sqlite3.Error):
        raise error  # without the ledger, nothing else can be done either
    # One odd input must not stop the rest for good. The message might quote a conversation, so it is left out.
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{type(error).__name__} in {frame.filename.rpartition('/')[2]}, line {frame.lineno}"
    return HoldoverError(f"cannot {action} {target}: {place}", "This is a bug in holdover. Please report this message.")
