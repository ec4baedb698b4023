"""The child that answers requests for earlier talk. It starts on demand and leaves when idle."""

import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import suppress

IDLE_SECONDS = 900.0
ANSWER_SECONDS = 12.0  # past a turn's patience, so that the next turn finds it warm


class WarmWorker:
    def __init__(self, command: Sequence[str]) -> None:
        self._command = command
        self._child: subprocess.Popen[bytes] | None = None
        self._turn = threading.Lock()
        self._used_at = 0.0

    def answer(self, line: bytes) -> bytes:
        """Empty if the worker died or hung. The next request gets a new one."""
        if not self._turn.acquire(timeout=ANSWER_SECONDS):
            return b""
        try:
            with suppress(OSError):
                if (reply := self._exchange(line)).endswith(b"\n"):
                    return reply
            self._dismiss()
            return b""
        finally:
            self._used_at = time.monotonic()
            self._turn.release()

    def dismiss_if_idle(self, now: float) -> None:
        if self._turn.acquire(blocking=False):
            if now - self._used_at >= IDLE_SECONDS:
                self._dismiss()
            self._turn.release()

    def stop(self) -> None:
        if child := self._child:
            child.kill()  # which also ends a request that is under way
        with self._turn:
            self._dismiss()

    def _exchange(self, line: bytes) -> bytes:
        if self._child is None or self._child.poll() is not None:
            self._dismiss()
            # A traceback might quote a conversation, so it goes to no log.
            pipe = subprocess.PIPE
            self._child = subprocess.Popen(self._command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        child = self._child
        assert child.stdin and child.stdout
        limit = threading.Timer(ANSWER_SECONDS, child.kill)
        limit.start()
        try:
            child.stdin.write(line)
            child.stdin.flush()
            return child.stdout.readline()
        finally:
            limit.cancel()

    def _dismiss(self) -> None:
        child, self._child = self._child, None
        if child:
            child.kill()
            with suppress(OSError):
                child.communicate()
