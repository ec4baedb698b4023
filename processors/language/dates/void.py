"""The dates that a text names although nothing is due then: given up, denied, or long past."""

import re
from datetime import datetime

from processors.language.dates import Mention, mentions, spans_in
from processors.language.dates.spans import day_near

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
_BARE_DAY = re.compile(r"(?i)the ([1-9]|[12]\d|3[01])(?:st|nd|rd|th)\b(?! of\b)")


def dates_that_hold(text: str, at: datetime) -> list[Mention]:
    """`text` is from `without_old_date`."""
    found = spans_in(text, at)
    if found[1:] and _MOVED_TO.search(text, max(0, found[1].start - 32), found[1].start):
        del found[0]  # "he is away tomorrow, so it is moved to Thursday"
    return [
        date
        for date in found
        if not _NOT_THEN.search(text, max(0, date.start - 24), date.start) and not _is_past(date, text, at)
    ]


def without_old_date(text: str, at: datetime) -> str:
    """What is moved from Wednesday to Friday does not last from one to the other."""
    if move := _MOVE.search(text):
        rest = (move["month"] or "on ") + text[move.end() :]
        olds = [old for old in mentions(move[0], at, "future") if not old.is_relative and old.first > at.date()]
        if olds and not move["month"] and (bare := _BARE_DAY.match(text, move.end())):
            rest = f"on {day_near(olds[0].first, int(bare[1]))}{text[bare.end() :]}"
        if any(date.start <= len("on the ") for date in mentions(rest, at, "future")):
            return text[: move.start()] + (move["what"] or "") + rest
    return text


def _is_past(date: Mention, text: str, at: datetime) -> bool:
    """Said in May, "I was in hospital in March" does not mean next March."""
    is_wrapped = (date.first - at.date()).days > _HALF_A_YEAR and str(date.first.year) not in text
    return is_wrapped and bool(_PAST.search(text[: date.start])) and not _PLANNED.search(text[: date.start])
