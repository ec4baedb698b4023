"""Flush with a model. When it cannot be had, extractive notes are written at once and marked for an upgrade."""

from collections.abc import Sequence

from processors.turns import Turn
from watcher import clock
from watcher.curation import rescue, together
from watcher.curation.budget import is_backfill
from watcher.curation.calls import Caller, Stop, forgets_so_far
from watcher.curation.digest import Curated, Curator
from watcher.errors import HoldoverError
from watcher.ingest.horizon import start_in
from watcher.ledger import Ledger, blocks, drafts, journal, pieces, spend, turns
from watcher.ledger.episodes import Episode
from watcher.memory.batch import BATCH_TURNS, Batch, by_day, gather
from watcher.memory.ownership import Ownership
from watcher.notes import saving
from watcher.report import Report

_ATTEMPTS = 3
LOOK_AGAIN = 15_000


def flush_curated(
    ownership: Ownership, due: Sequence[Episode], report: Report, is_by_hand: bool = False, horizon: int = 0
) -> None:
    """Recent talk comes first, so that a backfill delays none of it."""
    rescue.restore_after_crash(ownership.sidecar, ownership.agent, report)
    curator = Curator(ownership, Caller(ownership, report, is_by_hand))
    for episode in sorted(due, key=is_backfill):
        if stop := _flush(curator, episode, start_in(ownership.sidecar.ledger, episode.id, horizon)):
            _wait(curator.caller, stop)
    tell_cost(curator.caller)


def tell_cost(caller: Caller) -> None:
    if "model" not in caller.report.extras or not (tally := caller.tally)["calls"]:
        return
    notices, calls = caller.report.notices, f"{tally['calls']:,} model call{'' if tally['calls'] == 1 else 's'}"
    notices[:] = [notice for notice in notices if not notice.startswith("Curation ")]
    verb = f"would make {calls} of up to" if caller.sidecar.dry_run else f"made {calls} of"
    notices.append(f"Curation {verb} {tally['tokens']:,} tokens in all.")


def _flush(curator: Curator, episode: Episode, since: int) -> Stop | None:
    """Returns why the episode has to wait, if it has."""
    caller, ledger = curator.caller, curator.caller.ledger
    if spend.is_calling(ledger, episode.agent, episode.id):
        return Stop.BUSY
    if _may_wait(caller, episode) and caller.budget.has_refused(episode):
        return Stop.CAP
    # What is said while the model works waits for its own flush.
    attempts = 0
    while (unsaved := turns.unsaved(ledger, episode.id, BATCH_TURNS, since)) and unsaved[0].at <= episode.last_turn_at:
        stop = _save(curator, episode, unsaved, since)
        attempts += stop is Stop.CHANGED
        if stop and (stop is not Stop.CHANGED or attempts == _ATTEMPTS):
            return stop
    with ledger.lock():
        saving.finish(curator.ownership, episode, caller.report, since)
    return None


def _save(curator: Curator, episode: Episode, unsaved: list[Turn], since: int) -> Stop | None:
    caller, ledger = curator.caller, curator.caller.ledger
    forgets = forgets_so_far(ledger)

    def is_current() -> bool:
        return forgets_so_far(ledger) == forgets and turns.unsaved(ledger, episode.id, len(unsaved), since) == unsaved

    batch = gather(curator.ownership, episode, unsaved)
    asked = _not_yet_noted(ledger, batch)
    may_wait = _may_wait(caller, episode)
    may_dawdle = may_wait and not caller.sidecar.is_watching
    is_short = not curator.is_worth_a_call(asked)
    if not is_short and asked == batch.owners:
        together.take_along(curator, batch, is_current, may_dawdle)
    curated = curator.digest(batch, [] if is_short else asked, is_current, may_dawdle)
    if is_short and curator.can_share_calls:
        curated = curated._replace(undone=asked)
    if curated.stop in (Stop.BUSY, Stop.CHANGED) or (may_wait and curated.stop in (Stop.CAP, Stop.SLOW)):
        return curated.stop
    with ledger.lock(), ledger.transaction(durable=True):
        if not is_current():
            return Stop.CHANGED
        saving.save(curator.ownership, batch, curated.items, caller.report)
        _mark_drafts(caller, batch, curated)
    if caller.is_by_hand and caller.route.is_enabled and asked and is_short:
        caller.report.notices.append(f"Session {episode.session_id} is under flush.min_turns: no model was called.")
    return None


def _may_wait(caller: Caller, episode: Episode) -> bool:
    return is_backfill(episode) and not caller.is_by_hand


def _not_yet_noted(ledger: Ledger, batch: Batch) -> list[Turn]:
    """A rebuilt ledger reads every turn again, and must not pay again for those that have their notes."""
    adopted = blocks.adopted(ledger, batch.episode.id)
    spans = [(block.first_at, block.last_at) for block in adopted]
    spans += [
        (r["first_at"], r["last_at"]) for r in journal.records(ledger, "undo") if r["episode"] == batch.episode.id
    ]
    return [turn for turn in batch.owners if not any(first <= turn.at <= last for first, last in spans)]


def _mark_drafts(caller: Caller, batch: Batch, curated: Curated) -> None:
    ledger, agent = caller.ledger, caller.agent
    undone = by_day(curated.undone, agent.zone).keys() if not agent.keeps_own_memory else set()
    for day, said in by_day(batch.turns, agent.zone).items():
        if day in undone:
            drafts.add(ledger, agent.id, batch.episode.id, said[0].at, said[-1].at, curated.stop is Stop.BAD_ANSWER)
    if curated.stop:
        caller.report.notices.append(f"Agent {agent.id} gets extractive notes for now: {curated.stop.value}.")
    else:
        pieces.delete(ledger, curated.pieces)


def _wait(caller: Caller, stop: Stop) -> None:
    caller.tally.update(waiting=1)
    if caller.is_by_hand:
        caller.report.fail(HoldoverError(f"not everything was saved: {stop.value}", "Run the command again."))
        return
    caller.report.due(caller.budget.renews_at if stop is Stop.CAP else clock.now() + LOOK_AGAIN)
    when = "a later day" if stop is Stop.CAP else "the next pass"
    caller.report.notices.append(f"Some talk of agent {caller.agent.id} waits for {when}: {stop.value}.")
