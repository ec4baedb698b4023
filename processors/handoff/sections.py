"""Chosen items, laid out under the thirteen headings."""

from collections.abc import Sequence

from processors.handoff.inputs import Occasion
from processors.handoff.text import clip, day
from processors.inert import inert_line
from processors.items.similarity import topic, topics_match
from processors.turns import STANDING_KINDS, Item, Kind

HEADINGS: dict[Kind, str] = {
    "task": "Active Task",
    "goal": "Goal",
    "preference": "Constraints & Preferences",
    "outcome": "Completed Actions",
    "state": "Active State",
    "progress": "In Progress",
    "blocker": "Blocked",
    "decision": "Key Decisions",
    "resolved": "Resolved Questions",
    "ask": "Pending User Asks",
    "file": "Relevant Files",
    "remaining": "Remaining Work",
    "fact": "Critical Context",
    "value": "Critical Context",
}
_LEGEND = (
    "\nLines are dated when said, and are the user's unless they name a speaker."
    " Where two disagree, trust the newer (within a day, the upper)."
)
_LONGEST_ITEM = 600


def item_line(item: Item, occasion: Occasion) -> str:
    speaker = f", {item.speaker[:40]}" if item.speaker else ""
    return "\n- " + inert_line(f"{day(item.at, occasion)}{speaker}: {clip(item.text, _LONGEST_ITEM)}")


def render_sections(items: Sequence[Item], occasion: Occasion) -> str:
    sections = dict.fromkeys(HEADINGS.values(), "")
    for family in _families(items):
        sections[HEADINGS[family[0].kind]] += "".join(item_line(item, occasion) for item in family)
    body = "".join(f"\n\n## {heading}{lines}" for heading, lines in sections.items() if lines)
    return body and _LEGEND + body


def _families(items: Sequence[Item]) -> list[list[Item]]:
    """Standing items on one topic go together, whatever their kinds, so a correction is always above the old value."""
    ordered = sorted(items, key=lambda item: (-item.at, -item.weight, item))
    topics = [topic(item.text) if item.kind in STANDING_KINDS else frozenset() for item in ordered]
    unplaced = list(range(len(ordered)))
    families = []
    while unplaced:
        family = [unplaced.pop(0)]
        for member in family:
            related = [other for other in unplaced if topics_match(topics[member], topics[other])]
            family += related
            unplaced = [other for other in unplaced if other not in related] if related else unplaced
        families.append([ordered[member] for member in sorted(family)])
    return families
