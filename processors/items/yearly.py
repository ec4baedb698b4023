"""Birthdays and anniversaries, which are never over."""

from calendar import monthrange
from collections.abc import Sequence
from datetime import date

from processors.patterns import compiled
from processors.turns import DOUBTFUL, Item

_NOTICE = 21  # days
# "Her birthday is next Friday" and "the birthday is moved to the 9th" may mean the party.
_YEARLY = (
    r"(?i)(?:\b(?:birthday|bday|anniversary|geburtstag|hochzeitstag|cumpleaños|anniversaire|aniversário)"
    r"(?: (?:de|da|do|von)(?: \w+){1,2})?(?::| (?:is|falls|ist|es|est|é))(?: (?:on|the|am|der|el|le|dia))*"
    r"(?: \w+\.?)? |生日是)\d\d?(?![\d,.]\d|\d)"
)
_OF_A_PARTY = r"(?i)\b(?:for|für|para|pour)(?: [\w'’]+){1,3} $"  # "the table for Tom's birthday is 3 May"


def is_yearly(item: Item) -> bool:
    is_dated = (item.due or item.until) and item.kind in ("event", "fact", "value") and item.weight > DOUBTFUL
    return bool(is_dated and "T" not in item.due and _occasion(item.said))


def _occasion(text: str) -> str:
    """The words before its day, as "mum's birthday is". Empty if it names no such day."""
    found = compiled(_YEARLY).search(text)
    if not found or compiled(_OF_A_PARTY).search(text, 0, found.start()):
        return ""
    return text[: found.end()].rpartition(", ")[2].rstrip("0123456789").casefold()


def in_their_seasons(items: Sequence[Item], today: str) -> list[Item]:
    """`items` are oldest first. Of two days for the same birthday, only the one told last comes round again."""
    last = {_occasion(item.said): place for place, item in enumerate(items) if is_yearly(item)}
    places = set(last.values())
    return [_in_its_season(item, today) if place in places else item for place, item in enumerate(items)]


def _in_its_season(item: Item, today: str) -> Item:
    """It is an event for the weeks before its day, and a fact for the rest of the year."""
    if item.due and max(item.due, item.until) >= today:
        return item
    try:
        now, day = date.fromisoformat(today), date.fromisoformat(item.due or item.until)
    except ValueError:  # someone may have typed it into the notes
        return item
    days = (date(y, day.month, min(day.day, monthrange(y, day.month)[1])) for y in (now.year, now.year + 1))
    coming = next(each for each in days if each >= now)
    if (coming - now).days > _NOTICE:
        return item._replace(kind="fact", due="", until="")
    return item._replace(kind="event", due=str(coming), until="")
