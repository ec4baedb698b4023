"""When the thing that an item speaks of is due."""

import re
from datetime import datetime
from typing import NamedTuple

from processors.language.dates import Mention, mentions, spans_in
from processors.language.reading import read

_LONGEST_DAYS = 90  # "in 2028" is no appointment
_HALF_A_YEAR = 182
_PAST = re.compile(
    r"(?i)\b(?:was|were|went|ago|died|passed away|bought|sold|war|fue|était|(?:i|we|i've|we've)(?: \w+)? \w{3,}ed)\b"
    r"[^.;!?]{0,70}$"
)
_PLANNED = re.compile(r"(?i)\b(?:plan|book|schedul|regist|sign|mov|push|agree|decid|invit|reserv|will|due|going|need)")
_NOT_THEN = re.compile(
    r"(?i)(?:\b(?:instead of|rather than|replacing|(?<!why )(?<!if )not|(?:an)?statt|nicht|en (?:vez|lugar) del?"
    r"|em vez d[eao]|au lieu d[eu]|вместо) (?:on |am |le )?(?:the )?|不是)$"
)
_MOVED_TO = re.compile(
    r"(?i)(?:\b(?:(?:moved?|shifted|pushed|postponed|rescheduled)(?: \w+)? to|now it'?s|(?:pasa|movi|cambi)\w* al?"
    r"|(?:décalée?|reportée?) (?:à|au)) (?:the )?|[改换換挪推]到)$"
)
# Up to the new date. In "moved from August 10 to the 28th", that needs the old one's month.
_MOVE = re.compile(
    r"(?i)\b(?:mov(?:e[ds]?|ing)|pushed|postponed|rescheduled|changed|switched|shifted|bumped|slipped|extended|forward)"
    r"\b(?P<what>[^.;]{1,40}?)from "
    r"(?:(?P<month>[a-z]{3,9} )(?<!day )\d\d?\w* to (?:the )?(?=\d)|[^.;]{2,30}? to )"
    r"|\bvo[nm] [^,;]{2,30}? auf |[从從][^，。]{2,12}?(?=[改换換挪推])"
    r"|\b(?:movi\w+|cambi\w+|pas[aó]|décalée?|reportée?) (?:del?|du) [^.;]{2,30}? (?=(?:al?|à|au) )"
)


class Timing(NamedTuple):
    due: str = ""
    until: str = ""
    soonest: str = ""  # the last day of the stretch that ends first, which is when a to-do is due
    is_fixed: bool = False  # it has a time of day or a first and last day, or is counted from when it was said


def timing(said: str, restated: str, at: datetime) -> Timing:
    """The assistant's date wins, since a capable model has worked it out. An unsure one stays as it was said."""
    own, theirs = _ahead(said, at), _ahead(restated, at)
    own, theirs = ([d for d in each if not _is_period(d)] or each for each in (own, theirs))
    if not (found := _by_the_calendar(theirs) or [date for date in own or theirs if date.is_sure]):
        return Timing()
    first, last = min(found, key=lambda date: date.first), max(date.last for date in found)
    timed = [date for date in (first, *own) if date.clock and date.first == first.first and not _is_period(date)]
    clock = next((date.clock for date in timed if _is_clock_plain(date)), None)
    start = max(first.first, at.date())
    due = f"{start}T{clock:%H:%M}" if clock else str(start)
    is_counted = read(said).has("day") and not (_is_period(first) and first.first <= at.date())  # not "this week"
    is_fixed = bool(timed) or is_counted or any(_is_range(date) and not date.is_relative for date in own)
    return Timing(due, str(last) if last > start else "", str(min(date.last for date in found)), is_fixed)


def adds_a_date(said: str, restated: str, at: datetime) -> bool:
    def named(text: str) -> bool:
        return any(not date.is_relative for date in _ahead(text, at))

    return named(restated) and not named(said)


def last_named_day(text: str, at: datetime) -> str:
    """Of the days ahead, if the calendar names each of them. A bare weekday may be a habit."""
    found = _ahead(text, at)
    return str(max(date.last for date in found)) if found and not any(date.is_relative for date in found) else ""


def names_today(text: str, at: datetime) -> bool:
    """And no later day."""
    return max((date.last for date in mentions(text, at, "future")), default=None) == at.date()


def _ahead(text: str, at: datetime) -> list[Mention]:
    text = _without_old_date(text, at)
    found = spans_in(text, at)
    new = next((n for n, date in enumerate(found) if n and _MOVED_TO.search(text[: date.start][-32:])), 0)
    return [
        date
        for date in found[new == 1 :]  # "he is away tomorrow, so it is moved to Thursday"
        if (date.last > at.date() or date.last == at.date() and date.clock and date.clock > at.time())
        and (date.last - date.first).days < _LONGEST_DAYS
        and (_is_range(date) or not _is_a_start(date, text))
        and not _NOT_THEN.search(text, max(0, date.start - 24), date.start)
        and not _is_past(date, text, at)
    ]


def _is_past(date: Mention, text: str, at: datetime) -> bool:
    """Said in May, "I was in hospital in March" does not mean next March."""
    is_wrapped = (date.first - at.date()).days > _HALF_A_YEAR and str(date.first.year) not in text
    return is_wrapped and bool(_PAST.search(text[: date.start])) and not _PLANNED.search(text[: date.start])


def _by_the_calendar(found: list[Mention]) -> list[Mention]:
    """Those that name their month, or share it as in "Monday 14 and Tuesday 15 June"."""
    named = [date for date in found if not date.is_relative]
    shared = (d for d in found if d.is_relative and any(0 < other.start - d.end <= len(" and ") for other in named))
    return [*named, *(date for date in shared if date.is_sure and date.first.month == named[0].first.month)]


def _without_old_date(text: str, at: datetime) -> str:
    """What is moved from Wednesday to Friday does not last from one to the other."""
    if move := _MOVE.search(text):
        rest = (move["month"] or "on ") + text[move.end() :]
        if any(date.start <= len("on the ") for date in mentions(rest, at, "future")):
            return text[: move.start()] + (move["what"] or "") + rest
    return text


def _is_clock_plain(date: Mention) -> bool:
    """Nobody sees the dentist at three in the night, but "at seven" may be a train or a concert."""
    return date.is_half_known or not date.clock or date.clock.hour % 12 not in (6, 7, 8)


def _is_a_start(date: Mention, text: str) -> bool:
    """As "from the 9th" is, and "back from Rome on the 9th" is not."""
    before = read(text[max(0, date.start - 24) : date.start])
    cues = [place for place in range(len(before.units)) if "onward" in before.at(place)]
    return bool(cues) and all(len(unit) <= 3 and unit not in before.names for unit in before.units[cues[-1] + 1 :])


def _is_period(date: Mention) -> bool:
    return date.last > date.first and not _is_range(date)


def _is_range(date: Mention) -> bool:
    """As "3 to 9 May" is. A period such as "next week" or "May 2027" is not."""
    days = (date.last - date.first).days + 1
    is_week = date.is_relative and date.first.weekday() == 0 and days == 7
    return days > 1 and not is_week and not (date.first.day == 1 and days >= 28)
