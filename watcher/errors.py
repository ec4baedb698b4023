"""Errors that a user can act on."""

from collections.abc import Iterator
from contextlib import contextmanager

FREE_SPACE = "Free some disk space, then run holdover again."
FREE_MEMORY = "Free some memory or raise holdover's limit (`ulimit -v`, the service's MemoryMax), then run it again."


class HoldoverError(Exception):
    """Names the object and the cause, then the next step. The command exits 1."""

    exit_code = 1

    def __init__(self, problem: str, next_step: str = "") -> None:
        super().__init__(problem, next_step)
        self.problem = problem
        self.next_step = next_step

    def __str__(self) -> str:
        return f"{self.problem}\n{self.next_step}".rstrip()


class ConfigError(HoldoverError):
    """A usage or configuration mistake. The command exits 2."""

    exit_code = 2


def recognise(error: Exception, folder: object, ledger: object) -> HoldoverError | None:
    """What to tell the user of an error that ended a command. None for a bug."""
    import sqlite3

    if isinstance(error, HoldoverError):
        return error
    if isinstance(error, MemoryError):
        return HoldoverError("memory ran out", FREE_MEMORY)
    if isinstance(error, OSError) and not isinstance(error, BrokenPipeError):
        return explain(error, "use", error.filename or folder)
    if isinstance(error, sqlite3.Error):
        is_full = getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_FULL
        remedy = "Check free space and permissions, then run `holdover run`, which rebuilds a damaged ledger."
        return HoldoverError(f"cannot use {ledger}: {error}", FREE_SPACE if is_full else remedy)
    return None


def explain(error: OSError, action: str, target: object) -> HoldoverError:
    """Turn an operating system error into `cannot <action> <target>: <cause>` and its remedy."""
    import errno

    remedies = {
        errno.EACCES: "Run holdover as the gateway's user, or give this user access.",
        errno.EPERM: "Run holdover as the gateway's user, or give this user access.",
        errno.ENOSPC: FREE_SPACE,
        errno.EDQUOT: FREE_SPACE,
        errno.ENOMEM: FREE_MEMORY,
        errno.EROFS: "Mount it writable, then run holdover again.",
        errno.ENOENT: "Check the path.",
    }
    cause = (error.strerror or str(error)).lower()
    remedy = remedies.get(error.errno or 0, "Check the file, then run holdover again.")
    return HoldoverError(f"cannot {action} {target}: {cause}", remedy)


@contextmanager
def explained(action: str, target: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        where = f"{target} ({error.filename})" if error.filename not in (None, str(target)) else target
        raise explain(error, action, where) from error
