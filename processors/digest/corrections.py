"""Find what a correction corrects. A wrong link is worse than none, so each needs evidence."""

import re
from collections.abc import Iterator, Sequence

from processors.digest.context import question_in
from processors.digest.exchange import Exchange
from processors.digest.intent import is_question
from processors.digest.prose import clip
from processors.digest.reading import Reading, read
from processors.digest.replies import reply_sentences

_NUMBER = r"\d+(?:[.,]\d+)*"
_HANZI = r"[\d一二两三四五六七八九十]+"
_MONTH = (
    r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])(?:r?uary?|ch|z|il|[eiy]|ust|t|tember|[oe]m?ber)?"
)
# The first sort that fits takes the value. Left uncompiled, since most talk holds no correction.
_VALUE = (
    r"(?i)(?P<address>\b\d+(?:\.\d+){3}\b)|(?P<email>[\w.+-]+@[\w.-]+)|(?P<port>(?:\bport|端口是?) ?\d+)"
    rf"|(?P<money>[€$£¥] ?{_NUMBER}|{_NUMBER} ?(?:[€$£元块]|(?:euros?|dollars?|pounds?|quid|bucks|eur|usd)\b))"
    rf"|(?P<time>(?:\d\d?[:.])?\d\d? ?(?:[ap]m|uhr|o'clock)\b|\b\d\d?:\d\d|\b(?:at|um) \d\d?\b(?![.:]\d| ?[ap]m| uhr)"
    rf"|\bnoon\b|[上下]午|{_HANZI}点半?)"
    rf"|(?P<date>\d{{4}}-\d\d-\d\d|(?:\d\d?[-–])?\d\d?(?:st|nd|rd|th|\.)? (?:of )?{_MONTH}\b|\b{_MONTH} \d\d?\b"
    r"|\b\d\d?(?:st|nd|rd|th)\b|\b(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b|\btomorrow\b"
    rf"|\b(?:(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch)s?\b|[上下]?(?:周|星期)[一二三四五六日天]|{_HANZI}[月号日])"
    rf"|(?P<weight>{_NUMBER} ?(?:kg|kilos?|lbs?)\b)|(?P<dose>{_NUMBER} ?(?:mg|ml)\b)"
    rf"|(?P<number>{_NUMBER}|\b(?:two|three|four|five|six|seven|eight|nine|ten|zwei|drei|vier|fünf|sechs)\b)"
)
_OLD_VALUE = r"(?i)(?:\b(?:not|instead of|nicht|statt) |不是)([^,，]+)"
_NO_SUBJECT = frozenset({"correct", "command", "request", "prefer", "decide", "is", "not", "day"})
_WEAK_SORTS = frozenset({"number", "name"})  # too common to tell anything beyond the last exchange


def is_correction(sentence: Reading) -> bool:
    marked = "correct" in sentence.opening or "actually" in sentence.units or sentence.text.startswith("*")
    if sentence.units[:1] == ["no"] and sentence.text[2:3] == " ":  # "no pets", "no meetings before 10"
        marked = sentence.text[3:4].isdigit() or bool(sentence.at(1) & {"back", "correct", "command", "self"})
    return marked and 0 < sentence.size <= 6 and not is_question(sentence)


def sorts_of_value(sentence: Reading) -> set[str]:
    return {str(value.lastgroup) for value in re.finditer(_VALUE, sentence.text)}


def corrected(correction: Reading, earlier: Sequence[Exchange]) -> str:
    """The sentence that holds the old value: the most alike, then the latest. Nothing if two fit equally."""
    fits = sorted(
        ((fit, -age, by_user), said.text)
        for age, by_user, said in _candidates(earlier)
        if (fit := _fit(correction, said, age))
    )
    if not fits or len(fits) > 1 and fits[-1][0] == fits[-2][0]:
        return ""
    return clip(fits[-1][1], 160)


def _candidates(earlier: Sequence[Exchange]) -> Iterator[tuple[int, bool, Reading]]:
    """Recent sentences, each with how many exchanges ago it was said, and whether by the user."""
    for place, exchange in enumerate(earlier):
        age = len(earlier) - 1 - place
        for said in exchange.said[-10:]:
            if is_question(said) and not said.has("request") or is_correction(said) and not _subject(said):
                continue
            question = question_in(earlier[place - 1].answer) if place and said.size <= 3 else None
            yield age, True, read(f"{question.text} → {said.text}") if question and not said.has("is") else said
        if not any(map(is_correction, exchange.said[:1])):
            yield from ((age, False, read(text)) for text in reply_sentences(exchange.answer[:600])[:4])


def _fit(correction: Reading, candidate: Reading, age: int) -> int:
    """Above 0 if the candidate holds the value that is denied, or one of the same sort about the same thing."""
    if correction.content <= candidate.content and not correction.has("not"):
        return 0
    denied = re.search(_OLD_VALUE, correction.text)
    if denied and (old := read(denied[1]).content) and old <= candidate.content:
        return 100
    subject = _subject(correction)
    sorts = sorts_of_value(correction) or ({"name"} if correction.names else set())
    found = sorts_of_value(candidate) | ({"name"} if candidate.names else set())
    if subject:
        comparable = sorts & found or sorts & {"number"} and candidate.exact or sorts and found & {"number"}
        fits = bool(comparable) and 2 * len(subject & candidate.content) >= len(subject)
    else:
        fits = bool(sorts & found - _WEAK_SORTS or age == 0 and sorts & found)
    shared = [unit for n, unit in enumerate(correction.units) if unit in candidate.units and _tells(correction, n)]
    return fits * (1 + len(shared))


def _tells(sentence: Reading, place: int) -> bool:
    return sentence.at(place) <= {"vague", "kin", "noun"} and not sentence.units[place][0].isdigit()


def _subject(correction: Reading) -> frozenset[str]:
    """The words that say what is corrected: "rent" in "sorry, rent is 1175", and none in "make it 4pm"."""
    text, values = re.subn(_VALUE, " ", correction.text)
    rest = read(text)
    idle = " ".join(unit for place, unit in enumerate(rest.units) if rest.at(place) & _NO_SUBJECT)
    return rest.content - read(idle).content - (frozenset() if values else rest.names)
