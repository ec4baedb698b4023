"""Work that spans episodes, as a block of `memory/<task>-progress.md`."""

import re
from collections.abc import Container, Sequence
from datetime import tzinfo
from typing import NamedTuple

from processors.derived.long_term import dated_bullet
from processors.inert import inert_line
from processors.items.lifecycle import fates
from processors.items.similarity import topic, topics_match
from processors.turns import ASIDE, Item, Kind

MOST_LINES = 299
_OVERHEAD_LINES = 8  # five headings, two markers and the empty line before them
_ANCHORS = ("goal", "task")
_SECTIONS: dict[str, tuple[Kind, ...]] = {
    "Done": ("outcome", "file"),
    "Current position": ("task", "state", "progress", "blocker"),
    "Next steps": ("remaining", "todo", "ask"),
    "Findings": ("decision", "value", "resolved"),
}
_OF_LAST_EPISODE = (*_SECTIONS["Current position"], "remaining", "ask")


class Work(NamedTuple):
    """A request or goal with what followed it, in each episode that returned to it. Oldest first."""

    stretches: list[tuple[int, list[Item]]]  # (the episode's position, items beginning with the request)

    @property
    def requests(self) -> list[Item]:
        return [items[0] for _, items in self.stretches]


def find(episodes: Sequence[Sequence[Item]]) -> list[Work]:
    """Two stretches are one work if their requests share a topic, or they changed the same file."""
    works: list[tuple[Work, set[frozenset[str]], set[str]]] = []
    for position, items in enumerate(episodes):
        for stretch in _stretches(items):
            subject, files = topic(stretch[0].text), _files(stretch)
            same = (w for w in works if files & w[2] or any(topics_match(subject, other) for other in w[1]))
            if not (known := next(same, None)):
                works.append(known := (Work([]), set(), set()))
            known[0].stretches.append((position, stretch))
            known[1].add(subject)
            known[2].update(files)
    return [work for work, _, _ in works if _is_under_way(work)]


def file_stem(work: Work) -> str:
    request = work.requests[0].text
    subject = topic(request)
    words = re.findall(r"[^\W_]+", request.casefold())
    telling = [word for word in words if topic(word) & subject] or words
    # A name that began with a date would be taken for a daily file.
    return "-".join(telling[:4]).lstrip("0123456789-")[:40].strip("-") or "task"


def settled_among(episodes: Sequence[Sequence[Item]], zone: tzinfo) -> set[str]:
    """The ids of what is not to be shown. What was done stays on record, unless it was retired."""
    played = [fate.item for fate in fates([item for items in episodes for item in items], 0, zone)]
    ended = {item.id for item in played if item.state in ("done", "replaced") and item.kind not in _SECTIONS["Done"]}
    return ended | {item.id for item in played if item.weight <= ASIDE or item.state == "dropped"}


def render(work: Work, settled: Container[str], other_lines: int, zone: tzinfo) -> str:
    share = (MOST_LINES - other_lines - _OVERHEAD_LINES) // len(_SECTIONS)
    if share < 1:
        return ""
    last = work.stretches[-1][0]
    lines = [f"## {inert_line(work.requests[0].text)}"]
    for heading, kinds in _SECTIONS.items():
        holds = (i for at, items in work.stretches for i in items if at == last or _carries_over(i, items[0]))
        chosen = {item.text: item for item in holds if item.kind in kinds and item.id not in settled}
        if chosen:
            lines += [f"### {heading}", *(dated_bullet(item, zone) for item in list(chosen.values())[-share:])]
    return "\n".join(lines)


def _carries_over(item: Item, request: Item) -> bool:
    """Into later episodes. An errand that was only told in the middle of the work is no step of it."""
    if item.kind == "todo":
        return not topic(item.said).isdisjoint(topic(request.text))
    return item.kind not in _OF_LAST_EPISODE


def _stretches(items: Sequence[Item]) -> list[list[Item]]:
    stretches: list[list[Item]] = []
    for item in sorted(items, key=lambda item: (item.at, item.kind not in _ANCHORS)):
        if item.kind in _ANCHORS:
            stretches.append([item])
        elif stretches:
            stretches[-1].append(item)
    return stretches


def _files(stretch: Sequence[Item]) -> set[str]:
    listings = (item.text for item in stretch if item.kind == "file")
    return {path for listing in listings for path in re.findall(r"[\w./-]*\w\.\w+", listing)}


def _is_under_way(work: Work) -> bool:
    """Asking for the weather every morning is no project: something must have been done or be left to do."""
    kinds = {item.kind for _, items in work.stretches for item in items}
    is_work = not kinds.isdisjoint(("file", "goal", "progress", "remaining", "blocker", "decision"))
    return is_work and len({position for position, _ in work.stretches}) > 1
