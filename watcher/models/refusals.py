"""How often the checks refused a part of a model's answer, by day and reason. No text is kept."""

from collections import Counter
from collections.abc import Sequence

import orjson

from processors.turns import DAY
from watcher import clock
from watcher.gateways.base import Agent
from watcher.ledger import Ledger

_DAYS_KEPT = 7


def add(ledger: Ledger, agent: Agent, reasons: Sequence[str]) -> None:
    if reasons:
        with ledger.transaction():
            by_day, today = _by_day(ledger, agent), clock.day(clock.now(), agent.zone)
            by_day[today] = Counter(by_day.get(today, {})) + Counter(reasons)
            ledger.put(f"refusals:{agent.id}", orjson.dumps(by_day))


def of_the_week(ledger: Ledger, agent: Agent) -> Counter[str]:
    return sum(map(Counter, _by_day(ledger, agent).values()), Counter[str]())


def _by_day(ledger: Ledger, agent: Agent) -> dict[str, dict[str, int]]:
    too_old = clock.day(clock.now() - _DAYS_KEPT * DAY, agent.zone)
    return {day: own for day, own in orjson.loads(ledger.get(f"refusals:{agent.id}") or "{}").items() if day > too_old}
