"""The daemon only watches, serves frozen handoffs and starts passes. Child processes do the work, recall too."""

import signal
import threading
import time

from watcher import invocation
from watcher.daemon import notify
from watcher.daemon.changes import Changes
from watcher.daemon.listener import Listener
from watcher.daemon.observer import Observer
from watcher.daemon.passes import Passes
from watcher.daemon.scheduler import Scheduler
from watcher.daemon.warm import WarmWorker
from watcher.sidecar import Sidecar

CHECK_SECONDS = 20.0
POLL_SECONDS = 5.0


def serve(sidecar: Sidecar, poll: bool) -> None:
    sidecar.config, sidecar.agents  # noqa: B018 - refuse to start on a broken config
    log = notify.logger()
    scheduler, stopping = Scheduler(), threading.Event()
    worker = WarmWorker(invocation.worker(sidecar.gateway.state_dir))
    listener, changes = Listener(sidecar.gateway, worker), Changes(sidecar.gateway.state_dir)
    observer, passes = Observer(scheduler.changed, poll), Passes(sidecar.gateway.state_dir, scheduler)
    _stop_on_signals(stopping, scheduler)
    listener.open()
    log.info("watching %s", sidecar.gateway.state_dir)
    notify.send("READY=1")
    try:
        while not stopping.is_set():
            notify.send("WATCHDOG=1")
            listener.reopen_if_replaced()
            worker.dismiss_if_idle(time.monotonic())
            # Watch first and look second, so that no change falls between the two.
            if observer.follow(changes.gateway()) or observer.is_polling:
                scheduler.look_now()
            if not passes.is_running and (why := scheduler.take(time.monotonic())):
                has_changed = changes.since_last_look()
                if has_changed or why == "timer":
                    passes.start()
            longest = POLL_SECONDS if observer.is_polling else CHECK_SECONDS
            scheduler.wait(longest, is_busy=passes.is_running)
    finally:
        notify.send("STOPPING=1")
        listener.close()
        worker.stop()
        passes.stop()
        observer.stop()
        log.info("stopped")


def _stop_on_signals(stopping: threading.Event, scheduler: Scheduler) -> None:
    def stop(number: int, frame: object) -> None:
        stopping.set()
        scheduler.wake()

    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN or number == signal.SIGTERM:
            signal.signal(number, stop)
