"""Answers that fit the screen of a phone."""

import re
from collections.abc import Sequence
from itertools import groupby

from processors.inert import inert_line
from processors.language.prose import clip
from processors.turns import DAY
from watcher import clock
from watcher.steering.listing import ID_CHARS, Entry
from watcher.steering.marking import Outcome

PAGE_ITEMS = 8
_ITEM_CHARS = 120
_STALE_AFTER = 14 * DAY
_HEADINGS = ("Pinned", "Open and upcoming", "Newest first")
_PAST_TENSE = {"remember": "remembered", "pin": "pinned", "unpin": "unpinned", "done": "done", "retire": "retired"}
# A gateway reads a reply as Markdown, and attaches the files that it names, except within backticks.
_LIVE_WORD = re.compile(r"(?<!\S)(?=\S*(?:[*_~\[\]<>\\|]|(?<![\w/:])/|MEDIA:))\S+", re.IGNORECASE)

NAME_IT = "Give the item's id, or a few of its words."
HELP = """\
`{command}` lists what is remembered.
`{command} search WORDS` finds items.
`{command} remember TEXT` adds a pinned fact.
`{command} pin ITEM` keeps it from fading.
`{command} unpin ITEM` lets it fade.
`{command} done ITEM` closes a to-do.
`{command} retire ITEM` stops carrying it.
`{command} undo N` reverses one of those four.
ITEM is an id, or a few of the item's words."""
NO_FORGETTING = (
    "Nothing can be deleted from the chat. `{command} retire ITEM` stops carrying an item. "
    "To erase words for good, run `holdover forget` on the agent's machine."
)


def is_open(entry: Entry) -> bool:
    return entry.item.kind in ("todo", "remaining", "ask", "blocker", "event")


def page(entries: Sequence[Entry], number: int, command: str) -> str:
    if not entries:
        return f"Nothing is remembered yet. `{command} remember TEXT` adds a fact."
    pages = -(-len(entries) // PAGE_ITEMS)
    number = min(number, pages)
    shown = sorted(entries, key=_place)[(number - 1) * PAGE_ITEMS : number * PAGE_ITEMS]
    parts = ["\n".join([_HEADINGS[rank], *map(_line, own)]) for rank, own in groupby(shown, key=_rank)]
    further = f"Page {number} of {pages}. " if pages > 1 else ""
    further += f"Next: `{command} list {number + 1}`. " if number < pages else ""
    return "\n\n".join([*parts, f"{further}Help: `{command} help`"])


def matches(entries: Sequence[Entry]) -> str:
    lines = [_line(entry, says_pinned=True) for entry in sorted(entries, key=_place)[:PAGE_ITEMS]]
    more = len(entries) - len(lines)
    return "\n".join(lines) + (f"\n\n{more} more match. Add a word to narrow it down." if more else "")


def outcome(verb: str, result: Outcome) -> str:
    what = _PAST_TENSE[verb] if result.change else f"already {_PAST_TENSE[verb]}"
    return f"{what.capitalize()}: {_line(result.entry, says_pinned=verb == 'remember').removeprefix('• ')}"


def _rank(entry: Entry) -> int:
    """What has long been open must not fill the first page."""
    item, since = entry.item, clock.now() - _STALE_AFTER
    is_timely = item.due >= clock.day(since, entry.agent.zone) if item.due else item.at >= since
    return 0 if item.pinned else 1 if is_open(entry) and is_timely else 2


def _place(entry: Entry) -> tuple[int, bool, str, int]:
    rank = _rank(entry)
    due = entry.item.due if rank == 1 else ""
    return rank, not due, due, -entry.item.at


def _line(entry: Entry, says_pinned: bool = False) -> str:
    item, zone = entry.item, entry.agent.zone
    said = clock.local(item.at, zone)
    year = "" if said.year == clock.local(clock.now(), zone).year else f" {said.year}"
    remarks = [
        f"due {item.due.replace('T', ' ')}" if item.due else f"{said.day} {said:%b}{year}",
        "pinned" if item.pinned and says_pinned else "",
        "" if not item.speaker else "the agent's words" if entry.episode else entry.source,
    ]
    text = _LIVE_WORD.sub(r"`\g<0>`", inert_line(clip(item.text, _ITEM_CHARS)).removeprefix("\\").replace("`", "'"))
    return f"• {text} ({', '.join(filter(None, remarks))}) `{item.id[:ID_CHARS]}`"
