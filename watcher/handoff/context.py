"""The owner's current state, across their direct conversations."""

from processors.handoff import Occasion, Past
from processors.handoff.brief import brief
from processors.turns import Item
from watcher import clock
from watcher.gateways.base import Agent
from watcher.ledger import episodes, items, turns
from watcher.ledger.episodes import Episode
from watcher.memory.batch import BATCH_TURNS, extract_owners, gather
from watcher.memory.ownership import Ownership
from watcher.sidecar import Sidecar


def context(sidecar: Sidecar, agent: Agent, max_chars: int) -> str:
    ownership = Ownership(sidecar, agent)
    found: list[Item] = []
    last_start = 0
    for episode in episodes.select(sidecar.ledger, "agent = ? AND last_turn_at AND NOT group_sign", agent.id):
        is_direct = sidecar.audience(agent, episode.key).kind in ("direct", "unknown")
        if is_direct and not ownership.why_not_remembered(episode) and (own := _owners_items(ownership, episode)):
            found += own
            last_start = min(item.at for item in own)
    return brief(Past(found, (), (), last_start, 0, ""), Occasion(clock.now(), agent.zone, "unknown"), max_chars)


def _owners_items(ownership: Ownership, episode: Episode) -> list[Item]:
    ledger = ownership.sidecar.ledger
    found = items.of_episodes(ledger, [episode.id])
    if episode.state != "saved" or episode.why or ownership.is_listed(episode):
        others = {turn.id for turn in ownership.split(episode, list(turns.stream(ledger, episode.id)), ())[1]}
        found = [item for item in found if item.turn not in others]
    if episode.state == "pending" and (unsaved := turns.newest(ledger, episode.id, BATCH_TURNS, "state = 'new'")):
        batch = gather(ownership, episode, unsaved)
        found = [item for item in found if item.turn not in batch.withheld] + extract_owners(ownership, batch)
    return found
