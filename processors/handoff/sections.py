"""Chosen lines, laid out under their headings, the most needed first."""

from collections.abc import Sequence

from processors.handoff.inputs import Occasion
from processors.handoff.lines import Line
from processors.handoff.text import local
from processors.turns import HEALTH, Kind

HEADINGS: dict[Kind, str] = {
    "preference": "Constraints & Preferences",
    "event": "Upcoming",
    "task": "Active Task",
    "goal": "Goal",
    "ask": "Pending User Asks",
    "todo": "Remaining Work",
    "remaining": "Remaining Work",
    "blocker": "Blocked",
    "progress": "In Progress",
    "fact": "Critical Context",
    "value": "Critical Context",
    "decision": "Key Decisions",
    "state": "Active State",
    "outcome": "Completed Actions",
    "resolved": "Resolved Questions",
    "file": "Relevant Files",
}
_LEGEND = (
    "\nLines are dated when said, and are the user's unless they name a speaker. What is due has its date first."
    " Where two disagree, trust the newer."
)


def heading_of(line: Line, occasion: Occasion) -> str:
    """A health fact or a pinned one constrains every answer, so it stands with the rules."""
    if line.weight >= HEALTH and line.kind in ("fact", "value"):
        return HEADINGS["preference"]
    today = str(local(occasion.at, occasion).date())
    if line.kind == "event" and "" < max([line.due[:10], *(item.until for item in line.items)]) < today:
        return HEADINGS["fact"]  # it is past, and still here for its pin
    is_ahead = line.kind == "todo" and line.due[:10] >= today
    return HEADINGS["event" if is_ahead else line.kind]


def render_sections(lines: Sequence[Line], occasion: Occasion, remark: str = "") -> str:
    sections: dict[str, list[Line]] = {heading: [] for heading in HEADINGS.values()}
    for line in sorted(lines, key=lambda line: (line.weight < HEALTH, -line.at, line.text)):
        sections[heading_of(line, occasion)].append(line)
    sections[HEADINGS["event"]].sort(key=lambda line: line.due)
    body = "".join(f"\n\n## {name}" + "".join(line.text for line in own) for name, own in sections.items() if own)
    return body and f"{_LEGEND} {remark}".rstrip() + body
