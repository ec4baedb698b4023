"""Whether a message asks for a list: what is left to do, or what lies ahead. Such a list shares no word with it."""

from datetime import date, datetime
from typing import NamedTuple

from processors.patterns import compiled
from processors.search import periods, query
from processors.search.query import WEAK, Word

_TO_DO = r"""to-dos?|(?:my|open|any).todos?|^todos?$|todo.list|to.dos|to.do.list|^to.do$|on.(?:my|the|our).list|my.list
    |outstanding|overdue|(?:left|still.(?:have|need|got)|(?:i|we).(?:have|had|need|needed)).to.do|still.open
    |open.(?:tasks|items)|my.(?:tasks|reminders|errands)|loose.ends|(?:am.i|are.we).forgetting
    |(?:zu|noch).erledigen|noch.offen|meiner.liste|pendientes|mi.lista|reste.à.faire|ma.liste|pendentes"""
_AHEAD = r"""coming.up|upcoming|(?:in|on).(?:my|the|our).(?:diary|calendar|agenda|schedule)|deadlines|appointments
    |what(?:['’]?s|.is|.(?:have|do).(?:i|we).(?:got|have)).(?:on(?!.(?:my|the|our|tv)\b)|planned|due)
    |any(?:thing)?.(?:else.)?(?:on|due|planned|booked)|termine|steht(?:.\w+){0,3}.an|qué.tengo|prévu|mes.rendez-vous"""
_UNSPACED = {_TO_DO: "待办|要做的|没做", _AHEAD: "日程|[么麼啥]安排"}
_OF_THE_PAST = r"(?i)\b(?:did|said|told|how many)\b"
_OF_LISTS = "list item task thing anything else still left open due next week month"


class Wanted(NamedTuple):
    to_dos: bool
    dates: bool
    days: list[tuple[date, date]]  # to which it narrows the dates
    words: list[Word]  # its other telling words


def wanted_by(text: str, now: datetime) -> Wanted | None:
    to_do, ahead = (rf"(?i)\b(?:{_joined(cues)})\b|{unspaced}" for cues, unspaced in _UNSPACED.items())
    to_dos, dates = (bool(compiled(cues).search(text)) for cues in (to_do, ahead))
    if not (to_dos or dates) or compiled(_OF_THE_PAST).search(text):
        return None
    rest = query.read(compiled(ahead).sub(" ", compiled(to_do).sub(" ", text)), now).words
    idle = {word.terms for word in query.words(_OF_LISTS)}
    days = [(first, last) for first, last in periods.ahead(text, now) if last >= now.date()]
    return Wanted(to_dos, dates, days, [word for word in rest if word.weight > 2 * WEAK and word.terms not in idle])


def _joined(cues: str) -> str:
    return "".join(cues.split())
