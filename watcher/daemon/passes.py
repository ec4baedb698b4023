"""Run one pass at a time in a child, so that its memory is given back and its crash is not ours."""

import subprocess
import threading
from pathlib import Path
from typing import Any

import orjson

from watcher import clock, invocation
from watcher.daemon import notify
from watcher.daemon.scheduler import Scheduler

FIRST_RETRY_SECONDS = 15


class Passes:
    def __init__(self, state_dir: Path, scheduler: Scheduler) -> None:
        self.is_running = False
        self._command = invocation.command("run", state_dir, "--json", "--from-watch")
        self._scheduler = scheduler
        self._child: subprocess.Popen[bytes] | None = None
        self._logged: list[str] = []
        self._retry_seconds = FIRST_RETRY_SECONDS

    def start(self) -> None:
        try:
            pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
            self._child = subprocess.Popen(self._command, stdin=subprocess.DEVNULL, **pipes)
        except OSError as error:
            self._conclude({"errors": [f"cannot start a pass: {error.strerror}"]})
            return
        self.is_running = True
        threading.Thread(target=self._await, args=(self._child,), daemon=True).start()

    def stop(self) -> None:
        """A pass may be cut short at any point."""
        child, self._child = self._child, None
        if child and child.poll() is None:
            child.terminate()
            child.wait()

    def _await(self, child: subprocess.Popen[bytes]) -> None:
        try:
            output, errors = child.communicate()
            if self._child is child:
                self._conclude(orjson.loads(output) if output.endswith(b"}\n") else _crash(child.returncode, errors))
        finally:
            self.is_running = False
            self._scheduler.wake()

    def _conclude(self, outcome: dict[str, Any]) -> None:
        log = notify.logger()
        if outcome.get("saved") or outcome.get("notes"):
            log.info("saved %d episodes, %d notes", outcome["saved"], sum(outcome["notes"].values()))
        notices, errors = outcome.get("notices", []), outcome["errors"]
        for message in (message for message in notices + errors if message not in self._logged):
            (log.error if message in errors else log.info)("%s", " ".join(message.splitlines()))
        self._logged = notices + errors
        if due_at := outcome.get("next_due_at_ms"):
            self._scheduler.due_in(max(1.0, (due_at - clock.now()) / 1000))
        if errors:
            self._scheduler.due_in(self._retry_seconds)
        self._retry_seconds = min(self._retry_seconds * 2, 3600) if errors else FIRST_RETRY_SECONDS


def _crash(exit_code: int, traceback: bytes) -> dict[str, Any]:
    # An exception's message might quote a conversation, so only its place is logged.
    frames = [line.strip() for line in traceback.decode(errors="replace").splitlines() if line.startswith('  File "')]
    place = f" at {frames[-1]}" if frames else ""
    return {"errors": [f"a pass ended with code {exit_code}{place}. Run `holdover run` to see why."]}
