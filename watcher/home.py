"""Our folder, `<state>/holdover`, and the lock on file changes."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from watcher.errors import ConfigError, explain


class Home:
    def __init__(self, state_dir: Path) -> None:
        self.path = state_dir / "holdover"
        self.config = self.path / "config.toml"
        self.ledger = self.path / "ledger.sqlite"
        self.journal = self.path / "journal.jsonl"
        self.socket = self.path / "daemon.sock"
        self.daemon_lock = self.path / "daemon.lock"
        self.handoffs = self.path / "handoffs"
        self.deliveries = self.path / "deliveries"
        self.links = self.path / "links"
        self.last_call = self.path / "last-call.json"
        self.recalls = self.path / "recalls.jsonl"
        self.older_recalls = self.path / "recalls.1.jsonl"
        self._holds_lock = False

    def prepare(self) -> None:
        try:
            self._refuse_root_for_another_user()
            for folder in (self.path, self.handoffs, self.deliveries):
                folder.mkdir(mode=0o700, exist_ok=True)
            if self.path.stat().st_mode & 0o077:
                self.path.chmod(0o700)
        except OSError as error:
            raise explain(error, "create", self.path) from error

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Hold the one lock under which files change. Re-entrant."""
        if self._holds_lock:
            yield
            return
        with (self.path / "files.lock").open("a") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            self._holds_lock = True
            try:
                yield
            finally:
                self._holds_lock = False

    def daemon_is_running(self) -> bool:
        try:
            with self.daemon_lock.open() as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False

    def _refuse_root_for_another_user(self) -> None:
        owner = self.path.parent.stat().st_uid
        if os.geteuid() == 0 and owner != 0:
            raise ConfigError(
                f"{self.path.parent} belongs to user {owner}, who could not write the files that root would create",
                f"Run holdover as the gateway's user: sudo -u '#{owner}' holdover ...",
            )
