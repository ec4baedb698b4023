"""Pin, unpin, complete or retire an item."""

from collections.abc import Sequence
from typing import NamedTuple

from processors.items.similarity import fingerprint
from watcher.errors import ConfigError
from watcher.gateways.base import Agent
from watcher.ledger import decisions
from watcher.ledger.decisions import Action
from watcher.memory import deciding
from watcher.notes import derived
from watcher.report import Report
from watcher.sidecar import Sidecar
from watcher.steering import listing
from watcher.steering.listing import ID_CHARS, Entry


class Outcome(NamedTuple):
    entry: Entry  # as it is afterwards
    change: int | None  # None: it was so already


def mark(sidecar: Sidecar, agents: Sequence[Agent], action: Action, name: str, by_agent: bool = False) -> Outcome:
    """`name` is the item's id, or the start of it. It holds from the next turn."""
    with sidecar.ledger.lock():
        known = [entry for agent in agents for entry in listing.entries(sidecar, agent)]
        return mark_entry(sidecar, listing.named(known, name), known, action, by_agent)


def mark_entry(sidecar: Sidecar, entry: Entry, known: Sequence[Entry], action: Action, by_agent: bool) -> Outcome:
    """For a caller that has listed the entries already, which takes seconds on a long history."""
    ledger, short = sidecar.ledger, entry.item.id[:ID_CHARS]
    if by_agent and action in ("pin", "unpin"):
        raise ConfigError(f"only the owner can {action} an item", f"They can run `holdover {action} ID`.")
    if not _would_change(entry, action):
        return Outcome(entry, None)
    if by_agent and entry.item.pinned:
        raise ConfigError(f"the owner pinned item {short}", f"Only they can end it: `holdover {action} {short}`.")
    about = [(each.episode_id, each.stored) for each in _with_forerunners(entry, known, action)]
    with ledger.lock():
        decision_id = deciding.decide(ledger, entry.agent, action, about, "agent" if by_agent else "owner")
        deciding.take_effect(ledger)
        derived.after_flush(sidecar, entry.agent, Report())  # the gateway sends MEMORY.md with every turn
    return Outcome(listing.as_decided(sidecar, entry), decisions.change_of(ledger.database, decision_id))


def _would_change(entry: Entry, action: Action) -> bool:
    item, short = entry.item, entry.item.id[:ID_CHARS]
    if action == "unpin":
        return item.pinned
    if entry.successor and item.state == "replaced":
        successor = entry.successor.id[:ID_CHARS]
        restore = "`holdover remember TEXT` makes the old words current again."
        raise ConfigError(f"item {short} was replaced by item {successor}", f"Use that id. {restore}")
    if action == "pin" and item.state in ("done", "dropped"):
        raise ConfigError(
            f"item {short} is {'done' if item.state == 'done' else 'retired'}, so a pin would not show it",
            "Undo that change (`holdover log` lists them), or add it again with `holdover remember TEXT`.",
        )
    return not item.pinned if action == "pin" else item.state != ("done" if action == "done" else "dropped")


def _with_forerunners(entry: Entry, known: Sequence[Entry], action: Action) -> list[Entry]:
    """A new ledger may keep only the first saying of a thing, and an item has the pin of the one that it replaced."""
    chain, words = {entry.item.id: entry}, fingerprint(entry.item.text)
    for earlier in reversed(known):
        if earlier.successor and earlier.successor.id in chain:
            is_repeat = fingerprint(earlier.item.text) == words
            if is_repeat or (action == "unpin" and earlier.item.pinned):
                chain[earlier.item.id] = earlier
    return list(chain.values())
