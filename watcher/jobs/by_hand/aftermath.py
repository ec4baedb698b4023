"""Forgotten talk may have completed or withdrawn an item, or stood in the notes for a later repeat."""

from collections.abc import Iterator
from contextlib import contextmanager

from watcher import clock
from watcher.gateways.base import Agent
from watcher.ledger import episodes, items, journal
from watcher.ledger.items import Stored
from watcher.memory import deciding
from watcher.memory.batch import Batch
from watcher.memory.view import Memory
from watcher.notes import derived, noting, reconcile
from watcher.report import Report
from watcher.sidecar import Sidecar
from watcher.steering import listing


@contextmanager
def keeping_the_rest(sidecar: Sidecar, report: Report) -> Iterator[None]:
    """Forget inside it, under the ledger's lock."""
    before = [(agent, listing.entries(sidecar, agent), Memory(sidecar, agent).noted()) for agent in sidecar.agents]
    yield
    for agent, known, noted in before:
        if _keep_ended(sidecar, agent, known) + _note_repeats(sidecar, agent, noted, report):
            deciding.take_effect(sidecar.ledger)
            reconcile.reconcile(sidecar, agent, report)
            derived.after_flush(sidecar, agent, report)


def _keep_ended(sidecar: Sidecar, agent: Agent, known: list[listing.Entry]) -> int:
    ended = {entry.item.id: entry for entry in known if entry.successor and entry.item.state != "replaced"}
    now = listing.entries(sidecar, agent) if ended else []
    back = [ended[entry.item.id] for entry in now if entry.item.state == "current" and entry.item.id in ended]
    stored = {entry.item.id: entry.stored for entry in now}
    for old in back:
        about = [(old.episode_id, stored[old.item.id])]
        deciding.decide(sidecar.ledger, agent, "done" if old.item.state == "done" else "retire", about, "owner")
    return len(back)


def _note_repeats(sidecar: Sidecar, agent: Agent, noted: list[Stored], report: Report) -> int:
    ledger, left = sidecar.ledger, Memory(sidecar, agent).noted()
    shown = [{items.key(each.item.text) for each in found if each.block} for found in (noted, left)]
    lost, count = shown[0] - shown[1], 0
    ended = {items.key(each.item.text) for each in noted if each.item.state != "current"}
    undone = {record["episode"] for record in journal.records(ledger, "undo")}
    with ledger.transaction(durable=True):
        for repeat in left if lost else ():
            key, episode = items.key(repeat.item.text), episodes.get(ledger, repeat.episode)
            if key in lost and key not in ended and episode and episode.id not in undone:
                item, batch = items.undecided(ledger, repeat), Batch(episode, [], [], [], [], set())
                items.delete(ledger, [repeat])
                noting.plan_day(sidecar, agent, batch, clock.day(item.at, agent.zone), [item], report)
                lost, count = lost - {key}, count + 1
    return count
