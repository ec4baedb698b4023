"""Which lines earn a place in the token budget."""

from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import date
from heapq import merge

from processors.handoff.inputs import Occasion, Past
from processors.handoff.lines import Line, lines_of
from processors.handoff.reach import VITAL
from processors.handoff.sections import heading_of
from processors.handoff.shelf_life import odds_of_use
from processors.handoff.text import local
from processors.items.health import conditions_in, warns
from processors.tokens import estimate
from processors.turns import DAY, HEALTH, HOUR, STANDING_KINDS, Item, Kind

# Shares of the budget. What one group leaves unused goes to the others.
_SHARES = {
    "pinned": 0.6,
    "dangers": 0.6,
    "rules": 0.4,
    "health": 0.4,
    "ahead": 0.4,
    "errands": 0.15,
    "recent": 0.3,
    "work": 0.25,
    "lasting": 0.2,
    "made": 0.05,
}
_HEAD_STARTS = {"pinned": 150, "dangers": 150}  # tokens; in a small budget, no errand goes before an allergy
_HALF_LIFE = 14 * DAY
_RECENT = 2 * DAY
_SITTINGS = (HOUR // 2, 6 * HOUR)
_HORIZONS = (8, 22)  # days
_MOST: dict[Kind, int] = {"task": 5, "file": 4}  # older requests are seldom still the active task
_MOST_OF_OTHERS = 100
_AGEING = ("health", "rules", "errands", "lasting")
_MOST_JUDGED = 80  # lines of one group; no budget in common use has room for more
_WAIT = 1000  # tokens that the other groups get before a line that is surely stale


def select(past: Past, occasion: Occasion, max_tokens: int, with_work: bool) -> list[Item]:
    """The items of the chosen lines, most needed first."""
    return [item for line in choose(past, occasion, max_tokens, with_work) for item in line.items]


def choose(past: Past, occasion: Occasion, max_tokens: int, with_work: bool) -> list[Line]:
    return best_of(lines_of(past, occasion, with_work), past, occasion, max_tokens)


def best_of(lines: list[Line], past: Past, occasion: Occasion, max_tokens: int) -> list[Line]:
    """Most needed first. A correction shares a line with its old value, so the list can be cut anywhere."""
    latest = max(past.last_activity, *(line.at for line in lines), 0)
    groups: dict[str, list[Line]] = {name: [] for name in _SHARES}
    for line in reversed(lines):
        groups[_group(line, latest)].append(line)
    queues = (_queue(_in_order(name, group, occasion), name, max_tokens, occasion) for name, group in groups.items())
    chosen, headings, left = [], set(), max_tokens
    for _, _, cost, line in merge(*queues, key=lambda entry: entry[:2]):
        heading = heading_of(line, occasion)
        price = cost + (0 if heading in headings else estimate(f"\n\n## {heading}"))
        if price <= left:
            left -= price
            headings.add(heading)
            chosen.append(line)
    return chosen


def _group(line: Line, latest: int) -> str:
    if line.kind not in STANDING_KINDS and line.weight < 1:
        return "work" if latest - line.at < _RECENT or line.kind != "outcome" else "made"
    if any(item.pinned for item in line.items):
        return "pinned"
    if any(map(warns, line.items)):
        return "dangers"
    if line.weight >= HEALTH:
        return "health"
    if line.kind == "preference" and line.weight >= VITAL:
        return "rules"
    if line.kind == "todo" and not line.due and latest - line.at >= _RECENT:
        return "errands"
    if line.kind in ("event", "todo"):
        return "ahead"
    return "recent" if latest - line.at < _RECENT else "lasting"


def _in_order(group: str, lines: list[Line], occasion: Occasion) -> list[Line]:
    """`lines` are newest first."""
    if group == "work":
        return _newest_of_each_kind(lines)
    today = str(local(occasion.at, occasion).date())

    def worth(line: Line) -> float:
        """With age a weight sinks to its square: a vital fact hardly fades, and a lesser one makes way."""
        age, weight = 0 if line.kind == "event" or line.due[:10] >= today else occasion.at - line.at, line.weight
        return weight * (weight + (1 - weight) * (_HALF_LIFE / (_HALF_LIFE + age) if age > 0 else 1))

    if group == "health":
        return _each_condition_first(_by_use(lines, worth, occasion), occasion)
    if group in _AGEING:
        return _by_use(lines, worth, occasion)
    if group == "ahead":  # a deadline this week goes before the oil tank in August
        return sorted(lines, key=lambda line: (bisect(_HORIZONS, _days_away(line, occasion)), -worth(line), line.due))
    # What was said last is what the user most expects to be known.
    spans = _SITTINGS if group == "recent" else ()
    return sorted(lines, key=lambda line: (bisect(spans, lines[0].at - line.at), -worth(line), line.due))


def _by_use(lines: list[Line], worth: Callable[[Line], float], occasion: Occasion) -> list[Line]:
    best = sorted(lines, key=worth, reverse=True)
    judged = sorted(best[:_MOST_JUDGED], key=lambda line: worth(line) * _use(line, occasion), reverse=True)
    return judged + best[_MOST_JUDGED:]


def _use(line: Line, occasion: Occasion) -> float:
    return max(odds_of_use(item, occasion.at) for item in line.items)


def _days_away(line: Line, occasion: Occasion) -> int:
    """Of its nearer end. What has no date is here only while it is new, and what is news is not distant."""
    today, ends = local(occasion.at, occasion).date(), [item.until for item in line.items if item.until]
    try:
        days = min(abs((date.fromisoformat(day) - today).days) for day in (line.due[:10], *ends))
    except ValueError:
        return 0
    return min(days, _HORIZONS[0]) if occasion.at - line.at < _RECENT else days


def _newest_of_each_kind(lines: list[Line]) -> list[Line]:
    """So that a hundred files cannot hide the task."""
    counts: Counter[Kind] = Counter()
    ranked = []
    for line in lines:
        counts[line.kind] += 1
        if counts[line.kind] <= _MOST.get(line.kind, _MOST_OF_OTHERS):
            ranked.append((counts[line.kind] / (0.2 + line.weight), line))
    return [line for _, line in sorted(ranked, key=lambda entry: entry[0])]


def _each_condition_first(lines: list[Line], occasion: Occasion) -> list[Line]:
    """So that a year of check-ups for one illness cannot hide another."""
    named: set[str] = set()
    first, rest = list[Line](), list[Line]()
    for line in lines:
        new = conditions_in(line.items[0]) - named
        (first if new or occasion.at - line.at < _RECENT else rest).append(line)
        named |= new
    return first + rest


def _queue(
    lines: list[Line], group: str, max_tokens: int, occasion: Occasion
) -> Iterator[tuple[float, int, int, Line]]:
    """Each line with its place in a queue that serves the groups by their shares, and its cost."""
    spent = 0
    for line in lines:
        if spent > max_tokens:
            return
        cost = estimate(line.text)
        wait = _WAIT * (1 - _use(line, occasion)) if group in _AGEING else 0
        yield (spent - _HEAD_STARTS.get(group, 0)) / _SHARES[group] + wait, list(_SHARES).index(group), cost, line
        spent += cost if cost <= max_tokens else 1
