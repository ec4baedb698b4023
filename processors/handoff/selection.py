"""Which items earn a place in the token budget."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from heapq import merge
from operator import attrgetter

from processors.handoff.corrections import History
from processors.handoff.inputs import Occasion, Past
from processors.handoff.sections import HEADINGS, item_line
from processors.tokens import estimate
from processors.turns import DAY, STANDING_KINDS, Item, Kind

# Shares of the budget. What one group leaves unused goes to the others.
_LASTING_SHARE, _RECENT_SHARE, _WORK_SHARE = 0.35, 0.4, 0.25
_HALF_LIFE = 14 * DAY
_ASK_LIFETIME = 7 * DAY
_MOST: dict[Kind, int] = {"task": 5, "file": 12}  # older requests are seldom still the active task
_MOST_OF_OTHERS = 100
_WHEN_SAID = attrgetter("at", "weight", *Item._fields)  # every field, so that no tie is left to the input's order

Cost = Callable[[Item], int]


def select(past: Past, occasion: Occasion, max_tokens: int, with_work: bool) -> list[Item]:
    """The chosen items, most needed first. A correction precedes its old value, so the list can be cut anywhere."""
    items = sorted(past.items, key=_WHEN_SAID, reverse=True)
    history = History(items)
    cost: Cost = cache(lambda item: estimate(item_line(item, occasion)))
    standing = [item for item in items if item.kind in STANDING_KINDS]
    recent = [item for item in standing if item.at >= past.last_episode_start]
    queue = merge(
        _queue(_by_worth(standing[len(recent) :], occasion.at), _LASTING_SHARE, history, cost),
        _queue(_by_worth(recent, occasion.at), _RECENT_SHARE, history, cost),
        _queue(_open_work(items, past, occasion, history) if with_work else [], _WORK_SHARE, history, cost),
    )
    kinds = HEADINGS.keys() if with_work else STANDING_KINDS
    leads = _budget_worth((item for _, item in queue if item.kind in kinds), cost, max_tokens)
    updates = history.updates([lead for lead in leads if lead.kind in STANDING_KINDS], standing)
    bundles = ([item for item in updates.get(lead, [lead]) if item.kind in kinds] for lead in leads)
    return _fill(bundles, history, cost, max_tokens)


def _by_worth(items: list[Item], now: int) -> list[Item]:
    """With age a weight sinks to its square: a vital fact hardly fades, and a passing one makes way for newer ones."""

    def worth(item: Item) -> float:
        age, weight = now - item.at, item.weight
        return weight * (weight + (1 - weight) * (_HALF_LIFE / (_HALF_LIFE + age) if age > 0 else 1))

    return sorted(items, key=worth, reverse=True)


def _open_work(items: list[Item], past: Past, occasion: Occasion, history: History) -> list[Item]:
    """Task state and asks, the newest of every kind first, so that a hundred files cannot hide the task."""
    seen: set[tuple[Kind, str, str]] = set()
    counts: Counter[Kind] = Counter()
    ranked = []
    for item in items:
        since = occasion.at - _ASK_LIFETIME if item.kind == "ask" else past.last_episode_start
        if item.at < since or item.kind in STANDING_KINDS or counts[item.kind] >= _MOST.get(item.kind, _MOST_OF_OTHERS):
            continue
        if (key := (item.kind, *history.identity(item))) not in seen and history.current(item) == item:
            counts[item.kind] += 1
            ranked.append((counts[item.kind] / (0.2 + item.weight), item))
        seen.add(key)
    return [item for _, item in sorted(ranked)]


def _queue(items: list[Item], share: float, history: History, cost: Cost) -> Iterator[tuple[float, Item]]:
    """Distinct items, each with its place in a queue that serves the groups by their shares.

    A replacement takes the place of what it replaces, so a lightly worded correction lasts as long as the original.
    """
    seen, spent = set(), 0
    for item in map(history.current, items):
        if history.identity(item) not in seen:
            seen.add(history.identity(item))
            yield spent / share, item
            spent += cost(item)


def _budget_worth(items: Iterable[Item], cost: Cost, max_tokens: int) -> list[Item]:
    leads: list[Item] = []
    spent = 0
    for item in items:
        if spent > 1.2 * max_tokens:  # a margin, since some will turn out to be repeats
            break
        leads.append(item)
        spent += cost(item) if cost(item) <= max_tokens else 1
    return leads


def _fill(bundles: Iterable[list[Item]], history: History, cost: Cost, left: int) -> list[Item]:
    chosen: dict[tuple[str, str], Item] = {}
    headings = set()
    for bundle in bundles:
        for item in bundle:
            if history.identity(item) in chosen:
                continue
            heading = HEADINGS[item.kind]
            price = cost(item) + (0 if heading in headings else estimate(f"\n\n## {heading}"))
            if price > left:
                break
            left -= price
            headings.add(heading)
            chosen[history.identity(item)] = item
    return list(chosen.values())
