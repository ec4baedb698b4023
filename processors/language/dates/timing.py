"""When the thing that an item speaks of is due."""

import re
from datetime import datetime, timedelta
from typing import NamedTuple

from processors.language.dates import Mention, mentions
from processors.language.dates.void import dates_that_hold, without_old_date
from processors.language.dates.words import names_a_habit, weekdays
from processors.language.irregular import is_past
from processors.language.reading import read
from processors.language.sentences import sentences

_LONGEST_DAYS = 90  # "in 2028" is no appointment
_COUNTS_DAYS = re.compile(
    r"(?i)\b(?:days?|weeks?|weekend|fortnight|tagen|wochen?|d[ií]as|semanas?|jours|semaines?)\b|[天周]后"
)
_UNTIL = re.compile(r"(?i)\b(?:until|till|jusqu['’](?:à|au))(?: the)? $")
_TOMORROW = re.compile(r"(?i)\b(?:tomorrow|tmrw?|(?<!heute )morgen|(?<!a )mañana|demain|amanhã|завтра)\b|明[天早]")
_BEDTIME = 4  # the hour
_ZONE = re.compile(r"(?:\d|[ap]m) (?:[A-Z]\w+(?: [A-Z]\w+)? time|[PMCE][SD]?T|UTC|GMT|CES?T|[BIJ]ST|AE[SD]T)\b")
_CLAUSE_END = re.compile("[,.;!?]")
_ONLY_TODAY = re.compile(
    r"(?i)\b(?:(?:^|just |only )for to(?:day|night)|to(?:day|night) only|for the rest of (?:the day|today)"
    r"|^today,? i['’]?m (?:at|in|off|out|working from)(?!.* is )|nur (?:für )?heute|s[oó]lo por hoy)\b(?!['’]s)"
)
_STATE = re.compile(
    r"(?i)(?:no|[\w'’ ]{1,30}?(?:['’]?m|['’]re| am| is| are| have no)) "
    r"(?:(?<=no )|(?=(?:not|away|off|on|in|at|out|using|taking|working|staying|busy|closed|home)\b))"
    r"(?:(?!\b(?:and|but|so)\b)[\w'’ ]){2,30}"
    r" (?:for (?:the next )?(?P<lasts>\w+ (?:days|weeks?))|(?P<end>this week|(?:until|till) [\w ]{3,20}))\W*"
)
_AHEAD = frozenset({"is", "are", "will", "be", "it's", "due"})


class Timing(NamedTuple):
    due: str = ""
    until: str = ""
    soonest: str = ""  # the last day of the stretch that ends first, which is when a to-do is due
    is_fixed: bool = False  # it has a time of day or a first and last day, or is counted from when it was said


def timing(said: str, restated: str, at: datetime) -> Timing:
    """The assistant's date wins, since a capable model has worked it out. An unsure one stays as it was said."""
    own, theirs = (_ahead(text, _as_felt(said, restated, at)) for text in (said, restated))
    own, theirs = ([d for d in each if not _is_period(d)] or each for each in (own, theirs))
    if _by_the_calendar(own) and read(said).has("remind"):
        theirs = [date for date in theirs if date.first >= min(each.first for each in own)]  # not "the night before"
    if not (found := _by_the_calendar(theirs) or [date for date in own or theirs if date.is_sure]):
        return Timing()
    first, last = min(found, key=lambda date: date.first), max(date.last for date in found)
    timed = [date for date in (first, *own) if date.clock and date.first == first.first and not _is_period(date)]
    timed += [date for date in theirs for hour in timed if _is_that_hour(date, hour)]  # "at 7", answered "at 7pm"
    clock = next((date.clock for date in timed if _is_clock_plain(date) and not _ZONE.search(said)), None)
    start = max(first.first, at.date())
    due = f"{start}T{clock:%H:%M}" if clock else str(start)
    is_counted = read(said).has("day") or any(_is_counted(date, said) for date in own)
    is_counted = is_counted and not (_is_period(first) and first.first <= at.date())  # not "this week"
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


def latest_day_meant(text: str, at: datetime) -> str:
    """Of a day that is unsure: "next Tuesday" may be a week after the nearest. Empty if it names no such day."""
    unsure = [date.last for date in _ahead(text, at) if not date.is_sure]
    return str(max(unsure) + timedelta(days=7)) if unsure else ""


def is_only_for_today(text: str, at: datetime) -> bool:
    """Not if it goes on to other days, as "just for today, and from Monday as before" does."""
    if not _ONLY_TODAY.search(text) or sentences(text)[1:] or read(text).has("henceforth", "always"):
        return False
    return all(date.last <= at.date() for date in mentions(text, at, "future"))


def end_of_state(text: str, at: datetime) -> str:
    """The last day of "I'm off work until Thursday", "on call this week" or "on antibiotics for seven days"."""
    if (
        not (state := _STATE.fullmatch(text))
        or read(text).has("always", "henceforth", "changed")
        or names_a_habit(text)
    ):
        return ""
    found = mentions(f"in {state['lasts']}" if state["lasts"] else state["end"], at, "future")
    return str(found[0].last) if len(found) == 1 and found[0].last >= at.date() else ""


def end_of_rule(text: str, at: datetime) -> str:
    """Its last day, if it is only for today, for this week or "until 10 June". Empty if it may hold for good."""
    words, found = read(text), mentions(text, at, "future")
    last = max(found, key=lambda date: date.last, default=None)
    if last and last.last == at.date() and words.has("day"):
        return str(last.last)
    if not last or found[1:] or words.has("henceforth") or sentences(text)[1:] or names_a_habit(text):
        return ""
    if last.last <= at.date() or _CLAUSE_END.search(text, 0, last.start):
        return ""
    # "Never pay the rent until the 28th" holds every month.
    is_once = (until := _UNTIL.search(text, 0, last.start)) and not (until.start() and last.is_relative)
    return str(last.last) if is_once or "this week" in words.units and "forbid" in words.opening else ""


def _as_felt(said: str, restated: str, at: datetime) -> datetime:
    """Before bed, "tomorrow" is the coming morning even if midnight has passed, unless another day is named too."""
    if at.hour >= _BEDTIME or not _TOMORROW.search(said) or weekdays(f"{said} {restated}"):
        return at
    return at if mentions(said, at, "future")[1:] else at - timedelta(hours=at.hour + 1)


def _ahead(text: str, at: datetime) -> list[Mention]:
    text = without_old_date(text, at)
    return [
        date
        for date in dates_that_hold(text, at)
        if (date.last > at.date() or date.last == at.date() and date.clock and date.clock > at.time())
        and (date.last - date.first).days < _LONGEST_DAYS
        and (_is_range(date) or not _is_a_start(date, text))
    ]


def _by_the_calendar(found: list[Mention]) -> list[Mention]:
    """Those that name their month, or share it as in "Monday 14 and Tuesday 15 June"."""
    named = [date for date in found if not date.is_relative]
    shared = (d for d in found if d.is_relative and any(0 < other.start - d.end <= len(" and ") for other in named))
    return [*named, *(date for date in shared if date.is_sure and date.first.month == named[0].first.month)]


def _is_that_hour(one: Mention, other: Mention) -> bool:
    hours = {date.clock and (date.clock.hour % 12, date.clock.minute) for date in (one, other)}
    return one.first == other.first and len(hours) == 1


def _is_clock_plain(date: Mention) -> bool:
    """Nobody sees the dentist at three in the night, but "at seven" may be a train or a concert."""
    return date.is_half_known or not date.clock or date.clock.hour % 12 not in (6, 7, 8)


def _is_counted(date: Mention, text: str) -> bool:
    """As "it ends in 14 days" is, and "I lost 5 kg in 6 weeks" is not."""
    clause = read(_CLAUSE_END.split(text[: date.start])[-1]).units
    is_over = any(map(is_past, clause)) and _AHEAD.isdisjoint(clause)
    return bool(_COUNTS_DAYS.search(text, date.start, date.end)) and not is_over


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
