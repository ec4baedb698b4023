"""The days that a text names, such as "next Friday at 3", "am 16.12." or "下周三"."""

import re
from contextlib import suppress
from datetime import datetime, timedelta

from processors.language.dates import spaced
from processors.language.dates.spans import Calendar, Lean, Mention, day_near
from processors.language.dates.words import may_name_a_day, tokens
from processors.patterns import compiled

__all__ = ["Lean", "Mention", "mentions", "spans_in"]

_UNSPACED = re.compile("[天日月年周週期拜曜号號晚早夜朝]|あした|あさって|おととい")
_IDEOGRAPHS = "[\u3040-\u30ff\u4e00-\u9fff]"
_STAMP = re.compile(r"T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?")
# Not "to": what is moved from Monday to Friday does not last the week.
_UNTIL = re.compile(r"(?i) (?:until|till?|through|bis(?: zum)?|hasta(?: el)?|até|jusqu['’](?:à|au)) ")
_TO = re.compile(r"(?i) ?(?:to|al?|au|à|по|[-–到至]) ?(?:the |el )?")
_BARE_DAY = re.compile(r"(?i)(?:(?:the |el )\d\d?(?:st|nd|rd|th)?|\d\d?(?:st|nd|rd|th))\b(?! of\b)")
_GOES_ON = re.compile(
    r"(?i)(?:(?!\b(?:by|before|but|need|have|must|call|ring|pay|remind)\b)[^.;\d]){0,30}?"
    r"\b(?:(?P<later>to|until|till?|through|hasta|back|home|returns?"
    r"|returning|ends?|ending|finish\w*|vuelv\w+|volvemos)(?: \w+)?(?: on)?|and|or) "
)
# Where 3/4 is in March: the United States, Canada, the Philippines and East Asia.
_MONTH_FIRST = re.compile(
    "US/|Canada/|Honolulu|Manila|Shanghai|Taipei|Tokyo|Seoul|America/(New_York|Chicago|Denver|Los_Angeles|Phoenix"
    "|Anchorage|Detroit|Boise|Indiana|Kentucky|North_Dakota|Toronto|Vancouver|Edmonton|Winnipeg|Halifax|Regina|St_Johns)"
)


def mentions(text: str, said: datetime, lean: Lean) -> list[Mention]:
    """In the order of the text. `said` is aware and local; `lean` settles what the words leave open."""
    if not may_name_a_day(text):
        return []
    calendar = Calendar(said.date(), lean)
    found: list[Mention] = []
    for stamp in _STAMP.finditer(text):
        start = max(0, stamp.start() - len("2000-01-01"))
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(text[start : stamp.end()])
            local = moment.astimezone(said.tzinfo) if moment.tzinfo else moment
            found.append(Mention(start, stamp.end(), local.date(), local.date(), local.time(), False, True))
    if not text.isascii():
        if _UNSPACED.search(text):
            from processors.language.dates import unspaced  # its pattern is slow to compile

            found += unspaced.mentions(text, calendar)
        text = compiled(_IDEOGRAPHS).sub("。", text)
    found += spaced.mentions(text, calendar, bool(_MONTH_FIRST.search(str(said.tzinfo))))
    return _with_ranges(_in_the_month_named(sorted(found, key=lambda mention: mention.start), text), text, _UNTIL)


def spans_in(text: str, said: datetime) -> list[Mention]:
    """The days ahead in a text that tells of no move, where "from 8 June to 14 June" is therefore one stretch."""
    return _with_ranges(mentions(text, said, "future"), text, _TO)


def _in_the_month_named(found: list[Mention], text: str) -> list[Mention]:
    """In "we fly on 14 February, back on the 21st", the 21st is February's, whichever month it is now."""
    for place, bare in enumerate(found[1:], 1):
        named, gap = found[place - 1], text[found[place - 1].end : bare.start]
        is_a_day = named.first == named.last and not named.is_relative and bare.is_relative and bare.first == bare.last
        if is_a_day and _BARE_DAY.match(text, bare.start) and (joint := _GOES_ON.fullmatch(gap)):
            meant = day_near(named.first, bare.first.day, is_later=bool(joint["later"]))
            found[place] = bare._replace(first=meant, last=meant) if meant > bare.first else bare
    return found


def _with_ranges(found: list[Mention], text: str, joint: re.Pattern[str]) -> list[Mention]:
    """In "next Monday until Friday", the Friday is the one after that Monday."""
    joined = found[:1]
    for end in found[1:]:
        start, last = joined[-1], end.last
        is_range = joint.fullmatch(text, start.end, end.start)
        if is_range and last < start.first and any(word.kind in "Ww" for word in tokens(text[end.start : end.end])[:1]):
            last = start.first + timedelta((last - start.first).days % 7)
        if is_range and last > start.first:
            joined[-1] = start._replace(end=end.end, last=last, is_relative=start.is_relative and end.is_relative)
        else:
            joined.append(end)
    return joined
