"""The originals of merged files, each at `backups/<block id>/<its name>`, and the journal's record of them."""

import os
import shutil
import stat
from collections.abc import Sequence
from pathlib import Path

from processors.memory import slugs
from processors.needle import Needle
from processors.turns import short_hash
from watcher import files
from watcher.encoding import decode
from watcher.gateways.base import Agent
from watcher.ingest.erasures import Forget
from watcher.ledger import journal
from watcher.sidecar import Sidecar


def identify(agent: Agent, name: str, data: bytes) -> str:
    """Also the id of the file's block, so that a merge that was cut short is recognised."""
    return short_hash("merge", agent.id, name, data)[:12]


def copy_new(original: Path, data: bytes, target: Path) -> None:
    """With the original's mode and times. A target that holds these bytes already is fine."""
    status = original.stat()
    target.parent.mkdir(mode=0o700, exist_ok=True)
    if not (target.is_file() and target.read_bytes() == data):
        files.publish_new(target, [data], stat.S_IMODE(status.st_mode))
        os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))
    files.draft_of(target).unlink(missing_ok=True)


class Backups:
    def __init__(self, sidecar: Sidecar) -> None:
        self._folder = sidecar.home.path / "backups"
        # The newest record of a file counts. None holds its name, which may be made of words from the talk.
        self.records = {record["id"]: record for record in journal.records(sidecar.ledger, "merge")}

    def store(self, block_id: str, original: Path, data: bytes) -> None:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        self.remove(block_id)
        copy_new(original, data, self._folder / block_id / original.name)
        files.sync_folder(self._folder)

    def find(self, block_id: str) -> Path | None:
        return next((self._folder / block_id).glob("[0-9]*.md"), None)

    def remove(self, block_id: str) -> None:
        if (self._folder / block_id).exists():
            shutil.rmtree(self._folder / block_id)

    def erase(self, forgets: Sequence[Forget]) -> None:
        for block_id, record in self.records.items():
            if not self.find(block_id) or any(_covers(forget.record, record) for forget in forgets):
                self.remove(block_id)
            for needle in (forget.needle for forget in forgets if forget.needle):
                if backup := self.find(block_id):
                    self._cut(backup, needle)

    def _cut(self, backup: Path, needle: Needle) -> None:
        for unfinished in backup.parent.glob(".*.tmp"):
            unfinished.unlink()
        if slugs.holds(needle, text := decode(backup.read_bytes())):
            if not (kept := slugs.without_needle(needle, text)):
                self.remove(backup.parent.name)
                return
            files.publish(backup, kept.encode())
        if needle.is_in(backup.stem[11:]) or needle.is_in(backup.stem[11:].replace("-", " ")):
            backup.rename(backup.with_name(f"{backup.name[:11]}{backup.parent.name}.md"))


def _covers(forget: journal.Record, merge: journal.Record) -> bool:
    """A file may hold messages from before its episode's reset, so any forget within its session takes it."""
    return (forget.get("agent"), forget.get("session")) == (merge["agent"], merge["session"])
