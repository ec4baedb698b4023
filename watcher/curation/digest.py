"""Have a model digest a batch piece by piece, asking only about what is not yet paid for."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from processors.digest.model.parts import into_parts, into_pieces, part_id
from processors.turns import Item, Turn
from watcher.curation.calls import Caller, Stop
from watcher.curation.context import Background
from watcher.errors import HoldoverError
from watcher.ledger import pieces
from watcher.ledger.pieces import Piece
from watcher.memory.batch import Batch, extract_owners
from watcher.memory.ownership import Ownership


class Curated(NamedTuple):
    items: list[Item]  # the model's, and extractive ones for the turns that it has not done
    pieces: list[Piece]
    undone: list[Turn]
    stop: Stop | None


class Curator(NamedTuple):
    ownership: Ownership
    caller: Caller

    def is_worth_a_call(self, said: Sequence[Turn]) -> bool:
        spoken = sum(turn.role != "tool" for turn in said)
        return self.caller.route.is_enabled and spoken >= max(1, self.ownership.settings.flush.min_turns)

    @property
    def can_share_calls(self) -> bool:
        """An agent's own notes do not say which episode they are about."""
        return self.caller.route.is_enabled and not self.caller.route.writes_own_notes

    def is_paid(self, batch: Batch, asked: Sequence[Turn]) -> bool:
        return not _unpaid(parts := into_parts(asked), self._paid(batch, parts))

    def is_partly_paid(self, batch: Batch) -> bool:
        return bool(self._paid(batch, into_parts(batch.owners)))

    def digest(self, batch: Batch, asked: Sequence[Turn], is_current: Callable[[], bool], may_dawdle: bool) -> Curated:
        """`asked` are those of the owner's turns that go to the model. Call it with no lock held."""
        parts, extracted = into_parts(asked), extract_owners(self.ownership, batch)
        try:
            stop = self._ask(batch, parts, extracted, is_current, may_dawdle)
        except HoldoverError as error:
            self.caller.fail(error)
            stop = Stop.FAILED
        paid = self._paid(batch, parts)
        undone = _unpaid(parts, paid)
        curated = {turn.id for turn in asked} - {part.id for part in undone}
        found = [item for piece in paid for item in piece.items] + [i for i in extracted if i.turn not in curated]
        stop = (stop or Stop.CHANGED) if undone else None
        return Curated(list({item.id: item for item in found}.values()), paid, undone, stop)

    def _ask(
        self, batch: Batch, parts: list[Turn], extracted: list[Item], is_current: Callable[[], bool], may_dawdle: bool
    ) -> Stop | None:
        caller, paid = self.caller, self._paid(batch, parts)
        if not (unpaid := _unpaid(parts, paid)):
            return None
        if caller.resting_until(batch.episode.id):
            return Stop.FAILED
        prompter, surroundings = caller.route.prompter, Background(self.ownership, batch)
        wanted = list(into_pieces(unpaid, prompter))
        for done, piece in enumerate(wanted):
            caller.report.progress(f"Curating {batch.episode.session_id}", done, len(wanted))
            if caller.is_impatient and not may_dawdle:
                return Stop.SLOW
            question = prompter.question(piece, surroundings.of(piece, [i for each in paid for i in each.items]))

            def is_still_due(piece: list[Turn] = piece) -> bool:
                return is_current() and _unpaid(piece, self._paid(batch, parts)) == piece

            if stop := caller.call(batch.episode, question, extracted, is_still_due):
                return stop
            paid = self._paid(batch, parts)
        return None

    def _paid(self, batch: Batch, parts: Sequence[Turn]) -> list[Piece]:
        """An answer about a turn that has since been withheld or cut is of no use."""
        ids = set(map(part_id, parts))
        kept = pieces.find(self.caller.ledger, episode=batch.episode.id)
        return [piece for piece in kept if piece.parts <= ids]


def _unpaid(parts: Sequence[Turn], paid: Sequence[Piece]) -> list[Turn]:
    covered = {part for piece in paid for part in piece.parts}
    return [part for part in parts if part_id(part) not in covered]
