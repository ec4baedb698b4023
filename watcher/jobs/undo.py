"""Reverse one of our changes, keeping what others wrote since."""

from importlib import import_module

from watcher.errors import ConfigError
from watcher.jobs import audit, reconcile
from watcher.jobs.report import Report
from watcher.ledger import blocks, changes
from watcher.ledger.changes import Change
from watcher.sidecar import Sidecar

# Changes that are more than blocks. Each module has `undo(sidecar, agent, change, report)`, safe to repeat.
UNDONE_BY = {
    "merge": "watcher.jobs.merge",
    "inject": "watcher.jobs.inject",
    "repair": "watcher.jobs.repair",
    "cleanup": "watcher.jobs.cleanup",
    "restore": "watcher.jobs.restore",
    "export": "watcher.jobs.export",
    "upgrade": "watcher.jobs.upgrade",
    "aish": "watcher.jobs.aish",
}


def find(sidecar: Sidecar, change_id: int | None) -> Change:
    where = "NOT undone AND ?1 IS NULL OR id = ?1"
    if found := changes.select(sidecar.ledger, where, change_id, limit=1):
        return found[0]
    problem = "there is nothing to undo" if change_id is None else f"there is no change {change_id}"
    raise ConfigError(problem, "`holdover log` lists the changes.")


def undo(sidecar: Sidecar, change: Change, report: Report) -> None:
    ledger, agent = sidecar.ledger, sidecar.agent(change.agent)
    with ledger.lock():
        audit.audit(sidecar, agent, report)
        if change.kind in UNDONE_BY:
            import_module(UNDONE_BY[change.kind]).undo(sidecar, agent, change, report)
        _withdraw_blocks(sidecar, change)
        reconcile.reconcile(sidecar, agent, report)


def _withdraw_blocks(sidecar: Sidecar, change: Change) -> None:
    ledger = sidecar.ledger
    with ledger.transaction(durable=True):
        for block in blocks.select(ledger, "change = ? AND wanted != ''", change.id):
            audit.remember_withdrawal(ledger, block, keeps_items=True)
            blocks.revise(ledger, block, "")
        changes.mark_undone(ledger, change)
