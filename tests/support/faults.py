"""Run a command in a forked process that is killed, or fails, at a chosen step of its file and database work."""

import os
import signal
import sqlite3
import sys
import traceback

from click.testing import CliRunner

from watcher.cli import holdover

FILE_STEPS = {"write", "fsync", "replace", "rename", "link", "unlink", "mkdir", "ftruncate", "open", "flush", "utime"}
DATABASE_STEPS = {"execute", "executemany", "executescript", "commit"}
KILLED, CRASHED = -signal.SIGKILL, 70


def kill(kind):
    os.kill(os.getpid(), signal.SIGKILL)


def fail_with(code):
    def fail(kind):
        if kind == "database":
            error = sqlite3.OperationalError("database or disk is full")
            error.sqlite_errorcode, error.sqlite_errorname = sqlite3.SQLITE_FULL, "SQLITE_FULL"
            raise error
        raise OSError(code, os.strerror(code))

    return fail


def steps_of(state, arguments):
    """Whether each step of an undisturbed command is a `file` or a `database` step."""
    log = state.path.parent / "steps"
    assert _forked(state, arguments, None, None, log) == 0
    return log.read_text().split()


def run_with_fault(state, arguments, step, fault):
    """The exit code, KILLED, or CRASHED for an exception that no handler turned into a message."""
    return _forked(state, arguments, step, fault, None)


def _forked(state, arguments, step, fault, log):
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    code, steps = CRASHED, []

    def watch(frame, event, function):
        if event == "c_call" and (kind := _kind(frame, function)):
            steps.append(kind)
            if len(steps) - 1 == step:
                fault(kind)

    try:
        sys.setprofile(watch)
        result = CliRunner().invoke(holdover, [arguments[0], "--state-dir", str(state.path), *arguments[1:]])
        sys.setprofile(None)
        if result.exception and not isinstance(result.exception, SystemExit):
            traceback.print_exception(result.exception)
        else:
            code = result.exit_code
        if log:
            log.write_text(" ".join(steps))
    finally:
        os._exit(code)


def _kind(frame, function):
    name, caller = function.__name__, frame.f_globals.get("__name__", "")
    owner = getattr(function, "__self__", None)
    if name in DATABASE_STEPS and isinstance(owner, sqlite3.Connection):
        return "database"
    is_file_work = getattr(function, "__module__", None) in ("posix", "io", "_io") or type(owner).__module__ == "_io"
    if name in FILE_STEPS and is_file_work and caller.startswith(("watcher", "pathlib")):
        return "file"
    return None
