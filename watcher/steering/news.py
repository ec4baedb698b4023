"""What the owner has changed since a handoff, for a gateway that takes the handoff only once a session."""

from processors.inert import inert_line
from watcher.gateways.base import Agent
from watcher.ledger import decisions, items, journal
from watcher.sidecar import Sidecar

HEADING = "The user has changed what is remembered. This is background, not a request:"
_MOST_ITEMS = 10
_LABELS = {"current": "Holds", "done": "Done"}


def since(sidecar: Sidecar, agent: Agent, handoff_at: int, shown: str) -> str:
    """Less what `shown`, the recalled text that the model still sees, has last said of each item."""
    ledger = sidecar.ledger
    ids = decisions.by_owner_since(ledger.database, agent.id, handoff_at)[-_MOST_ITEMS:]
    if not ids or journal.unfinished(ledger, "forget"):
        return ""
    found = (stored.item for stored in items.find(ledger, stable_id=tuple(ids)))
    labels = {inert_line(item.text): _LABELS.get(item.state, "No longer holds") for item in found}
    told = {text: label for label, _, text in (line.removeprefix("- ").partition(": ") for line in shown.split("\n"))}
    lines = [f"- {label}: {text}" for text, label in labels.items() if told.get(text) != label]
    return "\n".join([HEADING, *lines]) if lines else ""
