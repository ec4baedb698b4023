"""The days and times that follow from a record by our own arithmetic, and those that a statement claims."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from typing import NamedTuple, get_args

from processors.language.dates import Lean, Mention, mentions
from processors.language.dates.spans import Calendar, Unit
from processors.language.dates.words import tokens

_ISO_DAY = re.compile(r"(?<![\w./-])(\d{4}-\d\d-\d\d)(?:T(?=\d\d:)|(?![\w/]|[.-]\w))", re.ASCII)
_CLOCK = re.compile(r"(?<![\w.])(?<!\d:)(\d\d?)(?::(\d\d)(?: ?[ap]m)?|(?:\.(\d\d))? ?[ap]m)(?!\w|:\d)", re.ASCII | re.I)
_LOOSE_CLOCK = re.compile(r"(?<![\d.:])(\d\d?)(?:[:.h点時]?(\d\d|半))?(?!\d)")
_MINUTES = {"fifteen": 15, "thirty": 30, "forty": 45}
_ORDINAL = re.compile(r"\b(\d\d?)(?:st|nd|rd|th)\b")
_YEAR = re.compile(r"(?<![\w./-])20\d\d(?![\w/-]|\.\w)", re.ASCII)
_WEEK = timedelta(7)


class Times(NamedTuple):
    days: frozenset[date] = frozenset()
    months: frozenset[date] = frozenset()  # each as its first day
    clocks: frozenset[tuple[int, int]] = frozenset()
    weekdays: frozenset[int] = frozenset()


def joined(all_times: Iterable[Times]) -> Times:
    return Times(*(frozenset().union(*parts) for parts in zip(*all_times, strict=True)))


def times_in(text: str, said: datetime) -> Times:
    """Every reading of the text: the model may have understood it better than we do."""
    found = {mention for lean in get_args(Lean) for mention in mentions(text, said, lean)}
    days = {day for mention in found for day in _readings(mention)} | set(_iso_days(text))
    days |= set(_after_durations(text, {said.date(), *(m.first for m in found if m.first == m.last)}))
    months = {day.replace(day=1) for day in days}
    clocks = {(m.clock.hour % 12, m.clock.minute) for m in found if m.clock} | set(_clocks(text))
    weekdays = {token.value for token in tokens(text) if token.kind in "Ww"} | {day.weekday() for day in days}
    return Times(frozenset(days), frozenset(months), frozenset(clocks), frozenset(weekdays))


def on_the_day(said: datetime) -> Times:
    day = said.date()
    return Times(frozenset({day}), frozenset({day.replace(day=1)}), frozenset(), frozenset({day.weekday()}))


def without_times(statement: str, said: datetime, known: Times) -> str | None:
    """The rest of the statement, or None if it has a day or a time that is not among those known."""
    for match in _ISO_DAY.finditer(statement):
        day, before = _day(match[1]), tokens(statement[: match.start()].rstrip(" ,("))[-1:]
        if day not in known.days or any(word.kind in "Ww" and word.value != day.weekday() for word in before):
            return None
    rest = _ISO_DAY.sub(" ; ", statement)
    for hour, minute, dotted in _CLOCK.findall(rest):
        if int(hour) > 24 or (int(hour) % 12, int(minute or dotted or 0)) not in known.clocks:
            return None
    rest = _CLOCK.sub(" ; ", rest)
    readings = [mention for lean in get_args(Lean) for mention in mentions(rest, said, lean)]
    for start, end in {(m.start, m.end) for m in readings if not m.is_relative}:
        if any(_is_known(m, known) for m in readings if (m.start, m.end) == (start, end)):
            rest = rest[:start] + ";".ljust(end - start) + rest[end:]
        elif rest[start:end].strip("; ") and re.search(r"[^\W\d]{3}|月", rest[start:end]):
            return None  # one in bare digits may be no date at all, and is left to be checked as a number
    if any(word.kind == "W" and word.value not in known.weekdays for word in tokens(rest)):
        return None
    rest = _ORDINAL.sub(lambda day: ";" if int(day[1]) in {each.day for each in known.days} else day[0], rest)
    years = {str(day.year) for day in known.days}
    return _YEAR.sub(lambda year: ";" if year[0] in years else year[0], rest)


def checked_moment(written: str, known: Times) -> str:
    """A due or end date in our own form, or "" if it is none or is not among those known."""
    match = re.fullmatch(r"(\d{4}-\d\d-\d\d)(?:[T ](\d\d):(\d\d)(?::00)?)?", written, re.ASCII)
    if not match or _day(match[1]) not in known.days:
        return ""
    with suppress(TypeError, ValueError):
        clock = time(int(match[2]), int(match[3]))
        if (clock.hour % 12, clock.minute) in known.clocks:
            return f"{match[1]}T{clock:%H:%M}"
    return match[1]


def _is_known(mention: Mention, known: Times) -> bool:
    if mention.last - mention.first > timedelta(300):
        return any(day.year == mention.first.year for day in known.days)
    if mention.first.day == 1 and mention.last.day >= 28:
        return mention.first in known.months
    return {mention.first, mention.last} <= known.days


def _readings(mention: Mention) -> Iterator[date]:
    yield from (mention.first, mention.last)
    if mention.last - mention.first == timedelta(6):  # a working week ends on its Friday
        yield mention.first + timedelta(4)
    elif not mention.is_sure and mention.is_relative:  # people differ on which Friday is the next
        yield mention.first + _WEEK


def _after_durations(text: str, starts: set[date]) -> Iterator[date]:
    """Where "for six weeks" or "a week on Thursday" ends."""
    for count, unit in pairwise(tokens(text)):
        if unit.kind == "U" and count.kind in "nc" and unit.value != Unit.WEEKEND:
            for start in starts:
                with suppress(ValueError, OverflowError):
                    yield Calendar(start, "future").shifted(count.value, unit.value).first


def _clocks(text: str) -> Iterator[tuple[int, int]]:
    for hour, minute in _LOOSE_CLOCK.findall(text):
        if int(hour) <= 24:
            yield int(hour) % 12, 30 if minute == "半" else int(minute or 0)
    for before, word in pairwise(tokens(f"; {text}")):
        if word.kind == "t" and not word.word[0].isdigit():
            yield 0, 0
        elif word.kind in "cn" and before.word in ("half", "halb"):
            yield (word.value - (before.word == "halb")) % 12, 30
        elif word.kind == "c" and before.kind == "a":
            yield word.value % 12, 0
        elif before.kind == "c" and word.word in _MINUTES:
            yield before.value % 12, _MINUTES[word.word]


def _iso_days(text: str) -> Iterator[date]:
    return filter(None, map(_day, _ISO_DAY.findall(text)))


def _day(written: str) -> date | None:
    try:
        return date.fromisoformat(written)
    except ValueError:
        return None
