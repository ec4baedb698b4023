"""What a model is shown beside the new turns: only what has reached the owner's notes, or could have."""

from collections.abc import Sequence

from processors.digest.model.prompt import Context
from processors.handoff import Occasion, Past
from processors.handoff.selection import select
from processors.memory import notes
from processors.turns import Item, Turn
from watcher import clock
from watcher.ledger import items
from watcher.memory.batch import CONTEXT_TURNS, Batch
from watcher.memory.ownership import Ownership
from watcher.memory.view import Memory
from watcher.notes import noting


class Background:
    def __init__(self, ownership: Ownership, batch: Batch) -> None:
        self._ownership, self._batch, self._ledger = ownership, batch, ownership.sidecar.ledger
        self._memory = Memory(ownership.sidecar, ownership.agent)
        # The notes that this batch replaces must not tell the model that all is said already.
        self._outdated = batch.withheld | {turn.id for turn in batch.turns}
        self._known = self._handoff_items()
        first_at, last_at = batch.turns[0].at, batch.turns[-1].at
        self._hidden = {
            notes.bullet(item)
            for item in items.of_episodes(self._ledger, [batch.episode.id])
            if item.turn in self._outdated or (not item.turn and first_at <= item.at <= last_at)
        }

    def of(self, piece: Sequence[Turn], found: Sequence[Item]) -> Context:
        """`found` are the items of the batch's other pieces."""
        sidecar, agent = self._ownership.sidecar, self._ownership.agent
        lines = noting.lines_of_day(sidecar, agent, f"memory/{clock.day(piece[0].at, agent.zone)}.md")
        lines = [line for line in lines if line.strip() not in self._hidden and not line.startswith(("<!--", "#"))]
        newer = sorted((item for item in found if item.at <= piece[0].at), key=lambda item: -item.at)
        return Context([*newer[:20], *self._known, *newer[20:]], lines, self._earlier(piece[0]))

    def _earlier(self, first: Turn) -> list[Turn]:
        episode, owners = self._batch.episode, self._batch.owners
        before = self._memory.noted_turns(episode, self._batch.turns[0].at, CONTEXT_TURNS)
        place = next(place for place, turn in enumerate(owners) if turn.id == first.id)
        said = [turn for turn in before if turn.id not in self._outdated] + owners[:place]
        return [turn for turn in said if turn.role != "tool"][-CONTEXT_TURNS:]

    def _handoff_items(self) -> list[Item]:
        episode, at = self._batch.episode, self._batch.turns[0].at
        related = self._memory.noted_before(episode, at)
        stored = (item for found in related.values() for item in found)
        work_since = min((other.started_at for other in list(related)[-2:]), default=at)
        past = Past([item for item in stored if item.turn not in self._outdated], (), (), work_since, at, "")
        occasion = Occasion(at, self._ownership.agent.zone, "unknown")
        return select(past, occasion, self._ownership.settings.handoff.max_tokens, with_work=True)
