"""Which message a bare "cancel that" is about. A chat app lets it quote any, and only the reply shows which."""

import re
from collections.abc import Sequence

from processors.items.similarity import topic
from processors.turns import Item

_LOOK_BACK = 20  # messages
_SUBJECT = re.compile(
    r"(?i)\b(?:cancell?ed|moved|removed|deleted|changed|updated|rescheduled|pushed) (?:the|your) (\w+(?: \w+)?)"
    r"|(?:^|[,.:!—] ?)((?:[\w'’]+ ){1,4}?)(?:is|has been) (?:now (?:on|at|\d\w*|\w+day)|off|moved|cancell?ed)\b"
    r"|\bthat['’]s (?:the|your) (\w+(?: \w+)?) (?:sorted|done|paid)\b"
)
_ANY_PLAN = topic(
    "reminder appointment appt event entry booking plan meeting task item calendar schedule date day alarm visit slot "
    "class session start cron job invite memory record file number details notes"
)


def meant(told: Sequence[Sequence[Item]], reply: str) -> Sequence[Item]:
    """`told` has the items of each earlier message. It is the last, unless the reply names one before that."""
    *earlier, last = told[-_LOOK_BACK:] or [()]
    if not (named := _subject_of(reply) - _ANY_PLAN) or named & _words_of(last):
        return last
    return next((items for items in reversed(earlier) if named <= _words_of(items)), last)


def named_in(reply: str) -> frozenset[str]:
    """The words for what it says has been changed or settled. Empty unless they name one particular thing."""
    subject = _subject_of(reply)
    return subject if subject.isdisjoint(_ANY_PLAN) else frozenset()


def _subject_of(reply: str) -> frozenset[str]:
    found = _SUBJECT.search(reply, 0, 120)
    return topic(found[found.lastindex or 0]) if found else frozenset()


def _words_of(items: Sequence[Item]) -> frozenset[str]:
    return topic(" ".join(f"{item.text} {item.reply}" for item in items))
