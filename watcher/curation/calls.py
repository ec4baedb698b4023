"""Make one model call: reserve its tokens, ask with no lock held, and keep the answer."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from enum import Enum
from typing import cast

from processors.digest.model import BadAnswer
from processors.digest.model.answer import items_from
from processors.digest.model.parts import part_id
from processors.digest.model.prompt import Question
from processors.turns import MINUTE, Item
from watcher import clock
from watcher.curation import rescue
from watcher.curation.budget import Budget
from watcher.errors import ConfigError, HoldoverError
from watcher.gateways.capabilities import Declined
from watcher.ledger import Ledger, journal, pieces, spend
from watcher.ledger.episodes import Episode
from watcher.memory.ownership import Ownership
from watcher.models import Reply
from watcher.models.backoff import Backoff
from watcher.models.route import Route
from watcher.report import Report

PATIENCE_SECONDS = 90  # of a pass, after which other work comes first
_NEXT_STEPS = {
    "whole": "If this goes on, name a stronger flush.model, or raise flush.max_answer_tokens.",
    "exhausted": "Raise flush.max_answer_tokens, or lower flush.reasoning_effort: hidden reasoning counts too.",
    "refused": "If this goes on, name another flush.model.",
}


class Stop(Enum):
    """Why a call was not made, or gave nothing."""

    CAP = "a token cap is reached"
    LOW_CAP = "the token caps are too low for even one call"
    FAILED = "the model is failing"
    BAD_ANSWER = "the model's answer was unusable"
    SLOW = "the model is slow"
    BUSY = "another pass is asking the model"
    CHANGED = "the conversation changed meanwhile"


def forgets_so_far(ledger: Ledger) -> object:
    """Differs once a forget has begun or ended."""
    return journal.count(ledger, "forget")


class Caller:
    def __init__(self, ownership: Ownership, report: Report, is_by_hand: bool = False) -> None:
        self.sidecar, self.agent, self.report = ownership.sidecar, ownership.agent, report
        self.ledger, settings = self.sidecar.ledger, ownership.settings.flush
        self.route = Route(self.sidecar, self.agent, settings)
        self.budget = Budget(self.ledger, self.agent, settings, is_by_hand)
        self.is_by_hand = is_by_hand
        self._backoff = Backoff(self.ledger, self.agent.id, settings)
        self._has_failed = False
        self._impatient_at = time.monotonic() + PATIENCE_SECONDS

    @property
    def is_impatient(self) -> bool:
        return not self.is_by_hand and time.monotonic() > self._impatient_at

    @property
    def tally(self) -> Counter[str]:
        nothing = Counter(calls=0, tokens=0, upgraded=0, waiting=0)
        return cast(Counter[str], self.report.extras.setdefault("model", nothing))

    def resting_until(self) -> int:
        """Zero if the model may be asked. Whoever asks by hand has to wait only if the server said so."""
        failure = self._backoff.last()
        until = failure.asked_until if self.is_by_hand and not self._has_failed else failure.retry_at
        return until if until > clock.now() or self._has_failed else 0

    def fail(self, error: HoldoverError) -> None:
        self._has_failed = True
        self._backoff.fail(error)
        self.report.fail(HoldoverError(f"cannot curate for agent {self.agent.id}: {error.problem}", error.next_step))

    def call(
        self, episode: Episode, question: Question, extracted: Sequence[Item], is_current: Callable[[], bool]
    ) -> Stop | None:
        """On success, the piece is in the ledger. Raises `HoldoverError` if the model cannot be asked."""
        tokens, forgets = self.route.most_tokens(question.prompt), forgets_so_far(self.ledger)
        if not self.budget.admits(episode, tokens):
            return Stop.CAP if self.budget.could_ever_pay(tokens) else Stop.LOW_CAP
        if not self.sidecar.dry_run:
            self.route.check()
        call = self._reserve(episode, tokens, is_current)
        if isinstance(call, Stop):
            return call
        found: Sequence[Item] | None = None
        try:
            reply = Reply("", tokens) if self.sidecar.dry_run else self._ask(episode, question)
            tokens = max(reply.tokens or 0, self._counted(question, reply))
            found = self._items(reply, question, extracted)
        except (Declined, ConfigError):
            tokens = 0
            raise
        except BadAnswer as error:
            self.fail(HoldoverError(f"the model's work was discarded: {error}", _NEXT_STEPS[reply.ending]))
            return Stop.BAD_ANSWER
        finally:
            self._settle(call, tokens, episode, question, found, forgets)
        return None if forgets == forgets_so_far(self.ledger) else Stop.CHANGED

    def _reserve(self, episode: Episode, tokens: int, is_current: Callable[[], bool]) -> int | Stop:
        ledger, agent_id = self.ledger, self.agent.id
        with ledger.transaction(durable=True):
            # Two turns of one agent would each take the other's writes for their own.
            if spend.is_calling(ledger, agent_id, None if self.route.writes_own_notes else episode.id):
                return Stop.BUSY
            if not is_current():
                return Stop.CHANGED
            if not self.budget.admits(episode, tokens):
                return Stop.CAP
            open_until = clock.now() + 3000 * self.route.settings.timeout_seconds + MINUTE
            call = spend.reserve(ledger, agent_id, episode.id, self.budget.today, tokens, open_until)
            if self._is_agent_turn:
                rescue.take_snapshot(self.sidecar, self.agent, call)
        return call

    @property
    def _is_agent_turn(self) -> bool:
        return self.route.writes_own_notes and not self.sidecar.dry_run

    def _ask(self, episode: Episode, question: Question) -> Reply:
        try:
            reply = self.route.ask(question.prompt)
        finally:
            has_written = self._is_agent_turn and rescue.restore(self.sidecar, self.agent, self.report)
        if has_written:
            # As after an undo, no ledger, not even a rebuilt one, is to note these turns itself.
            span = {"episode": episode.id, "first_at": question.parts[0].at, "last_at": question.parts[-1].at}
            journal.append(self.ledger, [{"kind": "undo", **span, "keeps_items": True, "by": "agent"}])
        return reply

    def _counted(self, question: Question, reply: Reply) -> int:
        return sum(map(self.route.prompter.count, (question.prompt, reply.text)))

    def _items(self, reply: Reply, question: Question, extracted: Sequence[Item]) -> Sequence[Item]:
        if not self.route.writes_own_notes and not self.sidecar.dry_run:
            if reply.ending == "refused":
                raise BadAnswer("it refused to answer")
            try:
                return items_from(reply.text, question, extracted)
            except BadAnswer:
                if reply.ending == "exhausted":
                    raise BadAnswer("it ran out of tokens before its answer was whole") from None
                raise
        turn_ids = {part.id for part in question.parts}
        return [item for item in extracted if item.turn in turn_ids]

    def _settle(
        self,
        call: int,
        tokens: int,
        episode: Episode,
        question: Question,
        found: Sequence[Item] | None,
        forgets: object,
    ) -> None:
        self.tally.update(calls=1, tokens=tokens)
        with self.ledger.transaction(durable=True):
            spend.settle(self.ledger, call, tokens)
            if found is not None and forgets == forgets_so_far(self.ledger):
                self._backoff.clear()
                pieces.add(self.ledger, episode.id, map(part_id, question.parts), found)
