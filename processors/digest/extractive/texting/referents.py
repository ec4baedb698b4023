"""Which message a bare "cancel that" is about. A chat app lets it quote any, and only the reply shows which."""

import re
from collections.abc import Sequence

from processors.items.similarity import topic
from processors.turns import Item

_LOOK_BACK = 20  # messages
_SUBJECT = re.compile(
    r"(?i)\b(?:cancell?ed|moved|removed|deleted|changed|updated|rescheduled|pushed) (?:the|your) (\w+(?: \w+)?)"
    r"|(?:^|[,.:!—] ?)((?:[\w'’]+ ){1,4}?)(?:is (?:now|off)|(?:is |has been )?(?:moved|cancell?ed)(?! the| your))\b"
)
_ANY_PLAN = topic(
    "reminder appointment appt event entry booking plan meeting task item calendar list time date alarm visit slot "
    "that's it's i've consider"
)


def meant(told: Sequence[Sequence[Item]], reply: str) -> Sequence[Item]:
    """`told` has the items of each earlier message. It is the last, unless the reply names something else."""
    subject = _SUBJECT.search(reply, 0, 120)
    if not subject or not (named := topic(subject[1] or subject[2]) - _ANY_PLAN):
        return told[-1] if told else ()
    recent = reversed(told[-_LOOK_BACK:])
    return next((items for items in recent if any(named & topic(f"{i.text} {i.reply}") for i in items)), ())
