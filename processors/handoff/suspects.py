"""Items that later talk may have ended. Recall quotes that talk too, and a line in the handoff would not."""

from collections.abc import Callable, Sequence

from processors.handoff.inputs import Occasion
from processors.handoff.reach import VITAL
from processors.handoff.text import local
from processors.items.lifecycle import Fate
from processors.items.revisions import POSSIBLE, SUSPECT
from processors.turns import DAY, Item

_PLAIN = ("fact", "value", "decision", "outcome")
_FRESH = 2 * DAY
_LONG_OVERDUE = 3 * DAY  # in the training lives, four in five of these were done once they were suspect


def without_the_suspect(shown: Sequence[Fate], stands_alone: Callable[[Item], bool], occasion: Occasion) -> list[Fate]:
    """`shown` is oldest first. News stands with what it may have ended for two days, and never leaves before it."""
    fresh = {old for fate in shown if occasion.at - fate.item.at <= _FRESH for old in fate.doubts}
    kept: dict[Item, Fate] = {}
    for fate in shown:
        is_needed = fate.item in fresh or any(old in kept for old in fate.doubts)
        if is_needed or stands_alone(fate.item) and not _is_suspect(fate, occasion):
            kept[fate.item] = fate
    return list(kept.values())


def _is_suspect(fate: Fate, occasion: Occasion) -> bool:
    item = fate.item
    if fate.suspicion < SUSPECT or item.pinned or item.weight >= VITAL or occasion.at - item.at <= _FRESH:
        return False
    if item.kind == "todo":
        return "" < item.due[:10] < str(local(occasion.at - _LONG_OVERDUE, occasion).date())
    return item.kind in _PLAIN and (not item.until or fate.suspicion >= POSSIBLE)
