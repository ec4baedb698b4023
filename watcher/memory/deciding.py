"""Record a decision about items, or take it back. The journal comes first, so that a lost ledger learns it again."""

import secrets
from collections.abc import Sequence

from processors.turns import Item
from watcher import clock, frozen
from watcher.gateways.base import Agent
from watcher.ledger import Ledger, identities, items, journal
from watcher.ledger.decisions import Action, Decider


def decide(
    ledger: Ledger, agent: Agent, action: Action, about: Sequence[tuple[str, Item]], by: Decider, logged: bool = True
) -> str:
    """`about` pairs each item, as the view gave it, with its episode's id. Returns the decision's id.

    Without `logged`, the decision gets no change of its own: it is part of another, whose undo calls `take_back`.
    """
    unknown = [(episode, item) for episode, item in about if not identities.has(ledger.database, episode, item.id)]
    decision_id = secrets.token_hex(8)
    decision = {"kind": "decide", "id": decision_id, "agent": agent.id, "at": clock.now(), "action": action, "by": by}
    decision |= {"items": [item.id for _, item in about], "logged": logged}
    journal.append(ledger, [*(items.identity_record(episode, [item]) for episode, item in unknown), decision])
    return decision_id


def take_back(ledger: Ledger, decision_id: str) -> None:
    journal.append(ledger, [{"kind": "undecide", "id": decision_id}])


def take_effect(ledger: Ledger) -> None:
    """Have each handoff built again for its next turn. Call it once the transaction is over."""
    if not ledger.scratch:
        frozen.thaw(ledger.home)
