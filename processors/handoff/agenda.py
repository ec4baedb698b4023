"""Every open to-do and every date ahead. After some months a handoff has room for only a part of them."""

from collections import Counter
from collections.abc import Sequence
from operator import attrgetter

from processors.handoff.due import as_an_event
from processors.handoff.inputs import Occasion, Past
from processors.handoff.lines import Line, lines_of
from processors.handoff.reach import is_ahead, with_sequels
from processors.handoff.sections import HEADINGS, heading_of
from processors.handoff.text import local
from processors.turns import HEALTH

_NAMES = {HEADINGS["event"]: "upcoming", HEADINGS["todo"]: "to-do"}
_KINDS = ("event", "todo")
_LATEST = 200  # items, so that news which is not judged yet meets what it is really about


def agenda(past: Past, occasion: Occasion) -> list[Line]:
    """Oldest first. A turn waits for it, so only the items that bear on it are played."""
    ordered, today = sorted(past.items, key=attrgetter("at")), str(local(occasion.at, occasion).date())
    since = ordered[-_LATEST].at if len(ordered) > _LATEST else 0
    dated = (as_an_event(item, occasion) if item.weight >= HEALTH else item for item in ordered)
    places = [n for n, item in enumerate(dated) if item.kind == "todo" or is_ahead(item, today)]
    # "I need to order new ones" is read with the rest of its message, or with the one before.
    times = {ordered[each].at for n in places for each in (max(n - 1, 0), n)}
    pool = with_sequels(ordered, lambda item: item.at in times or item.at >= since, past.links)
    lines = lines_of(past._replace(items=list(pool)), occasion, False)
    return [line for line in lines if heading_of(line, occasion) in _NAMES]


def shortfall(lines: Sequence[Line], shown: Sequence[Line], occasion: Occasion) -> str:
    """A sentence for the handoff, or the agent would give a part of the list for the whole."""
    every, there = (
        Counter(heading_of(line, occasion) for line in each if line.kind in _KINDS) for each in (lines, shown)
    )
    if not (short := [heading for heading in _NAMES if every[heading] > there[heading]]):
        return ""
    counts = " and ".join(f"{every[heading] - there[heading]} more under {heading}" for heading in short)
    queries = " or ".join(f'"{_NAMES[heading]}"' for heading in short)
    return f"There is no room here for {counts}." + f" holdover_search for {queries} lists them." * occasion.has_tools
