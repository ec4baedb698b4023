"""The part that a gateway's own memory file, such as aish's, takes in a pass, an undo and a forget."""

from collections.abc import Sequence

from watcher.gateways.base import Agent
from watcher.ingest.erasures import Forget
from watcher.ledger.changes import Change
from watcher.report import Report
from watcher.sidecar import Sidecar


def after_flush(sidecar: Sidecar, agent: Agent, report: Report) -> None:
    if sidecar.gateway.own_memory():
        from watcher.notes.own_memory import adding, retracting

        retracting.finish_forgets(sidecar, report)
        adding.add_due(sidecar, agent, report)


def undo(sidecar: Sidecar, agent: Agent, change: Change, report: Report) -> None:
    from watcher.notes.own_memory import retracting

    retracting.undo(sidecar, change.detail["session"], report)


def erase(sidecar: Sidecar, forgets: Sequence[Forget], report: Report) -> None:
    if sidecar.gateway.own_memory():
        from watcher.notes.own_memory import retracting

        retracting.erase(sidecar, forgets, report)
