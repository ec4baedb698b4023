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
    tail = answer[-400:]
    if "?" not in tail and "？" not in tail:
        return None
    lines = "\n".join(line for line in tail.splitlines() if "?" in line or "？" in line)
    asked = [read(clip(text, 160)) for text in reply_sentences(lines) if text.endswith(("?", "？"))]
    asked = [question for question in asked if not _is_rhetorical(question)]
    return next((question for question in reversed(asked) if question.content), asked[-1] if asked else None)


def _is_rhetorical(question: Reading) -> bool:
    ending = question.text.rpartition(", ")[2]
    return "anything else" in question.units or ending != question.text and ending.endswith(("n't it?", "huh?"))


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
    candidates: list[tuple[Reading, float]] = []
    for place, exchange in enumerate(earlier):
        # With no subject of its own, a correction is about the last thing said, alike or not.
        is_last = place == len(earlier) - 1 and not sentence.has("self")
        for said in exchange.said[-10:]:
            if place and said.size <= 3 and (question := question_in(earlier[place - 1].answer)):
                said = read(f"{question.text} → {said.text}")
            fit = _likeness(sentence, said)
            candidates.append((said, fit + 0.5 if fit or is_last else 0))
    for text in reply_sentences(earlier[-1].answer[-600:]) if earlier else ():
        candidates.append((said := read(text), _likeness(sentence, said)))
    fitting = [(said, fit) for said, fit in candidates if fit and said.size >= (4 if is_correction(said) else 1.5)]
    return clip(max(reversed(fitting), key=lambda entry: entry[1])[0].text, 160) if fitting else ""


def _likeness(correction: Reading, candidate: Reading) -> float:
    shared = len(correction.content & candidate.content)
    alike = (
        correction.exact and candidate.exact,
        bool(correction.cues & candidate.cues & {"date", "count"}),
        bool(correction.names and candidate.names),
    )
    return shared + sum(alike)
