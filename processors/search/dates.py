"""The days that a query names, such as "in May 2023" or "2023-05-08"."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import NamedTuple

_NAMES = """january januar;february februar;march märz;april;may mai;june juni;july juli;august;september;
    october oktober;november;december dezember"""
_MONTHS = {name: number for number, names in enumerate(_NAMES.split(";"), 1) for name in names.split()}
_DAY = r"(\d\d?)(?:st|nd|rd|th|\.)?"
_WORDED = re.compile(rf"\b(?:{_DAY} ?(?:of )?)?({'|'.join(_MONTHS)})\b(?: {_DAY}\b)?(?:,? ?(\d{{4}})\b)?")
_NUMERIC = re.compile(r"(?<!\d)(\d{4})[-年](\d\d?)(?:[-月](\d\d?))?(?!\d)")
_TOLD_WITHIN = timedelta(days=7)  # people tell of a day during the days after it


class Period(NamedTuple):
    year: int | None
    month: int
    day: int | None

    def nearness(self, day: date) -> float:
        """From 1 for a day within the period, down to 0."""
        best = 0.0
        for year in [self.year] if self.year else [day.year, day.year - 1]:
            with suppress(ValueError, OverflowError):
                first = date(year, self.month, self.day or 1)
                last = first if self.day else (first + timedelta(days=31)).replace(day=1) - timedelta(days=1)
                if first <= day <= last + _TOLD_WITHIN:
                    best = max(best, 1.0 if day <= last else 0.5)
        return best


def periods(query: str) -> list[Period]:
    found = [Period(int(year), int(month), int(day) if day else None) for year, month, day in _NUMERIC.findall(query)]
    for match in _WORDED.finditer(text := " ".join(query.lower().split())):
        before, month, after, year = match.groups()
        # "May" and "march" are words too.
        if before or after or year or text[: match.start()].endswith(("in ", "im ", "of ", "during ")):
            day = before or after
            found.append(Period(int(year) if year else None, _MONTHS[month], int(day) if day else None))
    return found


class Mention(NamedTuple):
    start: int
    end: int
    first: date
    last: date


def mentions(text: str, now: datetime) -> list[Mention]:
    found = []
    for year, month, day in periods(text):
        with suppress(ValueError, OverflowError):
            first = date(year or now.year - (month > now.month), month, day or 1)
            last = first if day else (first + timedelta(days=31)).replace(day=1) - timedelta(days=1)
            found.append(Mention(0, 0, first, last))
    return found
