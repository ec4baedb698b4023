"""When to look: soon after a burst of events, and on a timer in case one was missed."""

import time
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Literal

QUIET_SECONDS = 0.15
LONGEST_BURST_SECONDS = 2.0
TIMER_SECONDS = 900.0


class Scheduler:
    """Times are monotonic seconds. Other threads and signal handlers may call `changed`, `due_in` and `wake`."""

    def __init__(self) -> None:
        self._timer = 0.0
        self._burst: tuple[float, float] | None = None  # its first and last event
        self._wakes: SimpleQueue[None] = SimpleQueue()

    def changed(self, now: float | None = None) -> None:
        now = time.monotonic() if now is None else now
        burst = self._burst
        self._burst = (burst[0] if burst else now, now)
        if burst is None:
            self.wake()

    def look_now(self) -> None:
        self._burst = (float("-inf"), float("-inf"))

    def due_in(self, seconds: float, now: float | None = None) -> None:
        self._timer = min(self._timer, (time.monotonic() if now is None else now) + seconds)

    def take(self, now: float) -> Literal["timer", "events", ""]:
        """Why it is time to look, if it is."""
        if now < self._next():
            return ""
        self._burst = None
        if now < self._timer:
            return "events"
        self._timer = now + TIMER_SECONDS
        return "timer"

    def wake(self) -> None:
        self._wakes.put(None)

    def wait(self, longest: float, is_busy: bool) -> None:
        seconds = longest if is_busy else min(longest, self._next() - time.monotonic())
        with suppress(Empty):
            self._wakes.get(timeout=max(seconds, 0))

    def _next(self) -> float:
        burst = self._burst
        return min(self._timer, burst[0] + LONGEST_BURST_SECONDS, burst[1] + QUIET_SECONDS) if burst else self._timer
