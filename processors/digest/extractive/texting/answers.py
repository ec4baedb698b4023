"""The assistant asks for what a reminder or an entry lacks, and the answer completes the message."""

import re

from processors.items.similarity import topic
from processors.language.dates.words import may_name_a_day
from processors.language.reading import read

_LONGEST_QUESTION, _LONGEST_ANSWER = 120, 40  # characters
_MOST_WORDS = 2
_NO_ANSWER = ("not", "self", "forget", "request", "question", "pending")
_WHEN = re.compile(
    r"(?i)\b(?:when|what (?:time|day|date)|which (?:day|date)|wann|welche[mn] tag|uhrzeit|cuándo|qué (?:día|hora)"
    r"|quand|quel jour|quelle heure)\b|什么时候|几点|哪天"
)
_WHAT = re.compile(r"(?i)\b(?:what|which|who|whose|where|welche\w*|wer|wem|qué|quién|cuál|quel\w*|qui)\b|什么|哪|谁")
_TO_BE_ENTERED = re.compile(r"(?i)\b(?:calendar|diary|reminder|appointment|termin|cita|rendez-vous|put .{0,30}\bin)\b")


def completes(message: str, question: str, answer: str) -> bool:
    is_brief = len(question) <= _LONGEST_QUESTION and len(answer) <= _LONGEST_ANSWER and "\n" not in message
    if not (is_brief and question.endswith(("?", "？"))):
        return False
    asked, words = read(message), read(answer)
    if not words.units or len(topic(answer)) > _MOST_WORDS or answer.endswith(("?", "？")) or words.has(*_NO_ANSWER):
        return False
    is_entry = asked.has("remind", "remember") or bool(_TO_BE_ENTERED.search(message))
    if _WHEN.search(question):
        return may_name_a_day(answer) and (is_entry or asked.has("command", "request"))
    return is_entry and bool(_WHAT.search(question)) and not words.has("yesno", "okay")
