"""The originals of merged files, each at `backups/<block id>/<its name>`: their records, and putting them back."""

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
from watcher.errors import HoldoverError
from watcher.gateways.base import Agent
from watcher.ingest.erasures import Forget
from watcher.ledger import Ledger, blocks, episodes, items, journal, turns
from watcher.ledger.blocks import Block
from watcher.ledger.changes import Change
from watcher.ledger.turns import Only
from watcher.report import Report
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


def undo(sidecar: Sidecar, agent: Agent, change: Change, report: Report) -> None:
    """The blocks that stood for the files are withdrawn like any others."""
    ledger, backups = sidecar.ledger, Backups(sidecar)
    made = blocks.find(ledger, change=change.id)
    records = [backups.records[block.id] for block in made if block.id in backups.records]
    originals = {record["id"]: path for record in records if (path := backups.find(record["id"]))}
    for backup in originals.values():
        _require_room(agent.notes / backup.name, backup)
    lost = {r["id"] for r in records if not (r["kept"] or r["undone"] or r["id"] in originals)}
    if last := next((block for block in made if block.id in lost and block.wanted and block.state != "gone"), None):
        raise HoldoverError(
            f"a merged file is no longer in our backups, so {agent.workspace / last.name} may hold its last copy",
            "Nothing was undone. Bring the folder `backups` back, or take the block out by hand.",
        )
    if lost:
        report.notices.append(f"Originals that were forgotten or removed cannot come back: {len(lost)}.")
    # A forget may have cut an original, which gives it another id.
    renamed = [
        backups.records[i] | {"id": identify(agent, path.name, path.read_bytes())} for i, path in originals.items()
    ]
    journal.append(ledger, list({r["id"]: r | {"undone": True} for r in [*records, *renamed]}.values()))
    if not sidecar.dry_run:
        for block_id, backup in originals.items():
            copy_new(backup, backup.read_bytes(), agent.notes / backup.name)
            backups.remove(block_id)
    with ledger.transaction(durable=True):
        for block in made:
            if block.id not in backups.records and block.wanted:
                _unflush(ledger, block)


def _require_room(target: Path, backup: Path) -> None:
    if (target.exists() or target.is_symlink()) and not (
        target.is_file() and target.read_bytes() == backup.read_bytes()
    ):
        raise HoldoverError(
            f"cannot put {target} back: another file has that name now", "Rename that file, then undo again."
        )


def _unflush(ledger: Ledger, block: Block) -> None:
    """Notes that the merge wrote ahead of time go with it, and a pass writes them when they are due."""
    made = [stored for stored in items.find(ledger, episode=block.episode) if stored.block in (None, block.id)]
    items.delete(ledger, (stored for stored in made if block.first_at <= stored.item.at <= block.last_at))
    turns.renew(ledger, block.episode, Only.SAVED, block.first_at, block.last_at)
    episodes.update(ledger, block.episode, state="pending")
    blocks.revise(ledger, block, "")
