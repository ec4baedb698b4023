"""Put merged files back. The blocks that stood for them are withdrawn like any others."""

from pathlib import Path

from watcher.errors import HoldoverError
from watcher.gateways.base import Agent
from watcher.ledger import Ledger, blocks, episodes, items, journal, turns
from watcher.ledger.blocks import Block
from watcher.ledger.changes import Change
from watcher.ledger.turns import Only
from watcher.merge.backups import Backups, copy_new, identify
from watcher.report import Report
from watcher.sidecar import Sidecar


def undo(sidecar: Sidecar, agent: Agent, change: Change, report: Report) -> None:
    ledger, backups = sidecar.ledger, Backups(sidecar)
    made = blocks.find(ledger, change=change.id)
    records = [backups.records[block.id] for block in made if block.id in backups.records]
    originals = {record["id"]: path for record in records if (path := backups.find(record["id"]))}
    for backup in originals.values():
        _require_room(agent.notes / backup.name, backup)
    if lost := sum(not (r["kept"] or r["undone"] or r["id"] in originals) for r in records):
        report.notices.append(f"Originals that were forgotten or removed from our backups cannot come back: {lost}.")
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
