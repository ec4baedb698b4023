"""A reply that confirms an entry: the assistant has added, changed or removed something that it keeps for the user.

"Can you move the dentist?" has the form of a job, so it is the reply that shows what became of the appointment.
"""

import re
from collections.abc import Mapping
from typing import Literal

from processors.items.similarity import topic
from processors.language.dates.words import weekdays
from processors.language.sentences import sentences
from processors.turns import MINUTE, STANDING_KINDS, Item

Deed = Literal["added", "changed", "removed", ""]
CONFIRMED = 0.915  # the `revises` of an item whose reply confirms a change or a removal

_LEAD = (
    r"(?:(?:ok(?:ay)?|done|sure(?: thing)?|all set|got it|no problem|of course|alright|right|great|sorry|congrats"
    r"|congratulations|nice|understood|noted)\W+)*(?:i(?:['’]ve| have)? )?"
)
_THING = r"(?:your|the|that|it|[\w'’]+)(?: [\w'’]+){0,4}?(?:['’]s| is| are| has been)"
_DEEDS: dict[Deed, re.Pattern[str]] = {
    "removed": re.compile(
        rf"(?i){_LEAD}(?:(?:{_THING} (?:now )?|\w+ )?(?:removed|deleted|cancell?ed|cleared|turned off|switched off)"
        r"|stopped|(?:taken|took|crossed) (?:[\w'’]+ ){0,5}off)\b"
    ),
    "changed": re.compile(
        rf"(?i){_LEAD}(?:(?:{_THING} |\w+ )?(?:moved|rescheduled|changed|updated|corrected|snoozed|pushed)"
        rf"|{_THING} now)\b"
    ),
    "added": re.compile(
        rf"(?i){_LEAD}(?:added|scheduled|created|booked|put|set\b|i['’]ll remind you|(?:\w+ )?reminder (?:is )?set"
        rf"|{_THING} (?:added|scheduled|booked|(?:in|on) (?:your|the) (?:calendar|diary|(?:[\w-]+ )?list)))\b"
    ),
}
_DECLINES = re.compile(r"(?i)\b(?:can['’]?t|cannot|couldn['’]t|haven['’]t|unable|failed|nothing|not|if)\b")
_OF_ANY_ENTRY = topic(
    """appointment appt booking reservation reminder event entry item task calendar diary schedule todo one thing rid
    cancel delete remove clear stop turn take cross tick strike drop move reschedule change update correct set push
    snooze postpone put make get go going anymore longer wrong actually daily weekly saved please congrats meant oops"""
)
_SOON = 10 * MINUTE
_SHOPPING = topic("shopping grocery groceries")


def deed_in(reply: str) -> Deed:
    """Of its opening. Empty if it confirms none, or goes on to say that something could not be done."""
    if _DECLINES.search(reply):
        return ""
    return next((deed for deed, pattern in _DEEDS.items() if pattern.match(reply)), "")


def entries_meant(new: Item, olds: Mapping[int, Item]) -> list[int]:
    """The one that has all the words by which the message or the reply names it, or all of a shopping list."""
    if new.revises != CONFIRMED:
        return []
    olds = {n: old for n, old in olds.items() if _is_of_its_sort(old, new)}
    said, heard = (topic(text) - _OF_ANY_ENTRY for text in (new.said, " ".join(sentences(new.reply)[:2])))
    if new.kind == "resolved" and any(frozenset() < words <= _SHOPPING for words in (said, heard)):
        is_whole = not said - _SHOPPING or "clear" in new.reply.lower()
        return [n for n, old in olds.items() if is_whole and _SHOPPING & topic(f"{old.text} {old.reply}")]
    for words in filter(None, (said, heard, _subject(new.said), _subject(new.reply))):
        named = [n for n, old in olds.items() if words <= topic(old.said)]
        named = named or [n for n, old in olds.items() if words <= topic(f"{old.text} {old.reply}")]
        if named[1:]:  # "my number" is not "my library card number"
            named = [n for n in named if topic(olds[n].said) == words] or named
        if named:
            return named if len(named) == 1 else []
    is_bare = new.kind == "event" and not (said or heard)  # as "sorry, I meant the 11th" is
    return sorted(n for n, old in olds.items() if is_bare and old.kind == "event" and new.at - old.at < _SOON)[-1:]


def _subject(text: str) -> frozenset[str]:
    """Of "update my address to 8 Oak Lane", without the new value."""
    subject, *value = re.split(r"(?i) (?:to|is now|is) ", text, maxsplit=1)
    return topic(subject) - _OF_ANY_ENTRY if value else frozenset()


def _is_of_its_sort(old: Item, new: Item) -> bool:
    if new.kind == "resolved":
        days = weekdays(new.said)
        return old.kind in STANDING_KINDS and (not days or not weekdays(old.text) or days <= weekdays(old.text))
    is_plan = old.kind in ("event", "todo")
    return is_plan if new.kind in ("event", "todo") else old.kind in STANDING_KINDS
