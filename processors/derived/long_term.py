"""Durable facts as a block of `MEMORY.md`."""

from collections.abc import Sequence
from datetime import datetime, tzinfo

from processors.digest.extractive import is_timeless
from processors.handoff import Occasion, Past
from processors.handoff.selection import select
from processors.inert import inert_line
from processors.items.similarity import fingerprint
from processors.memory import notes
from processors.turns import Item

MOST_LINES = 199
HEADING = "## Durable facts, newest first (kept by holdover)"
_DURABLE_WEIGHT = 0.6
_OVERHEAD_LINES = 4  # the heading, two markers and the empty line before them
# The gateway sends this file with every turn.
_MOST_TOKENS = 3000


def render(items: Sequence[Item], others: Sequence[str], zone: tzinfo) -> str:
    """The block's text, given the file's other lines. Empty if there is nothing to say, or no room."""
    said = {fingerprint(notes.unmarked(line)) for line in others}
    newest = max((item.at for item in items), default=0)
    ranked = select(Past(items, (), (), newest + 1, newest, ""), Occasion(newest, zone, ""), _MOST_TOKENS, False)
    durable = [item for item in ranked if item.weight >= _DURABLE_WEIGHT or item.supersedes or item.pinned]
    fresh = [item for item in durable if is_timeless(item.text) and fingerprint(item.text) not in said]
    kept = fresh[: max(0, MOST_LINES - len(others) - _OVERHEAD_LINES)]
    lines = [dated_bullet(item, zone, item.speaker) for item in sorted(kept, key=lambda item: (-item.at, item.text))]
    return "\n".join([HEADING, *lines]) if lines else ""


def dated_bullet(item: Item, zone: tzinfo, speaker: str = "") -> str:
    day = f"{datetime.fromtimestamp(item.at / 1000, zone):%Y-%m-%d}"
    return f"- {day}{f', {speaker}' if speaker else ''}: {inert_line(item.text)}"
