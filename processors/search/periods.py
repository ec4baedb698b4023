"""When the talk that a message asks about took place. People give that more loosely than they give an appointment."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import NamedTuple

from processors.language import dates

_DAYS = {"day": 1, "tag": 1, "week": 7, "woche": 7, "month": 30, "monat": 30, "year": 365, "jahr": 365}
_UNIT = rf"(?P<unit>{'|'.join(_DAYS)})(?:s|e?n)?\b"
# Each with how many of its unit lie between today and its two ends.
_VAGUE = [
    (re.compile(pattern, re.IGNORECASE), most, least)
    for pattern, most, least in [
        (rf"\b(?:few|several) {_UNIT} ago\b", 6, 2),
        (rf"\bvor (?:ein paar|einigen) {_UNIT}", 6, 2),
        (rf"\b(?:(?:past|last) (?:few|several)|den letzten(?: paar)?) {_UNIT}", 5, 0),
        (rf"\bthe past {_UNIT}", 1, 0),
        (rf"\bthe other (?=day){_UNIT}", 7, 1),
    ]
]
_SINCE_ITS_START = re.compile(r"(?i)\bsince the (?:start|beginning) of (?:the|this) (week|month|year)\b")
# Nobody counts "three weeks ago" or "two months ago" to the day.
_AGO = re.compile(r"(?i) ago$|^(?:vor|hace|il y a|há) |前$")
_LEEWAYS = (
    (re.compile(r"(?i)week|fortnight|woche|seman|semain|周|星期"), timedelta(days=3)),
    (re.compile(r"(?i)month|monat|\bm[eê]s|mois|月"), timedelta(days=15)),
)
_SINCE = re.compile(r"(?i)\b(?:since|seit|desde|depuis)\b[^,.;?!]*$")
_WANTS_ADVICE = re.compile(r"(?i)\b(?:should|shall|recommend|suggest)\b")
_IN_THE_PAST = re.compile(r"(?i)\b(?:did|(?<=\w )was|were|said|told)\b")  # "Was" opens a German question


class Period(NamedTuple):
    start: int  # of its words in the text
    end: int
    days: tuple[date, date] | None  # the first and last; none if the words do not say when something was said


def periods(text: str, now: datetime) -> list[Period]:
    """In the order of the text."""
    found: list[Period] = []
    for new in (*_vague(text, now.date()), *_named(text, now)):
        if not any(old.start < new.end and new.start < old.end for old in found):
            found.append(new)
    return sorted(found)


def ahead(text: str, now: datetime) -> list[tuple[date, date]]:
    """The other reading of its days. "What is on on Friday?" asks what was said about a day that is yet to come."""
    return [] if _IN_THE_PAST.search(text) else [(day.first, day.last) for day in dates.mentions(text, now, "future")]


def _vague(text: str, today: date) -> Iterator[Period]:
    for pattern, most, least in _VAGUE:
        for match in pattern.finditer(text):
            unit = timedelta(_DAYS.get(match["unit"].lower(), 1))
            yield Period(*match.span(), (today - most * unit, today - least * unit))
    for match in _SINCE_ITS_START.finditer(text):
        starts = {"week": today - timedelta(today.weekday()), "month": today.replace(day=1)}
        yield Period(*match.span(), (starts.get(match[1].lower(), today.replace(month=1, day=1)), today))


def _named(text: str, now: datetime) -> Iterator[Period]:
    today = now.date()
    for mention in dates.mentions(text, now, "past"):
        first, last, words = mention.first, mention.last, text[mention.start : mention.end]
        # "What should I cook tonight?" does not ask what was said today.
        is_ahead = first == last == today and _WANTS_ADVICE.search(text) and not _IN_THE_PAST.search(text)
        if first == last and _AGO.search(words):
            leeway = next((days for unit, days in _LEEWAYS if unit.search(words)), timedelta())
            first, last = first - leeway, last + leeway
        if _SINCE.search(text, 0, mention.start):
            last = max(last, today)
        yield Period(mention.start, mention.end, None if is_ahead else (first, last))
