"""The assistant asks for what a reminder or an entry lacks, and the answer completes the message."""

import re
from datetime import UTC, datetime

from processors.items.similarity import topic
from processors.language.dates import mentions
from processors.language.dates.words import may_name_a_day, weekdays
from processors.language.reading import read
from processors.language.sentences import sentences

_LONGEST_QUESTION, _LONGEST_ANSWER = 120, 40  # characters
_MOST_WORDS = 2
_NO_ANSWER = ("not", "self", "forget", "request", "question", "pending", "safety", "always")
_WHEN = re.compile(
    r"(?i)\b(?:when|what (?:time|day|date)|which (?:day|date)|wann|welche[mn] tag|uhr(?:zeit)?|cuándo|qué (?:día|hora)"
    r"|quand|quel jour|quelle heure)\b|什么时候|几点|哪天"
)
_WHAT = re.compile(r"(?i)\b(?:what|which|who|whose|where|welche\w*|wer|wem|qué|quién|cuál|quel\w*|qui)\b|什么|哪|谁")
_OF_OTHER_THINGS = re.compile(r"(?i)\b(?:else|expire|run out|next|last)\b")
_TO_BE_ENTERED = re.compile(
    r"(?i)\b(?:calendar|diary|reminder|appointment|termin|cita|rendez-vous|put .{0,30}\bin|save|apúntame|anota)\b"
)


def names_a_day(text: str) -> bool:
    return bool(weekdays(text)) or read(text).has("day")


def completed(message: str, answer: str, at: int) -> str:
    """An hour goes beside its day, where alone it is read as one."""
    said = datetime.fromtimestamp(at / 1000, UTC)  # any zone serves to find the words
    message, answer = message.rstrip(".?!。"), answer.rstrip(".")
    for day in mentions(message, said, "future")[-1:]:
        fuller = f"{message[: day.end]} {answer}{message[day.end :]}"
        if not day.clock and any(each.clock and each.start <= day.start for each in mentions(fuller, said, "future")):
            return fuller
    return f"{message}, {answer}"


def completes(message: str, question: str, answer: str) -> bool:
    is_brief = len(question) <= _LONGEST_QUESTION and len(answer) <= _LONGEST_ANSWER and "\n" not in message
    if not (is_brief and question.endswith(("?", "？"))):
        return False
    asked, words = read(message), read(answer)
    if not words.units or len(topic(answer)) > _MOST_WORDS or answer.endswith(("?", "？")) or words.has(*_NO_ANSWER):
        return False
    goes_on = read(question).has("noted", "settled") and topic(sentences(question)[-1]) - topic("day date")
    if asked.has("safety") or goes_on or _OF_OTHER_THINGS.search(question):
        return False  # the message was complete
    if names_a_day(message) and names_a_day(answer):
        return False
    is_entry = asked.has("remind", "remember") or bool(_TO_BE_ENTERED.search(message))
    if _WHEN.search(question):
        return may_name_a_day(answer) and (is_entry or asked.has("command", "request"))
    return is_entry and bool(_WHAT.search(question)) and not words.has("yesno", "okay")
