"""The listing of `holdover memory --all`, under the page's headings."""

from datetime import date
from typing import NamedTuple

from processors.handoff.sections import HEADINGS
from processors.turns import Kind
from watcher import clock
from watcher.gateways.base import Agent
from watcher.sidecar import Sidecar
from watcher.steering import listing
from watcher.steering.listing import ID_CHARS, Entry, Handoffs

UPCOMING, RECENT_WORK, EARLIER_WORK, ENDED = "Upcoming", "Recent work", "Earlier work", "No longer current"
_KINDS: dict[str, tuple[Kind, ...]] = {
    UPCOMING: ("event",),
    "Open": ("todo", "ask", "blocker", "remaining"),
    "Rules and preferences": ("preference",),
    "Facts": ("fact", "value"),
    "Decisions": ("decision",),
}
_OF_SECTION = {HEADINGS[kind]: heading for heading, kinds in _KINDS.items() for kind in kinds}


class Row(NamedTuple):
    id: str
    text: str
    on: date
    speaker: str
    source: str
    due: date | None
    time: str
    pinned: bool
    in_handoff: bool
    state: str
    successor: str
    is_past: bool


def sections(sidecar: Sidecar, agent: Agent, handoffs: Handoffs) -> dict[str, list[Row]]:
    """What is coming has the soonest first, and the rest the newest, after what is pinned."""
    found: dict[str, list[Row]] = {heading: [] for heading in (*_KINDS, RECENT_WORK, EARLIER_WORK, ENDED)}
    entries = listing.listed(sidecar, agent, everything=True, handoffs=handoffs)
    has_one_conversation = len({entry.source for entry in entries if entry.episode}) == 1
    for entry in sorted(entries, key=lambda entry: (not entry.item.pinned, -entry.item.at)):
        found[_heading(entry)].append(_row(entry, "" if entry.episode and has_one_conversation else entry.source))
    found[UPCOMING].sort(key=lambda row: (row.due or date.max, row.time))
    return {heading: rows for heading, rows in found.items() if rows}


def _heading(entry: Entry) -> str:
    if entry.item.state != "current":
        return ENDED
    return _OF_SECTION.get(entry.section, RECENT_WORK) if entry.is_listed else EARLIER_WORK


def _row(entry: Entry, source: str) -> Row:
    item = entry.item
    return Row(
        id=item.id[:ID_CHARS],
        text=item.text,
        on=clock.local(item.at, entry.agent.zone).date(),
        speaker=item.speaker if entry.episode else "",
        source=source,
        due=date.fromisoformat(item.due[:10]) if item.due else None,
        time=item.due[11:],
        pinned=bool(item.pinned),
        in_handoff=entry.in_handoff,
        state="retired" if item.state == "dropped" else item.state,
        successor=entry.successor.id[:ID_CHARS] if entry.successor else "",
        is_past=item.state != "current" or not entry.is_listed,
    )
