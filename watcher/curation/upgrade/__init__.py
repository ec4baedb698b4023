"""Replace extractive notes that stood in for a model's. Every pass imports this, so the work is imported late."""

from watcher.gateways.base import Agent
from watcher.ledger.changes import Change
from watcher.report import Report
from watcher.sidecar import Sidecar

_ANY_WORK = "SELECT 1 FROM drafts UNION ALL SELECT 1 FROM pieces UNION ALL SELECT 1 FROM snapshots LIMIT 1"


def after_flush(sidecar: Sidecar, agent: Agent, report: Report) -> None:
    if sidecar.ledger.value(_ANY_WORK):
        from watcher.curation.upgrade.asking import upgrade_drafts

        upgrade_drafts(sidecar, agent, report)


def undo(sidecar: Sidecar, agent: Agent, change: Change, report: Report) -> None:
    from watcher.curation.upgrade.rewriting import back_to_extractive

    back_to_extractive(sidecar, agent, change, report)
