"""A reply that confirms an entry: the assistant has added, changed or removed something that it keeps for the user.

"Can you move the dentist?" has the form of a job, so it is the reply that shows what became of the appointment.
"""

import re
from collections.abc import Mapping
from typing import Literal

from processors.items.similarity import topic
from processors.items.yearly import is_yearly
from processors.language.dates.words import weekdays
from processors.language.sentences import sentences
from processors.patterns import compiled
from processors.turns import CONFIRMED, MINUTE, Item

Deed = Literal["added", "changed", "removed", "agreed", ""]

_AGREES = r"ok(?:ay)?|done|sure(?: thing)?|all (?:set|done)|(?:you )?got it|no problem|no worries|not a problem|noted"
_LEAD = (
    rf"(?:(?:{_AGREES}|of course|absolutely|alright|right|great|perfect|sorry|congrats|congratulations|nice|understood)"
    r"\W+)*(?:i(?:['’]ve| have)? )?"
)
_THING = r"[\w'’]+(?:,? [\w'’:]+){0,8}?(?:['’]s| is| are| has been)"
_DEEDS: dict[Deed, str] = {
    "removed": rf"(?:{_THING} (?:now )?|\w+ )?(?:removed|deleted|cancell?ed|cleared|turned off|switched off)"
    rf"|stopped|(?:taken|took|crossed) (?:[\w'’]+ ){{0,5}}off|{_THING} off (?:your|the) (?:calendar|(?:[\w-]+ )?list)",
    "changed": rf"(?:{_THING} |\w+ )?(?:moved|rescheduled|changed|updated|corrected|snoozed|pushed)|{_THING} now",
    "added": r"added|scheduled|created|booked|set for|i['’]ll remind you|(?:\w+ )?reminder (?:is )?set"
    r"|(?:put|set) (?:[\w'’]+ ){0,4}(?:reminder|calendar|diary|list)"
    rf"|{_THING} (?:added|scheduled|booked|(?:in|on) (?:your|the) (?:calendar|diary|(?:[\w-]+ )?list))",
}
_DECLINES = (
    r"(?i)\b(?:can['’]?t|cannot|couldn['’]t|haven['’]t|don['’]t|unable|fail\w*|errors?|nothing|not(?! a problem)"
    r"|if|lack|only|but|still (?:has|on|in))\b"
)
_ORNAMENT = r"\[[ x]\]|[^\w\s.,:;!?'’/&@£$€%()+-]|(?<!\w)[-_]+|\ufe0f"
_OFFER = r"(?i)(?:just )?let me know|anything else|enjoy|good luck|have a |hope "
_OF_ANY_ENTRY = topic(
    """appointment appt booking reservation reminder event entry item task calendar diary schedule todo one thing rid
    cancel delete remove clear stop turn take cross tick strike drop move reschedule change update correct set push
    snooze postpone put make get go going anymore longer wrong actually daily weekly saved please congrats meant oops
    problem worries mark yes yeah want like shall would"""
)
_IS_OWN = re.compile(r"(?i)\b(?:delete|remove|erase|clear) (?:my|our|the \w+ password)\b")
_NEXT_CLAUSE = re.compile(r"(?i)[,;.] (?:i|we)\b|,? and (?:the|an?|my|i|we)\b")
_OF_AN_APPOINTMENT = re.compile(r"(?i)\b(?:appointment|appt|meeting|booking|reservation)\b")
_SOON = 10 * MINUTE
_ON_SHOPPING_LIST = re.compile(r"(?i)(?:shopping|grocery) list")
_SHOPPING = topic("shopping grocery groceries")


def statements_of(reply: str) -> list[str]:
    """Its sentences and lines, less Markdown, emoji, questions and closing offers."""
    lines = (" ".join(compiled(_ORNAMENT).sub("", line).split()) for line in reply.splitlines())
    found = (each for line in lines for each in sentences(line))
    return [each for each in found if not each.endswith("?") and not compiled(_OFFER).match(each)]


def deed_in(reply: str) -> Deed:
    """Of its opening. Empty if it confirms nothing, or goes on to say that something could not be done."""
    text = " ".join(statements_of(reply))
    if compiled(_DECLINES).search(text):
        return ""
    deeds = (deed for deed, words in _DEEDS.items() if compiled(rf"(?i){_LEAD}(?:{words})\b").match(text))
    agrees = r"done|all (?:set|done)" if "?" in reply else _AGREES  # "Okay. Shall I really?" has done nothing yet
    return next(deeds, "agreed" if compiled(rf"(?i)(?:{agrees})(?:[.!,]|$)").match(text) else "")


def entries_meant(new: Item, olds: Mapping[int, Item]) -> list[int]:
    """The one that has all the words by which the message or the reply names it, or all of a shopping list."""
    if new.revises != CONFIRMED:
        return []
    olds = {n: old for n, old in olds.items() if may_be_meant(old, new)}
    restated = next((each for each in statements_of(new.reply) if topic(each) - _OF_ANY_ENTRY), "")
    said, heard = (topic(text) - _OF_ANY_ENTRY for text in (new.said, restated))
    if new.kind == "resolved" and any(frozenset() < words <= _SHOPPING for words in (said, heard)):
        text = f"{new.said} {new.reply}".lower()
        is_whole = "list" in text and (said <= _SHOPPING or "clear" in text)
        return [n for n, old in olds.items() if is_whole and _ON_SHOPPING_LIST.search(f"{old.text} {old.reply}")]
    # After "cancel the taxi", the reply may go on to the flight.
    names = (said, _subject(new.said), *((heard, _subject(restated)) if not said or said & heard else ()))
    for words in filter(None, names):
        named = [n for n, old in olds.items() if words <= topic(_main_clause(old))]
        named = named or [
            n for n, old in olds.items() if words <= topic(" ".join([_main_clause(old), *statements_of(old.reply)]))
        ]
        if named[1:]:  # "my number" is not "my library card number"
            named = [n for n in named if topic(olds[n].said) == words] or named
        if named:
            return named if len(named) == 1 else []
    is_bare = new.kind == "event" and not (said or heard)  # as "sorry, I meant the 11th" is
    return sorted(n for n, old in olds.items() if is_bare and old.kind == "event" and new.at - old.at < _SOON)[-1:]


def may_be_meant(old: Item, new: Item) -> bool:
    """To delete the reminder for a flight leaves the flight, and to cancel one yoga class leaves the habit."""
    if is_of_a_reminder(new) and "remind" not in old.text.lower():
        return old.kind in ("todo", "preference")
    if _OF_AN_APPOINTMENT.search(new.said) and not _OF_AN_APPOINTMENT.search(old.said):
        return old.kind == "event"
    if new.kind != "resolved":
        return old.kind in (("event", "todo") if new.kind in ("event", "todo") else ("fact", "value", "event", "todo"))
    if old.kind == "preference":
        return "stop" in f"{new.said} {new.reply}".lower()
    if old.kind in ("fact", "value", "decision"):
        return bool(_IS_OWN.search(new.said)) and not weekdays(old.text)
    # "Cancel Priya" is of a meeting with her, and not of what is owed to her.
    if old.kind == "todo" and "cancel " in new.said.lower() and "cancel" not in old.said.lower():
        return is_of_a_reminder(new) or not topic(new.said) - _OF_ANY_ENTRY
    days = weekdays(new.said)
    return old.kind in ("event", "todo") and (not days or not weekdays(old.text) or days <= weekdays(old.text))


def is_of_a_reminder(new: Item) -> bool:
    return "remind" in " ".join([new.said, *statements_of(new.reply)[:1]]).lower()


def _main_clause(old: Item) -> str:
    """The taxi that was told after an appointment is not that appointment."""
    return _NEXT_CLAUSE.split(old.said)[0] if old.kind == "event" else old.said


def tells_more(old: Item) -> bool:
    """A change may then concern only a part of it, or only the dinner for a birthday."""
    return _main_clause(old) != old.said or is_yearly(old)


def _subject(text: str) -> frozenset[str]:
    """Of "update my address to 8 Oak Lane", without the new value."""
    subject, *value = re.split(r"(?i) (?:to|is now|is) ", text, maxsplit=1)
    return topic(subject) - _OF_ANY_ENTRY if value else frozenset()
