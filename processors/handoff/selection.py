"""Which items earn a place in the token budget."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache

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

Cost = Callable[[Item], int]


def select(past: Past, occasion: Occasion, max_tokens: int, with_work: bool) -> list[Item]:
    """The chosen items, most needed first. A correction precedes its old value, so the list can be cut anywhere."""
    history = History(past.items)
    cost: Cost = cache(lambda item: estimate(item_line(item, occasion)))
    standing = [item for item in past.items if item.kind in STANDING_KINDS]
    recent = [item for item in standing if item.at >= past.last_episode_start]
    lasting = [item for item in standing if item.at < past.last_episode_start]
    work = _open_work(past, occasion, history) if with_work else []
    groups = (
        (_by_worth(lasting, occasion.at), _LASTING_SHARE),
        (_by_worth(recent, occasion.at), _RECENT_SHARE),
        (work, _WORK_SHARE),
    )
    queue = sorted(entry for items, share in groups for entry in _queue(items, share, history, cost, max_tokens))
    leads = [item for _, item in queue]
    updates = history.updates([item for item in leads if item.kind in STANDING_KINDS], standing)
    bundles = (
        [item for item in updates.get(lead, [lead]) if with_work or item.kind in STANDING_KINDS] for lead in leads
    )
    return _fill(bundles, history, cost, max_tokens)


def _by_worth(items: list[Item], now: int) -> list[Item]:
    """With age a weight sinks to its square: a vital fact hardly fades, and a passing one makes way for newer ones."""

    def worth(item: Item) -> float:
        age, weight = now - item.at, item.weight
        return weight * (weight + (1 - weight) * (_HALF_LIFE / (_HALF_LIFE + age) if age > 0 else 1))

    return [item for _, item in sorted(zip(map(worth, items), items, strict=True), reverse=True)]


def _open_work(past: Past, occasion: Occasion, history: History) -> list[Item]:
    """Task state and asks, the newest of every kind first, so that a hundred files cannot hide the task."""
    live = [
        item
        for item in past.items
        if item.kind not in STANDING_KINDS
        and item.at >= (occasion.at - _ASK_LIFETIME if item.kind == "ask" else past.last_episode_start)
    ]
    seen: set[tuple[Kind, str, str]] = set()
    counts: Counter[Kind] = Counter()
    ranked = []
    for item in sorted(live, key=lambda item: (-item.at, -item.weight, item)):
        if counts[item.kind] >= _MOST.get(item.kind, 100) or (item.kind, *history.identity(item)) in seen:
            continue
        seen.add((item.kind, *history.identity(item)))
        if history.current(item) == item:
            counts[item.kind] += 1
            ranked.append((counts[item.kind] / (0.2 + item.weight), item))
    return [item for _, item in sorted(ranked)]


def _queue(items: list[Item], share: float, history: History, cost: Cost, limit: int) -> Iterable[tuple[float, Item]]:
    """A budget's worth of distinct items, each with its place in a queue that serves the groups by their shares."""
    seen, spent = set(), 0
    for item in items:
        if spent > limit:
            break
        if history.identity(item) not in seen and cost(item) <= limit:
            seen.add(history.identity(item))
            yield spent / share, item
            spent += cost(item)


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
