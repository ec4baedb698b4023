"""The date that opens the line of an event or a to-do."""

import re
from datetime import date

from processors.handoff.inputs import Occasion
from processors.handoff.reach import VITAL
from processors.handoff.text import local
from processors.language.dates import spans_in
from processors.turns import Item

_STAYS = re.compile(r"(?i)\b(?:through|until|till?|back|nights|stay\w*|zurück|hasta|jusqu)\b")
_GOES_ON = re.compile(r"(?i)\b(?:through|thru|until|till?|up to|from|bis|ab|hasta|desde|jusqu|até)\b")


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
    is_plain = item.kind in ("fact", "value") and item.weight < VITAL and not item.pinned
    if not (is_plain and item.until) or item.due or _GOES_ON.search(item.said):
        return item
    said = local(item.at, occasion)
    days = {(str(each.first), str(each.last)) for each in spans_in(item.said, said) if each.last > said.date()}
    return item._replace(kind="event", due=item.until, until="") if days == {(item.until, item.until)} else item


def _has_two_dates(item: Item, occasion: Occasion) -> bool:
    """As "viewings on Wednesday and Saturday" has, with nothing on the days between."""
    found, ends = spans_in(item.text, local(item.at, occasion)), {item.due[:10], item.until}
    is_span = any({str(each.first), str(each.last)} == ends for each in found) or bool(_STAYS.search(item.text))
    return not is_span and ends <= {str(each.first) for each in found}
