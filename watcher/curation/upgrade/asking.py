"""Ask the model again about the talk that got extractive notes in its place."""

from collections.abc import Callable

from watcher import clock
from watcher.curation import rescue, rewriting, together
from watcher.curation.calls import Caller, Stop, forgets_so_far
from watcher.curation.digest import Curator
from watcher.curation.flush import LOOK_AGAIN, tell_cost
from watcher.curation.rewriting import SavedTalk
from watcher.errors import HoldoverError
from watcher.gateways.base import Agent
from watcher.ledger import drafts, episodes, pieces, spend
from watcher.ledger.drafts import Draft
from watcher.memory.ownership import Ownership
from watcher.notes import audit, reconcile
from watcher.report import Report
from watcher.settings import MODEL_ROUTES
from watcher.sidecar import Sidecar

_MOST_BAD_ANSWERS = 3


def upgrade_drafts(sidecar: Sidecar, agent: Agent, report: Report) -> None:
    ledger = sidecar.ledger
    rescue.restore_after_crash(sidecar, agent, report)
    _drop_the_hopeless(sidecar, agent)
    if drafts.of_agent(ledger, agent.id) and sidecar.settings(agent).flush.via in MODEL_ROUTES:
        ownership = Ownership(sidecar, agent)
        curator = Curator(ownership, Caller(ownership, report))
        if stop := together.pay_for_company(curator, may_dawdle=not sidecar.is_watching):
            report.due(_next_try(curator.caller, stop, ""))
        alone = {each.draft.n for each in together.waiting(curator)}
        for draft in drafts.of_agent(ledger, agent.id) if curator.caller.route.is_enabled else ():
            if draft.n not in alone and (stop := _upgrade(curator, draft)):
                report.due(_next_try(curator.caller, stop, draft.episode))
        tell_cost(curator.caller)
        _drop_the_hopeless(sidecar, agent)


def redo_by_hand(curator: Curator, read: Callable[[], SavedTalk | None]) -> bool:
    report = curator.caller.report
    if not (old := read()) or not curator.is_worth_a_call(old.batch.owners):
        report.notices.append("Talk under flush.min_turns, or with the gateway's memory flush off, keeps its notes.")
        return False
    stop = _redo(curator, read, may_dawdle=True)
    tell_cost(curator.caller)
    if stop:
        report.fail(HoldoverError(f"the notes stay as they are: {stop.value}", "Run the command again later."))
    return not stop


def _redo(curator: Curator, read: Callable[[], SavedTalk | None], may_dawdle: bool) -> Stop | None:
    """Replace the notes of a stretch, but only with a whole answer, and only if `read` still gives the same."""
    caller, ledger = curator.caller, curator.caller.ledger
    forgets = forgets_so_far(ledger)
    if not (old := read()):
        return None

    def is_current() -> bool:
        # The blocks may differ: the agent's own turn can change how they stand in the file.
        return forgets_so_far(ledger) == forgets and (now := read()) is not None and now.batch == old.batch

    curated = curator.digest(old.batch, old.batch.owners, is_current, may_dawdle)
    if curated.stop:
        return curated.stop
    with ledger.lock():
        audit.audit(caller.sidecar, caller.agent, caller.report)
        with ledger.transaction(durable=True):
            if not is_current():
                return Stop.CHANGED
            rewriting.upgrade(curator.ownership, read() or old, curated.items, caller.report)
            pieces.delete(ledger, curated.pieces)
        reconcile.reconcile(caller.sidecar, caller.agent, caller.report, old.batch.episode.id)
    caller.tally.update(upgraded=1)
    return None


def _upgrade(curator: Curator, draft: Draft) -> Stop | None:
    caller, ownership, ledger = curator.caller, curator.ownership, curator.caller.ledger
    episode = episodes.get(ledger, draft.episode)
    if not episode or ownership.why_not_remembered(episode) or ownership.why_no_notes(episode):
        return None
    if caller.resting_until(episode.id):
        return Stop.FAILED
    if caller.budget.has_refused(episode):
        return Stop.CAP

    def read() -> SavedTalk | None:
        is_untouched = drafts.is_untouched(ledger, draft)
        return rewriting.stretch(ownership, episode, draft.first_at, draft.last_at) if is_untouched else None

    stop = _redo(curator, read, may_dawdle=not caller.sidecar.is_watching)
    if stop is Stop.BAD_ANSWER:
        drafts.count_bad_answer(ledger, draft)
    elif not stop:
        drafts.drop(ledger, draft.episode, draft.first_at, draft.last_at)
    return stop


def _drop_the_hopeless(sidecar: Sidecar, agent: Agent) -> None:
    ledger = sidecar.ledger
    with ledger.transaction():
        for draft in drafts.of_agent(ledger, agent.id):
            is_old = draft.written_at < clock.now() - drafts.UPGRADE_WITHIN
            if is_old or draft.bad_answers >= _MOST_BAD_ANSWERS or not drafts.is_untouched(ledger, draft):
                drafts.drop(ledger, draft.episode, draft.first_at, draft.last_at)
        if not spend.is_calling(ledger, agent.id):
            pieces.prune(ledger)


def _next_try(caller: Caller, stop: Stop, episode_id: str) -> int:
    if stop in (Stop.CAP, Stop.LOW_CAP):
        return caller.budget.renews_at
    return caller.resting_until(episode_id) or clock.now() + LOOK_AGAIN
