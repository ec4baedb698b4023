"""The part that aish's memory file takes in a pass, an undo and a forget. Beside other gateways it loads nothing."""

from collections.abc import Sequence

from watcher.gateways.base import Agent
from watcher.jobs.erasures import Forget
from watcher.jobs.report import Report
from watcher.ledger.changes import Change
from watcher.sidecar import Sidecar


def after_flush(sidecar: Sidecar, agent: Agent, report: Report) -> None:
    if sidecar.gateway.name == "aish":
        from watcher.jobs import aish_adding, aish_retracting

        aish_retracting.finish_forgets(sidecar, report)
        aish_adding.add_due(sidecar, agent, report)


def undo(sidecar: Sidecar, agent: Agent, change: Change, report: Report) -> None:
    from watcher.jobs import aish_retracting

    aish_retracting.undo(sidecar, change.detail["session"], report)


def erase(sidecar: Sidecar, forgets: Sequence[Forget], report: Report) -> None:
    if sidecar.gateway.name == "aish":
        from watcher.jobs import aish_retracting

        aish_retracting.erase(sidecar, forgets, report)
