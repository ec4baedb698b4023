"""Judge the items of an earlier release by today's digest. Their words, their ids and their bullets stay."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from processors import digest
from processors.items.similarity import topic
from processors.turns import ASIDE, STANDING_KINDS, UNSCORED, Item, Turn
from watcher.gateways.base import Agent
from watcher.ledger import Ledger, episodes, items, spend, turns
from watcher.sidecar import Sidecar


def rescore(sidecar: Sidecar, agent: Agent) -> None:
    ledger = sidecar.ledger
    for episode in episodes.find(ledger, agent=agent.id):
        stored = [each for each in items.find(ledger, episode=episode.id) if each.item.revises == UNSCORED]
        if stored and not spend.was_curated(ledger, episode.id):
            said = list(turns.stream(ledger, episode.id, turns.Only.DIGESTED))
            found = digest.extract(said, (), agent.zone)
            with ledger.transaction():
                _rescore_episode(ledger, stored, said, found)


def _rescore_episode(ledger: Ledger, stored: list[items.Stored], said: Sequence[Turn], found: Sequence[Item]) -> None:
    by_turn: dict[str, list[Item]] = defaultdict(list)
    for item in found:
        by_turn[item.turn].append(item)
    joined: dict[str, list[Item]] = {}  # the last piece of a message has the items of all its pieces
    for turn, earlier in pairwise(turn for turn in reversed(said) if turn.role == "user"):
        joined[earlier.id] = by_turn[turn.id] or joined.get(turn.id, [])
    spoken = topic("corrects " + " ".join(turn.text for turn in said))
    for entry in stored:
        old = entry.item
        words = topic(old.text)
        if not old.turn or not words <= spoken:  # other words come from someone's edit
            continue
        like = [item for item in by_turn[old.turn] if words & topic(item.text) or item.text == old.text]
        like = like or [item for item in joined.get(old.turn, ()) if words and words <= topic(item.said)]
        if old.kind not in STANDING_KINDS:  # it took "remind me to …" for a request
            like = [item for item in like if item.kind == "todo" and old.kind in ("task", "ask")]
            if not like:
                continue
        if new := max(like, key=lambda item: len(words & topic(item.text)), default=None):
            judged = {name: getattr(new, name) for name in ("kind", "weight", "state", "due", "until", "revises")}
        else:
            judged = {"weight": ASIDE, "revises": 0}
        items.update(ledger, [entry], **judged, journaled=0)
