"""Birthdays and anniversaries, which are never over."""

from calendar import monthrange
from datetime import date

from processors.patterns import compiled
from processors.turns import DOUBTFUL, Item

_NOTICE = 21  # days
# "Her birthday is next Friday" and "the birthday is moved to the 9th" may mean the party.
_YEARLY = (
    r"(?i)(?:\b(?:birthday|bday|anniversary|geburtstag|hochzeitstag|cumpleaños|anniversaire|aniversário)"
    r"(?: (?:de|da|do|von)(?: \w+){1,2})?(?::| (?:is|falls|ist|es|est|é))(?: (?:on|the|am|der|el|le|dia))*"
    r"(?: \w+\.?)? |生日是)\d"
)


def is_yearly(item: Item) -> bool:
    is_dated = (item.due or item.until) and item.kind in ("event", "fact", "value") and item.weight > DOUBTFUL
    return bool(is_dated and "T" not in item.due and compiled(_YEARLY).search(item.said))


def in_its_season(item: Item, today: str) -> Item:
    """It is an event for the weeks before its day, and a fact for the rest of the year."""
    if not is_yearly(item) or item.due and max(item.due, item.until) >= today:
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
