"""What a model is shown beside the new turns: only what has reached the owner's notes, or could have."""

from collections.abc import Sequence

from processors.digest.model.prompt import Context
from processors.handoff import Occasion, Past
from processors.handoff.selection import select
from processors.items.lifecycle import current
from processors.memory import notes
from processors.turns import STANDING_KINDS, Item, Turn
from watcher import clock
from watcher.curation.related import related_items
from watcher.ledger import items
from watcher.memory import links
from watcher.memory.batch import CONTEXT_TURNS, Batch
from watcher.memory.ownership import Ownership
from watcher.memory.view import Memory
from watcher.notes import noting

_OPEN = ("todo", "remaining", "ask")


class Background:
    """Of one batch, or of several of one conversation that share a prompt, oldest first."""

    def __init__(self, ownership: Ownership, *batches: Batch) -> None:
        self._ownership, self._batches = ownership, batches
        self._memory = Memory(ownership.sidecar, ownership.agent)
        # The notes that these batches replace must not tell the model that all is said already.
        self._outdated = {name for batch in batches for name in (*batch.withheld, *(turn.id for turn in batch.turns))}
        self._earlier_items = self._memory.noted_before(batches[-1].episode, batches[-1].turns[0].at)
        self._hidden = {
            notes.bullet(item)
            for batch in batches
            for item in items.of_episodes(ownership.sidecar.ledger, [batch.episode.id])
            if item.turn in self._outdated or (not item.turn and batch.turns[0].at <= item.at <= batch.turns[-1].at)
        }

    def of(self, piece: Sequence[Turn], found: Sequence[Item]) -> Context:
        """`found` are the items of the batch's other pieces."""
        sidecar, agent = self._ownership.sidecar, self._ownership.agent
        lines = noting.lines_of_day(sidecar, agent, f"memory/{clock.day(piece[-1].at, agent.zone)}.md")
        lines = [line for line in lines if line.strip() not in self._hidden and not line.startswith(("<!--", "#"))]
        newer = [item for item in found if item.at <= piece[0].at]
        return Context(self._known(piece, newer), lines, self._earlier(piece[0]))

    def _earlier(self, first: Turn) -> list[Turn]:
        batch = self._batches[0]
        before = self._memory.noted_turns(batch.episode, batch.turns[0].at, CONTEXT_TURNS)
        place = next(place for place, turn in enumerate(batch.owners) if turn.id == first.id)
        said = [turn for turn in before if turn.id not in self._outdated] + batch.owners[:place]
        return [turn for turn in said if turn.role != "tool"][-CONTEXT_TURNS:]

    def _known(self, piece: Sequence[Turn], newer: Sequence[Item]) -> list[Item]:
        """What is open, then what the talk bears on, then the rest of the handoff."""
        at, zone, episodes = piece[0].at, self._ownership.agent.zone, list(self._earlier_items)
        stored = [i for own in self._earlier_items.values() for i in own if i.turn not in self._outdated] + list(newer)
        stored += self._memory.added_before(self._batches[-1].episode, piece[-1].at)
        work_since = min((episode.started_at for episode in episodes[-2:]), default=at)
        known = links.load(self._ownership.sidecar, self._ownership.agent, self._batches[0].episode.key)
        past, budget = Past(stored, (), (), work_since, at, "", known), self._ownership.settings.handoff.max_tokens
        handed_over = select(past, Occasion(at, zone, "unknown"), budget, with_work=True)
        holding = current(stored, at, zone, known)[::-1]
        still_open = [item for item in holding if item.kind in _OPEN]
        related = related_items(self._memory, episodes, [i for i in holding if i.kind in STANDING_KINDS], piece)
        return list({item.id: item for item in (*still_open, *related, *handed_over)}.values())
