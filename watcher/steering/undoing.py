"""Take back a decision or an addition."""

from watcher.gateways.base import Agent
from watcher.ledger import items
from watcher.ledger.changes import Change
from watcher.memory import deciding
from watcher.notes import derived
from watcher.report import Report
from watcher.sidecar import Sidecar


def undo(sidecar: Sidecar, agent: Agent, change: Change, report: Report) -> None:
    """Of a decision, or of an addition. The addition's block is then taken out as any other is."""
    ledger = sidecar.ledger
    with ledger.transaction(durable=True):
        if decision_id := change.detail.get("decision"):
            deciding.take_back(ledger, decision_id)
        items.delete(ledger, items.of_change(ledger, change.id))
    deciding.take_effect(ledger)
    derived.after_flush(sidecar, agent, report)
