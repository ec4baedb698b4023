"""Give a short answer its question, and a correction its subject."""

import re
from collections.abc import Sequence

from processors.digest.exchange import Exchange
from processors.digest.intent import is_question
from processors.digest.prose import clip
from processors.digest.reading import Reading, read
from processors.digest.replies import reply_sentences

_OPTION = re.compile(r"^ {0,3}(?:\d[.)、]|[-*•]) *(.+)", re.MULTILINE)
_ORDINALS = (
    {"first", "1st", "1", "erste", "ersten", "第 一"},
    {"second", "2nd", "2", "zweite", "zweiten", "第 二"},
    {"third", "3rd", "3", "dritte", "dritten", "第 三"},
)


def question_in(answer: str) -> Reading | None:
    """The question that the assistant's reply left the user with."""
    tail = answer[-600:]
    if "?" not in tail and "？" not in tail:
        return None
    asked = [read(clip(text, 160)) for text in reply_sentences(tail) if text.endswith(("?", "？"))]
    return next((question for question in reversed(asked) if question.content), asked[-1] if asked else None)


def chosen_option(sentence: Reading, answer: str) -> str:
    """The entry that "the second one" picks from the assistant's list."""
    if len(sentence.units) > 8 or sentence.size > 2:
        return ""
    options = _OPTION.findall(answer[-3000:])
    for ordinal, option in zip(_ORDINALS, options, strict=False):
        if not ordinal.isdisjoint(sentence.units):
            return clip(" ".join(reply_sentences(option)), 120)
    return ""


def is_correction(sentence: Reading) -> bool:
    marked = "correct" in sentence.opening or "actually" in sentence.units or sentence.text.startswith("*")
    if sentence.units[:1] == ["no"] and sentence.text[2:3] == " ":  # "no pets", "no tengo coche"
        marked = sentence.exact or "back" in sentence.at(1)
    return marked and 0 < sentence.size <= 4 and not is_question(sentence)


def corrected(sentence: Reading, earlier: Sequence[Exchange]) -> str:
    """The recent sentence that a correction most likely bears on: one with like words or a like value."""
    candidates: list[Reading] = []
    for exchange in earlier[-3:]:
        candidates += exchange.said[-10:]
    spoken = len(candidates)
    if earlier:
        candidates += map(read, reply_sentences(earlier[-1].answer[-600:]))
    best, best_fit = "", 0.0
    for place, candidate in enumerate(candidates):
        if candidate.size < 2 or is_correction(candidate) and candidate.size < 4:
            continue
        fit = _likeness(sentence, candidate)
        if place < spoken and (fit or candidate in earlier[-1].said):
            fit += 0.5
        if fit and fit >= best_fit:
            best, best_fit = candidate.text, fit
    return clip(best, 160)


def _likeness(correction: Reading, candidate: Reading) -> float:
    shared = len(correction.content & candidate.content)
    alike = (
        correction.exact and candidate.exact,
        bool(correction.cues & candidate.cues & {"date", "count"}),
        bool(correction.names and candidate.names),
    )
    return shared + sum(alike)
