"""The calendar's side: which days are meant, once the words are understood."""

from contextlib import suppress
from datetime import date, time, timedelta
from enum import IntEnum
from typing import Literal, NamedTuple

Lean = Literal["future", "past", "nearest"]


class Mention(NamedTuple):
    start: int
    end: int
    first: date
    last: date
    clock: time | None
    is_relative: bool
    is_sure: bool
    is_half_known: bool = True  # false if nothing said in which half of the day the clock's hour lies


class Span(NamedTuple):
    first: date
    last: date
    is_relative: bool = True
    is_sure: bool = True


class Unit(IntEnum):
    DAY, WEEK, MONTH, YEAR, WEEKEND, FORTNIGHT = range(6)


def clock(hour: int, minute: int, is_after_noon: bool | None) -> time | None:
    """Where nothing says which half of the day, "at 3" is in the afternoon and "at 9" in the morning."""
    if is_after_noon is None:
        is_after_noon = 1 <= hour <= 6 or hour == 12
    if 1 <= hour <= 12:
        hour = hour % 12 + 12 * is_after_noon
    return time(hour, minute) if hour < 24 and minute < 60 else None


class Calendar(NamedTuple):
    """Every method raises ValueError for a day that does not exist."""

    today: date
    lean: Lean

    def shifted(self, count: int, unit: int = Unit.DAY) -> Span:
        if unit in (Unit.MONTH, Unit.YEAR):
            month = self.period(count * (12 if unit == Unit.YEAR else 1), Unit.MONTH)
            day = month.first.replace(day=min(self.today.day, month.last.day))
        else:
            day = self.today + timedelta(count * (1 if unit == Unit.DAY else 14 if unit == Unit.FORTNIGHT else 7))
        return Span(day, day)

    def period(self, step: int, unit: int) -> Span:
        if unit == Unit.YEAR:
            return Span(date(self.today.year + step, 1, 1), date(self.today.year + step, 12, 31))
        if unit == Unit.MONTH:
            year, month = divmod(self.today.year * 12 + self.today.month - 1 + step, 12)
            return self.month(month + 1, year)._replace(is_relative=True)
        if unit not in (Unit.WEEK, Unit.WEEKEND):
            raise ValueError("no period of the calendar")
        monday = self.today + timedelta(7 * step - self.today.weekday())
        is_weekend = unit == Unit.WEEKEND
        is_sure = not (is_weekend and step == 1 and self.today.weekday() < 5)
        return Span(monday + timedelta(5 * is_weekend), monday + timedelta(6), True, is_sure)

    def month(self, month: int, year: int | None = None, step: int | None = None) -> Span:
        if year is None:
            ahead = (month - self.today.month) % 12
            if step:
                ahead = (ahead or 12) if step > 0 else ahead - 12
            elif ahead > {"future": 10, "nearest": 6, "past": 0}[self.lean]:
                ahead -= 12
            return self.period(ahead, Unit.MONTH)
        first = date(year, month, 1)
        return Span(first, (first + timedelta(31)).replace(day=1) - timedelta(1), False)

    def weekday(self, weekday: int, step: int | None = None, week: int | None = None) -> Span:
        within = weekday - self.today.weekday()
        ahead, is_sure = within % 7, True
        if week is not None:
            ahead = within + 7 * week
        elif step:  # while this week has such a day on that side, people differ on which one they mean
            ahead = step * (step * within % 7 or 7)
            is_sure = step * within <= 0 and ahead not in (1, 2)
            ahead += 7 * (step > 0 and within in (1, 2))  # so near a day is seldom called "next"
        elif ahead == 0:
            if step is None:
                ahead, is_sure = {"future": 7, "nearest": 0, "past": -7}[self.lean], False
        elif step == 0 and self.lean != "future":
            ahead = within
        elif ahead > {"future": 6, "nearest": 3, "past": 0}[self.lean]:
            ahead -= 7
        return self.shifted(ahead)._replace(is_sure=is_sure)

    def day(self, day: int, month: int | None, year: int | None = None, weekday: int | None = None) -> Span:
        if year and month:
            months = [(year, month)]
        elif month:
            months = [(self.today.year + step, month) for step in (-1, 0, 1)]
        else:
            count = self.today.year * 12 + self.today.month - 1
            months = [(near // 12, near % 12 + 1) for near in range(count - 2, count + 3)]
        options = []
        for pair in months:
            with suppress(ValueError):
                options.append(date(*pair, day))
        # A named day just on the wrong side of today is still that one, not the one a year off.
        behind, ahead = (45, 7) if month else (0, 0)

        def cost(option: date) -> tuple[bool, bool, int]:
            gap = (option - self.today).days
            is_against = {"future": gap < -behind, "past": gap > ahead, "nearest": False}[self.lean]
            fits = option.weekday() == weekday and abs(gap) <= (330 if month else 45)
            return not fits, is_against, abs(gap)

        best = min(options, key=cost)
        return Span(best, best, month is None, weekday in (None, best.weekday()))


def day_near(named: date, day: int, is_later: bool = False) -> date:
    """The nearest date with this day of the month, or the first after `named`."""
    return Calendar(named, "future" if is_later else "nearest").day(day, None).first
