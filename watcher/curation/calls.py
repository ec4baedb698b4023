"""Make one model call: reserve its tokens, ask with no lock held, and keep the answer."""

import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from functools import partial
from typing import cast

from processors.digest.model import BadAnswer
from processors.digest.model.agents_notes import with_agents_lines
from processors.digest.model.answer import verdict_on
from processors.digest.model.parsing import entries_of
from processors.digest.model.parts import part_id
from processors.digest.model.prompt import Question
from processors.turns import MINUTE, Item
from watcher import clock
from watcher.curation import rescue
from watcher.curation.budget import Budget, Job, is_backfill
from watcher.errors import ConfigError, HoldoverError
from watcher.gateways.capabilities import Declined
from watcher.ledger import Ledger, journal, pieces, spend
from watcher.ledger.episodes import Episode
from watcher.memory.ownership import Ownership
from watcher.models import Reply, refusals
from watcher.models.backoff import Backoff
from watcher.models.route import Route
from watcher.report import Report

PATIENCE_SECONDS = 90  # of a pass, after which other work comes first
_NOTHING = '{"items": []}'  # what a dry run supposes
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

    def resting_until(self, job_id: str) -> int:
        """Zero if the model may be asked. Whoever asks by hand has to wait only if the server said so."""
        failure = self._backoff.last()
        if not failure.concerns(job_id):
            return 0
        until = failure.asked_until if self.is_by_hand and not self._has_failed else failure.retry_at
        return until if until > clock.now() or self._has_failed else 0

    def fail(self, error: HoldoverError, stumbled_over: str = "") -> None:
        self._has_failed = True
        self._backoff.fail(error, stumbled_over)
        self.report.fail(HoldoverError(f"cannot curate for agent {self.agent.id}: {error.problem}", error.next_step))

    def count_refusals(self, reasons: Sequence[str]) -> None:
        refusals.add(self.ledger, self.agent, reasons)

    def call(
        self,
        episode: Episode,
        question: Question,
        extracted: Sequence[Item],
        is_current: Callable[[], bool],
        homes: Mapping[str, str] | None = None,
    ) -> Stop | None:
        """On success, the pieces are in the ledger. `homes` gives each turn's episode, if they are of several."""
        homes = homes or {part.id: episode.id for part in question.parts}
        extracted = [item for item in extracted if item.turn in homes]

        def ask() -> Reply:
            return self._take_turn(episode, question) if self._is_agent_turn else self.route.ask(question.prompt)

        def read(reply: Reply) -> Callable[[], None]:
            if self.sidecar.dry_run:
                return partial(keep, extracted)
            if self.route.writes_own_notes:
                return partial(keep, with_agents_lines(reply.text.splitlines(), question, extracted))
            verdict = verdict_on(reply.text, question, extracted)
            self.count_refusals(verdict.refusals)
            return partial(keep, verdict.items)

        def keep(found: Sequence[Item]) -> None:
            for home in set(homes.values()):
                parts = (part_id(part) for part in question.parts if homes[part.id] == home)
                pieces.add(self.ledger, home, parts, [item for item in found if homes[item.turn] == home])

        return self.pay(Job(episode.id, is_backfill(episode)), question.prompt, is_current, ask, read)

    def pay(
        self,
        job: Job,
        prompt: str,
        is_current: Callable[[], bool],
        ask: Callable[[], Reply],
        read: Callable[[Reply], Callable[[], None]],
    ) -> Stop | None:
        """`read` returns what stores the answer, or raises `BadAnswer`. Raises `HoldoverError` if `ask` fails."""
        tokens, forgets = self.route.most_tokens(prompt), forgets_so_far(self.ledger)
        if not self.budget.admits(job, tokens):
            return Stop.CAP if self.budget.could_ever_pay(tokens) else Stop.LOW_CAP
        if not self.sidecar.dry_run:
            self.route.check()
        call = self._reserve(job, tokens, is_current)
        if isinstance(call, Stop):
            return call
        store: Callable[[], None] | None = None
        try:
            reply = Reply(_NOTHING, tokens) if self.sidecar.dry_run else ask()
            tokens = max(reply.tokens or 0, sum(map(self.route.prompter.count, (prompt, reply.text))))
            if reply.ending == "refused":
                raise BadAnswer("it refused to answer")
            if reply.ending == "exhausted" and not self.route.writes_own_notes and not entries_of(reply.text):
                raise BadAnswer("it only quoted the empty answer")
            store = read(reply)
        except (Declined, ConfigError):
            tokens = 0
            raise
        except BadAnswer as error:
            self.count_refusals(error.refusals)
            cause = "it ran out of tokens before its answer was whole" if reply.ending == "exhausted" else error
            self.fail(HoldoverError(f"the model's work was discarded: {cause}", _NEXT_STEPS[reply.ending]), job.id)
            return Stop.BAD_ANSWER
        finally:
            self._settle(call, tokens, store, forgets)
        return None if forgets == forgets_so_far(self.ledger) else Stop.CHANGED

    def _reserve(self, job: Job, tokens: int, is_current: Callable[[], bool]) -> int | Stop:
        ledger, agent_id = self.ledger, self.agent.id
        with ledger.transaction(durable=True):
            # Two turns of one agent would each take the other's writes for their own.
            if spend.is_calling(ledger, agent_id, None if self.route.writes_own_notes else job.id):
                return Stop.BUSY
            if not is_current():
                return Stop.CHANGED
            if not self.budget.admits(job, tokens):
                return Stop.CAP
            open_until = clock.now() + 3000 * self.route.settings.timeout_seconds + MINUTE
            call = spend.reserve(ledger, agent_id, job.id, self.budget.today, tokens, open_until)
            if self._is_agent_turn:
                rescue.take_snapshot(self.sidecar, self.agent, call)
        return call

    @property
    def _is_agent_turn(self) -> bool:
        return self.route.writes_own_notes and not self.sidecar.dry_run

    def _take_turn(self, episode: Episode, question: Question) -> Reply:
        """The reply's text is what the agent added to its memory files."""
        try:
            reply = self.route.ask(question.prompt)
        finally:
            written = rescue.restore(self.sidecar, self.agent, self.report)
        if written:
            # As after an undo, no ledger, not even a rebuilt one, is to note these turns itself.
            span = {"episode": episode.id, "first_at": question.parts[0].at, "last_at": question.parts[-1].at}
            journal.append(self.ledger, [{"kind": "undo", **span, "keeps_items": True, "by": "agent"}])
        return reply._replace(text="\n".join(line for line in written if not line.startswith("#")))

    def _settle(self, call: int, tokens: int, store: Callable[[], None] | None, forgets: object) -> None:
        self.tally.update(calls=1, tokens=tokens)
        with self.ledger.transaction(durable=True):
            spend.settle(self.ledger, call, tokens)
            if store and forgets == forgets_so_far(self.ledger):
                self._backoff.clear()
                self._has_failed = False
                store()
