"""The date that opens the line of an event or a to-do."""

import re
from datetime import date

from processors.handoff.inputs import Occasion
from processors.handoff.reach import VITAL
from processors.handoff.text import local
from processors.items.health import has_dose, warns
from processors.language.dates import spans_in
from processors.language.dates.timing import timing
from processors.language.dates.words import may_name_a_day, names_a_habit
from processors.language.irregular import is_past
from processors.language.reading import read
from processors.turns import DAY, GLOSS, HEALTH, Item

_STAYS = re.compile(r"(?i)\b(?:through|until|till?|back|nights|stay\w*|zurück|hasta|jusqu)\b")
_GOES_ON = re.compile(r"(?i)\b(?:through|thru|until|till?|up to|from|bis|ab|hasta|desde|jusqu|até)\b")
_PARTED = re.compile(r"[,.;] ")
_BOOKED_AHEAD = 180 * DAY
_BRIEF = 80  # characters


def due(item: Item, occasion: Occasion) -> str:
    today = local(occasion.at, occasion).date()

    def named(text: str) -> str:
        try:
            when = date.fromisoformat(text[:10])
        except ValueError:  # someone mistyped it in the notes
            return text[:10]
        return f"{when:%a} {when.day} {when:%b}" + (f" {when.year}" if when.year != today.year else "")

    lead = "" if item.kind == "event" else "was due " if item.due[:10] < str(today) else "by "
    end = f" {'and' if _has_two_dates(item, occasion) else 'to'} {named(item.until)}" if item.until else ""
    return f"{lead}{named(item.due)} {item.due[11:]}".rstrip() + end


def as_an_event(item: Item, occasion: Occasion) -> Item:
    """ "The MOT runs out on 29 July" was told as a fact, and is a date ahead all the same. Others are as they were."""
    if item.kind not in ("fact", "value") or item.pinned or item.due:
        return item
    if item.weight >= HEALTH:
        return _as_an_appointment(item, occasion)
    if item.weight >= VITAL or not item.until or _GOES_ON.search(item.said):
        return item
    said = local(item.at, occasion)
    days = {(str(each.first), str(each.last)) for each in spans_in(item.said, said) if each.last > said.date()}
    return item._replace(kind="event", due=item.until, until="") if days == {(item.until, item.until)} else item


def _as_an_appointment(item: Item, occasion: Occasion) -> Item:
    """Only until its day. "Mum's chemotherapy is on Friday at 10" then goes on as the health fact that it is."""
    if occasion.at - item.at > _BOOKED_AHEAD or not may_name_a_day(item.said):
        return item
    if has_dose(item) or names_a_habit(item.said) or warns(item):
        return item
    when = timing(item.said, item.text.partition(GLOSS)[2], local(item.at, occasion))
    is_all_it_says = len(item.said) < _BRIEF and not _GOES_ON.search(item.said) and not _PARTED.search(item.said)
    words = read(item.said)
    has_happened = any(map(is_past, words.units)) and not words.has("changed") and not _PARTED.search(item.said)
    is_booked = not (when.until or has_happened) and ("T" in when.due or is_all_it_says)
    is_ahead = when.due[:10] >= str(local(occasion.at, occasion).date())
    return item._replace(kind="event", due=when.due) if is_booked and is_ahead else item


def _has_two_dates(item: Item, occasion: Occasion) -> bool:
    """As "viewings on Wednesday and Saturday" has, with nothing on the days between."""
    found, ends = spans_in(item.text, local(item.at, occasion)), {item.due[:10], item.until}
    is_span = any({str(each.first), str(each.last)} == ends for each in found) or bool(_STAYS.search(item.text))
    return not is_span and ends <= {str(each.first) for each in found}
