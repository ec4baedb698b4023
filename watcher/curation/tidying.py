"""Let the model retire the standing items that repeat others, are contradicted or are over."""

from collections.abc import Callable, Sequence

from processors.digest.model import tidying, wording
from processors.digest.model.tidying import Review
from processors.items.lifecycle import current
from processors.turns import STANDING_KINDS, Item, short_hash
from watcher import clock
from watcher.curation.budget import Job
from watcher.curation.calls import Caller, Stop
from watcher.curation.flush import tell_cost
from watcher.errors import HoldoverError
from watcher.gateways.base import Agent
from watcher.ledger import decisions, episodes, items
from watcher.memory import deciding, links
from watcher.memory.ownership import Ownership
from watcher.memory.view import Memory
from watcher.models import Reply
from watcher.report import Report
from watcher.sidecar import Sidecar

_JOB = Job("tidying", is_backfill=True)  # like a backfill, it leaves the day's own talk a part of the cap
_FEWEST_ITEMS = 5


def tidy(sidecar: Sidecar, agent: Agent, report: Report) -> int:
    """Returns how many items were retired."""
    caller = Caller(Ownership(sidecar, agent), report)
    if not caller.route.is_enabled or caller.route.writes_own_notes or agent.keeps_own_memory:
        return 0
    retired: list[Item] = []
    try:
        for key in sorted({episode.key for episode in Memory(sidecar, agent).episodes() if episode.key}):
            if stop := _tidy(caller, key, retired):
                report.notices.append(f"The memory of agent {agent.id} is tidied another time: {stop.value}.")
                break
    except HoldoverError as error:
        caller.fail(error)
    if retired:
        deciding.take_effect(sidecar.ledger)
    tell_cost(caller)
    return len(retired)


def _tidy(caller: Caller, key: str, retired: list[Item]) -> Stop | None:
    """Each conversation apart: an item that goes for another must leave that other in the same handoff."""
    ledger, agent = caller.ledger, caller.agent
    standing, mark = _standing(caller, key), f"tidied:{agent.id}:{short_hash(key)}"
    seen = set((ledger.get(mark) or "").split())
    if len(standing) < _FEWEST_ITEMS or seen >= {item.id for item in standing}:
        return None
    # What the model once retired and the owner brought back is not offered again.
    spared = decisions.undone_of(ledger.database, "model")
    offered = [item for item in standing if item.id not in spared]
    for review in tidying.reviews(offered, caller.route.prompter, clock.local(clock.now(), agent.zone).date()):
        if seen >= (shown := {item.id for item in review.items}):
            continue
        if caller.resting_until(_JOB.id):
            return Stop.FAILED
        if stop := _review(caller, key, review, retired):
            return stop
        seen |= shown
        ledger.put(mark, " ".join(seen & {item.id for item in standing}))
    return None


def _review(caller: Caller, key: str, review: Review, retired: list[Item]) -> Stop | None:
    def is_current() -> bool:
        return _standing(caller, key).keys() >= set(review.items)

    def read(reply: Reply) -> Callable[[], None]:
        removals = tidying.removals_in(reply.text, review)
        caller.count_refusals(removals.refusals)
        return lambda: retire(removals.items)

    def retire(gone: Sequence[Item]) -> None:
        if gone and is_current():
            homes = _standing(caller, key)
            deciding.decide(caller.ledger, caller.agent, "retire", [(homes[item], item) for item in gone], "model")
            retired.extend(gone)

    def ask() -> Reply:
        return caller.route.ask(review.prompt, wording.TIDYING_SCHEMA)

    return caller.pay(_JOB, review.prompt, is_current, ask, read)


def _standing(caller: Caller, key: str) -> dict[Item, str]:
    """The current items that have reached the notes, newest first, each with its episode's id."""
    latest, now = episodes.of_key(caller.ledger, caller.agent.id, key)[-1], clock.now()
    memory = Memory(caller.sidecar, caller.agent)
    noted = {episode.id: own for episode, own in memory.noted_before(latest, now).items()}
    noted[items.added_episode(caller.agent.id)] = memory.added_before(latest, now)
    homes = {item.id: episode_id for episode_id, own in noted.items() for item in own}
    known = links.load(caller.sidecar, caller.agent, key)
    holding = current([item for own in noted.values() for item in own], now, caller.agent.zone, known)
    return {item: homes[item.id] for item in reversed(holding) if item.kind in (*STANDING_KINDS, "remaining")}
