"""Whether a message asks for a list: what is left to do, or what lies ahead. Such a list shares no word with it."""

import re
from datetime import date, datetime
from typing import NamedTuple

from processors.patterns import compiled
from processors.search import periods, query
from processors.search.query import WEAK, Word


class _Cues(NamedTuple):
    plain: str
    faint: str  # these ask for a list only in a message with no other subject: "is the pharmacy still open?"
    unspaced: str


_TO_DO = _Cues(
    r"""to-dos?|to.dos|(?:my|open|any|show|list).todos?|^todos?$|to.?do.list|on.(?:my|the|our).list|outstanding|overdue
    |(?:left|still.(?:have|need|got)).to.do|any(?:thing)?(?:.\w+){0,2}.(?:still.open|pending)|open.(?:tasks|items)
    |my.(?:tasks|reminders|errands)|loose.ends|(?:zu|noch).erledigen|meiner.liste|reste.à.faire""",
    r"""(?:have|had|need|needed).to.do|still.open|pending|tasks|reminders|(?:my|ma|mi).list[ea]?|forgetting
    |the.todos|what['’]?s.left|on.my.plate|to.get.done|noch.offen|pendi?entes?""",
    "待办|要做的|没做",
)
_AHEAD = _Cues(
    r"""(?:what['’]?s|what.is|anything(?:.else)?).(?:coming.up|due|planned|booked)|upcoming
    |(?:in|on).(?:my|the|our).(?:diary|calendar|agenda|schedule)|(?:my|any).(?:deadlines|appointments)""",
    r"""coming.up|agenda|my.(?:diary|calendar|schedule|plans)|deadlines|appointments|(?:what['’]?s|what.is|anything).on
    |what.(?:have|do).(?:i|we).(?:got|have)(?!.to\b)|(?:what['’]?s|what.is).happening|(?:am.i|are.we).free
    |next.appointment|termine|steht(?:.\w+){0,3}.an|qué.tengo|prévu|mes.rendez-vous""",
    "日程|[么麼啥]安排",
)
_NOT_FOR_A_LIST = r"(?i)\b(?:did(?! (?:i|we) (?:miss|forget))|said|told|(?:add|put|stick) .+ (?:on|in|to))\b"
_OF_LISTS = "show list item task thing anything else still left open due next week month planned need"


class Wanted(NamedTuple):
    to_dos: bool
    dates: bool
    days: list[tuple[date, date]]  # to which it narrows the dates
    words: list[Word]  # its other telling words


def wanted_by(text: str, now: datetime) -> Wanted | None:
    every = _pattern(*(f"{cues.plain}|{cues.faint}" for cues in (_TO_DO, _AHEAD)), unspaced=(_TO_DO, _AHEAD))
    if not every.search(text) or compiled(_NOT_FOR_A_LIST).search(text):
        return None
    idle = {word.terms for word in query.words(_OF_LISTS)}
    words = [w for w in query.read(every.sub(" ", text), now).words if w.weight > 2 * WEAK and w.terms not in idle]
    to_dos, dates = (
        bool(_pattern(cues.plain, unspaced=(cues,)).search(text) or not words and _pattern(cues.faint).search(text))
        for cues in (_TO_DO, _AHEAD)
    )
    days = [(first, last) for first, last in periods.ahead(text, now) if last >= now.date()]
    is_plainly_of_to_dos = to_dos and not _pattern(_AHEAD.plain).search(text)  # "what's on my list"
    return Wanted(to_dos, dates and not is_plainly_of_to_dos, days, words) if to_dos or dates else None


def _pattern(*spaced: str, unspaced: tuple[_Cues, ...] = ()) -> re.Pattern[str]:
    words = "".join("|".join(spaced).split())
    return compiled("|".join([rf"(?i)\b(?:{words})\b", *(cues.unspaced for cues in unspaced)]))
