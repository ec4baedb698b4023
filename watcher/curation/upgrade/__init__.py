"""Replace extractive notes that stood in for a model's. Every pass imports this, so the work is imported late."""

from watcher.gateways.base import Agent
from watcher.ledger import drafts
from watcher.ledger.changes import Change
from watcher.report import Report
from watcher.sidecar import Sidecar


def after_flush(sidecar: Sidecar, agent: Agent, report: Report) -> None:
    if drafts.is_any_work_left(sidecar.ledger):
        from watcher.curation.upgrade.asking import upgrade_drafts

        upgrade_drafts(sidecar, agent, report)


def undo(sidecar: Sidecar, agent: Agent, change: Change, report: Report) -> None:
    from watcher.curation.upgrade.rewriting import back_to_extractive

    back_to_extractive(sidecar, agent, change, report)
