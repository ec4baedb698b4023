"""Let other cores work ahead on a large backlog. It is only a shortcut: with no answer, the caller does the work."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from typing import Any, Generic, NamedTuple, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

WORKERS = 2
WINDOW = 4
GROUP_SIZE, LEAST_SIZE = 1000, 4  # in turns or records; a hook may have to wait for a group's commit
PATIENCE_SECONDS = 30  # a worker that was killed never answers


class Task(NamedTuple, Generic[Job, Result]):
    job: Job
    call: Callable[[], Result] | None  # it must pickle
    share: float  # of a bunch; most calls take less time than sending one does


def prefetch(tasks: Iterable[Task[Job, Result]]) -> Iterator[tuple[Job, Result | None]]:
    """Each job in order, with the result of its call, if it has one and that succeeded."""
    with ExitStack() as stack:
        pool = _start(stack)
        waiting: deque[tuple[list[Task[Job, Result]], Any]] = deque()
        for bunch in _bunches(tasks):
            waiting.append((bunch, pool and pool.apply_async(_call_each, [[task.call for task in bunch]])))
            if len(waiting) > (WINDOW if pool else 0):
                yield from _collect(*waiting.popleft())
        while waiting:
            yield from _collect(*waiting.popleft())


def _bunches(tasks: Iterable[Task[Job, Result]]) -> Iterator[list[Task[Job, Result]]]:
    bunch, total = list[Task[Job, Result]](), 0.0
    for task in tasks:
        bunch.append(task)
        if (total := total + task.share) >= 1:
            yield bunch
            bunch, total = [], 0
    yield bunch


def _collect(bunch: list[Task[Job, Result]], promise: Any) -> Iterator[tuple[Job, Result | None]]:
    results: list[Result | None] = [None] * len(bunch)
    with suppress(Exception):
        results = promise.get(PATIENCE_SECONDS) if promise else _call_each(task.call for task in bunch)
    return zip((task.job for task in bunch), results, strict=True)


def _call_each(calls: Iterable[Callable[[], Result] | None]) -> list[Result | None]:
    results: list[Result | None] = []
    for call in calls:
        results.append(None)
        with suppress(Exception):  # the caller does it again, and that reports it
            results[-1] = call() if call else None
    return results


def in_groups(
    done: Iterable[tuple[Job, Result | None]], records_of: Callable[[Result], Iterable[object]]
) -> Iterator[list[tuple[Job, Result | None]]]:
    """Runs of small results, so that each run costs one commit. A job with no result stands alone."""
    group: list[tuple[Job, Result | None]] = []
    total = 0
    for job, result in done:
        weight = GROUP_SIZE if result is None else max(sum(map(_size, records_of(result))), LEAST_SIZE)
        if group and total + weight > GROUP_SIZE:
            yield group
            group, total = [], 0
        group.append((job, result))
        total += weight
    if group:
        yield group


def _size(record: object) -> int:
    """A long message counts as several, so that a group stays small in memory too."""
    return 1 + len(getattr(record, "text", "")) // 2000


def _start(stack: ExitStack) -> Any:
    import multiprocessing

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 1
    with suppress(OSError, ImportError):  # a sandbox may have no semaphores
        if cores > 1 and not multiprocessing.current_process().daemon:  # another pool's worker may start none
            quiet = (signal.SIGINT, signal.SIG_IGN)
            return stack.enter_context(multiprocessing.get_context("fork").Pool(WORKERS, signal.signal, quiet))
    return None
