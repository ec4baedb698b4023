"""The lines that a handoff could hold: each a current item, with what it needs in order to be understood."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from processors.handoff import sayings
from processors.handoff.antecedents import antecedents
from processors.handoff.due import as_an_event, due
from processors.handoff.glosses import without_idle_gloss
from processors.handoff.inputs import Occasion, Past
from processors.handoff.reach import VITAL, never_distant, within_reach
from processors.handoff.suspects import without_the_suspect
from processors.handoff.text import clip, day, local
from processors.inert import inert_line
from processors.items.health import is_overtaken, warns
from processors.items.lifecycle import Fate, fates, is_over
from processors.items.similarity import topic
from processors.language.prose import in_one_line
from processors.turns import DAY, HEALTH, HOUR, MADE, RESULT_KINDS, SAID_AFTER, STANDING_KINDS, Item, Kind

_LONGEST_ITEM, _LONGEST_EARLIER, _LONGEST_WAS = 600, 260, 180
_WORK_FADES = 3 * DAY  # of later talk, after which a day of work is no longer the last day
_ONE_PIECE = HOUR  # outcomes that follow a request this closely are its result
_TELLING_CHARS = 80  # a line may cut a longer item short
_MOST_EARLIER = 5
_A_WHILE = HOUR // 3
ID_CHARS = 8
EARLIER = " | Earlier, "


class Line(NamedTuple):
    items: Sequence[Item]  # the newest first
    text: str
    kind: Kind
    weight: float
    due: str

    @property
    def at(self) -> int:
        return self.items[0].at


def lines_of(past: Past, occasion: Occasion, with_work: bool) -> list[Line]:
    """Oldest first."""
    since = _last_day(past)
    # Older work could only be over, and a long history holds more of it than of anything else.
    pool = [item for item in past.items if _lasts(item) or item.at >= since or item.supersedes or item.revises]
    pool, edge = within_reach(pool, today := str(local(occasion.at, occasion).date()), past.links)
    found = [fate for fate in fates(pool, occasion.at, occasion.zone, past.links) if fate.item.state == "current"]
    found = [f for f in found if f.item.at >= edge or any(never_distant(item, today) for item in (f.item, *f.doubts))]
    found = [f for f in found if f.item.kind in STANDING_KINDS or f.item.pinned or f.doubts or with_work]
    timely = {fate.item for fate in found if _lasts(fate.item) or fate.item.at >= since}
    shown = [fate for fate in found if fate.item in timely or any(map(_lasts, fate.doubts))]
    shown = without_the_suspect(shown, lambda item: item in timely and not is_over(item, occasion.at, today), occasion)
    # A doubted item is shown behind the item that casts doubt on it, and nowhere else.
    held = {old for fate in shown for old in fate.doubts}
    by_item = {fate.item: fate for fate in shown}
    last_result = max((fate.item.at for fate in shown if fate.item.kind == "outcome"), default=0)
    answered = _answered(pool)
    lines = []
    free = sayings.in_order_said([fate for fate in shown if fate.item not in held], pool)
    before = antecedents(pool, {fate.item.id for fate in free})
    for piece in _pieces(free):
        if piece[-1].item.kind == "task" and piece[-1].item.at < max(since, last_result):
            continue  # the work has moved on
        if piece[-1].item.kind == "task" and piece[-1].item in answered:
            continue  # its result has been put out of date, and by itself it would pass for an open request
        doubts = _without_old_steps([fate.item for fate in piece], _doubted(piece, by_item), today)
        line = _line(piece, doubts, before.get(piece[0].item.id, ""), occasion)
        lines += [line] if with_work or line.kind in STANDING_KINDS or line.items[0].pinned else []
    return lines


def stands_in(text: str, item: Item) -> bool:
    """Whether a handoff shows it."""
    return inert_line(item.said).removeprefix("\\")[:_TELLING_CHARS] in text


def _lasts(item: Item) -> bool:
    return (
        item.kind in STANDING_KINDS
        or item.pinned
        or item.kind in ("ask", "remaining")
        or _is_made(item)
        or item.state != "current"
    )


def _is_made(item: Item) -> bool:
    return item.kind in ("outcome", "task") and item.weight >= MADE


def _last_day(past: Past) -> int:
    """When the last day of work began. A reset does not end it, and neither does a day of small talk."""
    latest = max((item.at for item in past.items if item.kind not in STANDING_KINDS), default=0)
    return latest - 20 * HOUR if past.last_activity - latest <= _WORK_FADES else past.last_activity


def _answered(items: Sequence[Item]) -> set[Item]:
    work = sorted(
        (item for item in items if item.kind in ("task", *RESULT_KINDS)), key=lambda item: (item.at, item.text)
    )
    return {task for task, result in pairwise(work) if result.kind in RESULT_KINDS and result.at - task.at < _ONE_PIECE}


def _doubted(piece: Sequence[Fate], by_item: dict[Item, Fate]) -> list[Item]:
    """What it casts doubt on, and what those do in turn. Newest first."""
    chain = list(piece)
    for fate in chain:
        chain += [by_item[old] for old in fate.doubts if old in by_item]
    return sorted((fate.item for fate in chain[len(piece) :]), key=lambda item: -item.at)


def _without_old_steps(news: list[Item], doubted: list[Item], today: str) -> list[Item]:
    """A dose may change for years, and a line that outgrew the budget would be left out whole."""
    kept: list[Item] = []
    for old in doubted:
        is_step = old.weight >= HEALTH and not (old.pinned or warns(old) or old.due[:10] >= today)
        if not (is_step and kept and (len(kept) >= _MOST_EARLIER or is_overtaken(old, [*news, *kept]))):
            kept.append(old)
    return kept


def _pieces(shown: Sequence[Fate]) -> list[list[Fate]]:
    """A request goes together with the results that followed it, and the parts of a message with each other."""
    pieces: list[list[Fate]] = []
    work: list[Fate] = []
    for fate in shown:
        follows = work and fate.item.at - work[-1].item.at < _ONE_PIECE and fate.item.speaker == "assistant"
        if follows and fate.item.kind in RESULT_KINDS and not _is_other_work(fate.item, [each.item for each in work]):
            work[2:] = [fate]  # its first result, and how it ended
        elif pieces and sayings.go_together([each.item for each in (*pieces[-1], fate)]):
            pieces[-1].append(fate)
        else:
            pieces.append([fate])
            is_part_of_it = fate.item.kind == "file" or work and fate.item.turn == work[0].item.turn
            work = pieces[-1] if fate.item.kind == "task" else work if is_part_of_it else []
    return pieces


def _is_other_work(result: Item, piece: Sequence[Item]) -> bool:
    """After a draft, a failure or a pause, a result that shares no word with the work is not how it ended."""
    last = piece[-1]
    has_ended = len(piece) > 1 and (_is_made(last) or last.kind == "blocker" or result.at - last.at > _A_WHILE)
    return has_ended and all(topic(result.text).isdisjoint(topic(item.text)) for item in piece)


def _line(piece: Sequence[Fate], doubts: list[Item], antecedent: str, occasion: Occasion) -> Line:
    parts = [as_an_event(fate.item, occasion) for fate in piece]
    words = [_words(item, _LONGEST_ITEM) for item in parts]
    if parts[0].kind == "task" and parts[1:]:
        first, last, text = parts[0], parts[-1], f"{words[0]} → assistant: {' Then: '.join(words[1:])}"
    else:
        first = last = sayings.leading(parts)
        text = in_one_line(words) + (f"{SAID_AFTER}{antecedent})" if antecedent else "")
    for old in (old for fate in piece for old in fate.was[:1] if old.text not in text):
        text += f" (was: {clip(old.said, _LONGEST_WAS)})"
    text = _dated(first, text, occasion)
    text += "".join(f"{EARLIER}{_dated(old, _words(old), occasion)}" for old in doubts)
    items = [*(fate.item for fate in reversed(piece)), *doubts]
    lead = max([last, *doubts], key=_need)
    lead = last if last.kind == "event" and lead.weight < HEALTH else lead
    if lead.due and not first.due:  # or the day on which the newer words were said would pass for that date
        text = f"{due(lead, occasion)}, unless this changed it — {text}"
    weight = max(1.0 if item.pinned else item.weight for item in items)
    return Line(items, "\n- " + inert_line(text), lead.kind, weight, lead.due)


def _need(item: Item) -> tuple[float, ...]:
    """Of the items that share a line, the most needed gives it its place. So a date ahead stays under Upcoming."""
    return item.weight >= HEALTH, item.weight >= VITAL, bool(item.due), item.kind in STANDING_KINDS, item.weight


def _dated(item: Item, text: str, occasion: Occasion) -> str:
    said = _said(item, occasion)
    if not item.due:
        return f"{said}: {text}"
    text = text.removesuffix(f" ({item.due.replace('T', ' ')})")  # a model's item ends so, for the notes' sake
    return f"{due(item, occasion)} — {text} ({said})"


def _said(item: Item, occasion: Occasion) -> str:
    return day(item.at, occasion) + (f", {item.speaker[:40]}" if item.speaker else "")


def _words(item: Item, limit: int = _LONGEST_EARLIER) -> str:
    has_more = item.kind == "outcome" and item.turn and (_is_made(item) or item.text.endswith("…"))
    return clip(without_idle_gloss(item), limit) + (f" [id {item.turn[:ID_CHARS]}]" if has_more else "")
