"""Sizes, cuts and dates, as every part of a handoff uses them."""

from datetime import date, datetime
from functools import lru_cache

from processors.handoff.inputs import Occasion

_GAP = " […] "
_LONGEST_WORD = 120


def size(text: str) -> int:
    """The length as a JavaScript gateway counts it, where an emoji is two."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2


def clip(text: str, limit: int) -> str:
    """At most `limit` characters of the start and the end. Cuts fall between words, so no value is left in half."""
    if len(text) <= limit:
        return text
    third = (limit - len(_GAP)) // 3
    if third < 1:
        return ""
    head, tail = text[: 2 * third], text[-third:]
    if (space := max(head.rfind(" "), head.rfind("\n"))) > max(0, len(head) - _LONGEST_WORD):
        head = head[:space]
    if 0 <= (space := tail.replace("\n", " ").find(" ")) < _LONGEST_WORD:
        tail = tail[space + 1 :]
    return head + _GAP + tail


def local(at: int, occasion: Occasion) -> datetime:
    return datetime.fromtimestamp(at / 1000, occasion.zone)


def day(at: int, occasion: Occasion) -> str:
    """`Thu 24 Dec`, with the year if it is another one. The weekday lets a reader work out "next Friday"."""
    return _named(local(at, occasion).date(), local(occasion.at, occasion).year)


@lru_cache(maxsize=16)  # a long history has many lines of each day, one after another
def _named(when: date, this_year: int) -> str:
    return f"{when:%a} {when.day} {when:%b}" + ("" if when.year == this_year else f" {when.year}")


def moment(at: int, occasion: Occasion) -> str:
    return f"{day(at, occasion)} {local(at, occasion):%H:%M}"
