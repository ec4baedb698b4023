"""Turn file events into wake-ups. Where the kernel cannot give events, the daemon polls."""

from collections.abc import Callable
from pathlib import Path

from watchdog import events, observers
from watchdog.observers.api import BaseObserver

from watcher.daemon import notify
from watcher.errors import HoldoverError
from watcher.gateways.gateway import Gateway

_WRITES: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent, events.FileDeletedEvent),
    *(events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent, events.EventsLostEvent),
]


class Observer(events.FileSystemEventHandler):
    def __init__(self, changed: Callable[[], None], poll: bool) -> None:
        self.is_polling = poll
        self._changed = changed
        self._gateway: Gateway | None = None
        self._observer: BaseObserver | None = None
        self._folders: set[tuple[Path, int]] = set()

    def follow(self, gateway: Gateway | None) -> bool:
        """Watch the gateway's folders as they now are. True if they are not the same as before."""
        if self.is_polling or gateway is None:
            return False
        self._gateway = gateway
        try:
            folders = {(folder, folder.stat().st_ino) for folder in gateway.watched()}
        except (HoldoverError, OSError):
            return False
        if folders == self._folders and self._is_alive():
            return False
        self._restart(folders)
        return True

    def stop(self) -> None:
        observer, self._observer = self._observer, None
        if observer:
            observer.stop()
            if observer.is_alive():
                observer.join()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        paths = [Path(str(path)) for path in (event.src_path, event.dest_path) if path]
        try:
            means_work = event.is_directory or isinstance(event, events.EventsLostEvent)
            means_work = means_work or any(map(self._gateway.wakes, paths) if self._gateway else ())
        except Exception:  # an exception here would end the observer
            means_work = True
        if means_work:
            self._changed()

    def _is_alive(self) -> bool:
        # The watch on a deleted folder ends, even if its successor has the same inode.
        emitters = self._observer.emitters if self._observer else ()
        return len(emitters) == len(self._folders) and all(emitter.is_alive() for emitter in emitters)

    def _restart(self, folders: set[tuple[Path, int]]) -> None:
        self.stop()
        self._folders, self._observer = folders, observers.Observer()
        try:
            self._observer.start()
            for folder, _ in folders:
                self._observer.schedule(self, str(folder), event_filter=_WRITES)
        except FileNotFoundError:
            self._changed()
        except OSError as error:
            notify.logger().warning("cannot watch for changes (%s); polling instead", error.strerror or error)
            self.stop()
            self.is_polling = True
