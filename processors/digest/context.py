"""Give a short answer its question."""

import re

from processors.digest.prose import clip
from processors.digest.reading import Reading, read
from processors.digest.replies import reply_sentences

_OPTION = re.compile(r"^ {0,3}(?:\d[.)、]|[-*•]) *(.+)", re.MULTILINE)
_ORDINALS = {
    0: {"first", "1st", "1", "erste", "ersten", "第 一"},
    1: {"second", "2nd", "2", "zweite", "zweiten", "第 二"},
    2: {"third", "3rd", "3", "dritte", "dritten", "第 三"},
    -1: {"last one", "latter", "letzte", "最 后 一 个"},
}
_WHICH = re.compile(r"(?i)\b(?:which|welche)|哪")
_ALTERNATIVE = re.compile(r" or | oder |还是")


def question_in(answer: str) -> Reading | None:
    """The question that the assistant's reply left the user with."""
    tail = answer[-400:]
    if "?" not in tail and "？" not in tail:
        return None
    lines = "\n".join(line for line in tail.splitlines() if "?" in line or "？" in line)
    asked = [read(clip(text, 160)) for text in reply_sentences(lines) if text.endswith(("?", "？"))]
    asked = [question for question in asked if not _is_rhetorical(question)]
    question = next((question for question in reversed(asked) if question.content), asked[-1] if asked else None)
    return question and _with_choices(question, tail)


def _with_choices(question: Reading, tail: str) -> Reading:
    """A bare "Which one?" needs the sentence that named the choices."""
    if not _WHICH.search(question.text) or _ALTERNATIVE.search(question.text) or _OPTION.search(tail):
        return question
    choices = "".join(reply_sentences(tail.rpartition(question.text)[0])[-1:])
    is_list = _ALTERNATIVE.search(choices) or any(mark in choices for mark in ":：、") or choices.count(",") > 1
    return read(f"{clip(choices, 200)} {question.text}") if is_list else question


def _is_rhetorical(question: Reading) -> bool:
    ending = question.text.rpartition(", ")[2]
    return "anything else" in question.units or ending != question.text and ending.endswith(("n't it?", "huh?"))


def offers_choice(question: Reading) -> bool:
    return bool(_WHICH.search(question.text) or _ALTERNATIVE.search(question.text))


def chosen_option(sentence: Reading, answer: str) -> str:
    """The entry that "the second one" picks from the assistant's list."""
    if len(sentence.units) > 8 or sentence.size > 2:
        return ""
    options = _OPTION.findall(answer[-3000:])
    for place, ordinal in _ORDINALS.items():
        if options and place < len(options) and not ordinal.isdisjoint(sentence.units):
            return clip(" ".join(reply_sentences(options[place])), 120)
    return ""
