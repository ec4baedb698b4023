"""The parts of one message. Each has a life of its own, but "never send directly" means little on a line of its own."""

from collections.abc import Sequence

from processors.handoff.reach import VITAL
from processors.items.lifecycle import Fate
from processors.language.prose import MAX_LINE
from processors.turns import STANDING_KINDS, UNSCORED, Item


def in_order_said(found: Sequence[Fate], stored: Sequence[Item]) -> list[Fate]:
    """The parts of a message share its time, so only the order in which they were stored tells theirs."""
    places = {(item.turn, item.text): place for place, item in enumerate(stored) if _is_part(item)}
    return sorted(found, key=lambda fate: (fate.item.at, places.get((fate.item.turn, fate.item.text), -1)))


def go_together(parts: Sequence[Item]) -> bool:
    """Not if they belong under different headings, or are due on different days."""
    if not all(_is_part(part) and part.message == parts[0].message for part in parts):
        return False
    places = set(map(_place, parts)) - {"", "todo" if any(part.due for part in parts) else ""}
    return len(places) <= 1 and sum(len(part.text) for part in parts) <= MAX_LINE


def leading(parts: Sequence[Item]) -> Item:
    return max(parts, key=lambda part: (part.due, bool(_place(part)), part.weight))


def _is_part(item: Item) -> bool:
    """A model's item and a line that someone added stand alone, and have no score."""
    return item.kind in STANDING_KINDS and item.revises not in (0, UNSCORED) and item.speaker != "assistant"


def _place(item: Item) -> str:
    """Empty for a plain fact, which may stand anywhere."""
    is_rule = item.weight >= VITAL or item.pinned or item.kind == "preference"
    return item.due or ("todo" if item.kind == "todo" else "rule" if is_rule else "")
