"""Short talk is not worth a call of its own, so it waits to share one with more talk of its conversation."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from processors.digest.model.parts import into_parts
from processors.turns import Turn
from watcher.curation import rewriting
from watcher.curation.calls import Stop, forgets_so_far
from watcher.curation.context import Background
from watcher.curation.digest import Curator
from watcher.errors import HoldoverError
from watcher.ledger import drafts, episodes
from watcher.ledger.drafts import Draft
from watcher.memory.batch import Batch, extract_owners


class Waiting(NamedTuple):
    draft: Draft
    batch: Batch


def waiting(curator: Curator, key: str | None = None) -> list[Waiting]:
    """The short talk that no model has read, oldest first. A draft that drew an unusable answer goes alone."""
    ledger, found = curator.caller.ledger, []
    for draft in drafts.of_agent(ledger, curator.caller.agent.id) if curator.can_share_calls else ():
        episode = episodes.get(ledger, draft.episode)
        if episode and key in (None, episode.key) and not draft.bad_answers and (batch := _read(curator, draft)):
            is_short = batch.owners and not curator.is_worth_a_call(batch.owners)
            found += [Waiting(draft, batch)] if is_short and not curator.is_paid(batch, batch.owners) else []
    return found


def take_along(curator: Curator, batch: Batch, is_current: Callable[[], bool], may_dawdle: bool) -> None:
    """Have the short talk before this batch read with it, where one prompt holds both. The answer is kept as pieces."""
    earlier = [each for each in waiting(curator, batch.episode.key) if each.draft.last_at < batch.turns[0].at]
    if earlier and not curator.is_partly_paid(batch):
        _ask(curator, earlier, [batch], is_current, may_dawdle)


def pay_for_company(curator: Curator, may_dawdle: bool) -> Stop | None:
    """Ask about the short talk of each conversation that has enough of it by now."""
    while True:
        conversations: dict[str, list[Waiting]] = {}
        for each in (before := waiting(curator)):
            conversations.setdefault(each.batch.episode.key, []).append(each)
        for short in conversations.values():
            is_enough = curator.is_worth_a_call([turn for each in short for turn in each.batch.owners])
            if is_enough and (stop := _ask(curator, short, [], lambda: True, may_dawdle)):
                return stop
        if len(waiting(curator)) >= len(before):
            return None


def _ask(
    curator: Curator, short: Sequence[Waiting], lead: Sequence[Batch], is_current: Callable[[], bool], may_dawdle: bool
) -> Stop | None:
    caller = curator.caller
    forgets, episode = forgets_so_far(caller.ledger), (*(each.batch for each in short), *lead)[-1].episode
    if caller.resting_until(episode.id):
        return Stop.FAILED
    if caller.is_impatient and not may_dawdle:
        return Stop.SLOW
    try:
        if not (short := _fitting(curator, short, lead)):
            return None
        batches = [*(each.batch for each in short), *lead]
        parts = into_parts(turn for batch in batches for turn in batch.owners)
        question = caller.route.prompter.question(parts, Background(curator.ownership, *batches).of(parts, []))
        extracted = [item for batch in batches for item in extract_owners(curator.ownership, batch)]
        homes = {turn.id: batch.episode.id for batch in batches for turn in batch.owners}

        def is_still_due() -> bool:
            is_unchanged = all(_read(curator, each.draft) == each.batch for each in short)
            is_unpaid = not any(map(curator.is_partly_paid, batches))
            return is_current() and is_unchanged and is_unpaid and forgets_so_far(caller.ledger) == forgets

        stop = caller.call(batches[-1].episode, question, extracted, is_still_due, homes)
    except HoldoverError as error:
        caller.fail(error)
        return Stop.FAILED
    for each in short if stop is Stop.BAD_ANSWER else ():
        drafts.count_bad_answer(caller.ledger, each.draft)
    return stop


def _fitting(curator: Curator, short: Sequence[Waiting], lead: Sequence[Batch]) -> list[Waiting]:
    weigh = curator.caller.route.prompter.weigher()

    def share(said: Sequence[Turn]) -> float:
        return sum(map(weigh, into_parts(said)))

    room = 1 - sum(share(batch.owners) for batch in lead)
    return [each for each in short if (room := room - share(each.batch.owners)) >= 0]


def _read(curator: Curator, draft: Draft) -> Batch | None:
    ownership, ledger = curator.ownership, curator.caller.ledger
    episode = episodes.get(ledger, draft.episode)
    if not episode or ownership.why_not_remembered(episode) or ownership.why_no_notes(episode):
        return None
    saved = drafts.is_untouched(ledger, draft) and rewriting.stretch(ownership, episode, draft.first_at, draft.last_at)
    return saved.batch if saved else None
