"""Durable facts as a block of `MEMORY.md`."""

from collections.abc import Sequence
from datetime import datetime, tzinfo
from math import inf

from processors.digest.extractive import is_timeless
from processors.handoff import Occasion, Past
from processors.handoff.reach import VITAL
from processors.handoff.selection import choose
from processors.handoff.text import local
from processors.inert import inert_line
from processors.items.links import Links
from processors.items.similarity import fingerprint
from processors.memory import notes
from processors.turns import HEALTH, Item

MOST_LINES = 199
HEADING = "## Durable facts, newest first (kept by holdover)"
_DURABLE_WEIGHT = 0.6
_OVERHEAD_LINES = 4  # the heading, two markers and the empty line before them
# The gateway sends this file with every turn.
_MOST_TOKENS = 3000


def render(items: Sequence[Item], others: Sequence[str], at: int, zone: tzinfo, links: Links | None = None) -> str:
    """The block's text at that time, given the file's other lines. Empty if there is nothing to say, or no room."""
    said = {fingerprint(notes.unmarked(line)) for line in others}
    newest = max((item.at for item in items), default=0)
    past, occasion = Past(items, (), (), newest + 1, newest, "", links or {}), Occasion(max(at, newest), zone, "")
    today, kept = str(local(at, occasion).date()), list[Item]()
    for line in choose(past, occasion, _MOST_TOKENS, with_work=False):
        durable = [item for item in line.items if _is_durable(item, today)]
        # An old dose must not stand without the news that may have changed it.
        since = min((item.at for item in durable if item.weight >= VITAL), default=inf)
        shown = [item for item in line.items if item in durable or item.at > since]
        fresh = [item for item in shown if fingerprint(item.text) not in said]
        kept += fresh if len(kept) + len(fresh) <= MOST_LINES - len(others) - _OVERHEAD_LINES else []
    lines = [dated_bullet(item, zone, item.speaker) for item in sorted(kept, key=lambda item: (-item.at, item.text))]
    return "\n".join([HEADING, *lines]) if lines else ""


def _is_durable(item: Item, today: str) -> bool:
    """All that is of health counts, or "I stopped the warfarin yesterday" would leave the old dose standing alone."""
    is_weighty = item.weight >= _DURABLE_WEIGHT or item.supersedes or item.pinned
    leans_on_its_day = not is_timeless(item.text) or "" < item.due[:10] < today and item.kind == "todo"
    return item.weight >= HEALTH or bool(is_weighty and not leans_on_its_day)


def dated_bullet(item: Item, zone: tzinfo, speaker: str = "") -> str:
    day = f"{datetime.fromtimestamp(item.at / 1000, zone):%Y-%m-%d}"
    return f"- {day}{f', {speaker}' if speaker else ''}: {inert_line(item.text)}"
