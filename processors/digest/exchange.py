"""Group turns into exchanges: a user's message and all that the assistant did before the next one."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from processors.digest.prose import own_lines, without_bullet
from processors.digest.reading import Reading, joined, read
from processors.language.sentences import sentences
from processors.turns import Turn

_MEMORY_FILE = re.compile(r"(?:^|/)(?:memory/[^/]+|MEMORY|USER|SOUL|IDENTITY|HEARTBEAT|BOOTSTRAP)\.md$")
_CHANGE = re.compile("write|edit|patch|replace|create|append|delete|move")
# Dictation has no commas, so a request that follows a statement is a break too.
_CLAUSE_BREAK = re.compile(
    r"([,;] | (?:[-–—]+ |(?:so |and )?(?=(?:can|could) you |kannst du )|(?:so|and) (?=remind me |please ))|[，；—])"
)
_VOCATIVE = re.compile(
    r"\b(?i:oh|hey|hi|hello|yo|thanks|thank you|wow|congrats|bye|hallo|danke),? ([A-Z]\w+)(?=[,.!]| -)"
)
_ASIDE = re.compile(r"(?:, |(?<![^.!?] )\b(?=[A-Z]))([A-Z]\w+)(?=[,.!?])")
_COMPOUND = re.compile(r"\w+-\w")
_LEADING_WORD = re.compile(r"\w+\W+")


class Exchange(NamedTuple):
    message: Turn | None  # None where the turns begin in the middle of a reply
    said: list[Reading]  # the message's own sentences, trimmed
    replies: Sequence[Turn]  # of the assistant, with its tool calls
    answer: str  # the assistant's last words
    worked: bool  # tools were used
    edited: bool  # and they changed files


def is_note_taking(call: Turn) -> bool:
    """An agent that writes a fact to its memory has been told something, not given work."""
    return call.tool.startswith("memory") or call.path.endswith(".md") and bool(_MEMORY_FILE.search(call.path))


def changes_files(turn: Turn) -> bool:
    return bool(turn.path and turn.role == "tool" and _CHANGE.search(turn.tool.lower())) and not is_note_taking(turn)


def exchanges(turns: Sequence[Turn]) -> list[Exchange]:
    greeted = {name for turn in turns if turn.role == "user" for name in _VOCATIVE.findall(turn.text[:100])}
    addressees = {name for name in greeted if not read(name).cues}
    starts = sorted({0, len(turns), *(place for place, turn in enumerate(turns) if turn.role == "user")})
    return [_exchange(turns[start:end], addressees) for start, end in pairwise(starts)]


def _exchange(turns: Sequence[Turn], addressees: set[str]) -> Exchange:
    message, replies = (turns[0], turns[1:]) if turns[0].role == "user" else (None, turns)
    answer = next((turn.text for turn in reversed(replies) if turn.role == "assistant"), "")
    worked = any(turn.role == "tool" and not is_note_taking(turn) for turn in replies)
    said = _said(message.text, addressees) if message else []
    return Exchange(message, said, replies, answer, worked, worked and any(map(changes_files, replies)))


def _said(text: str, addressees: set[str]) -> list[Reading]:
    said = []
    heading = ""
    for line in own_lines(text):
        if addressees:
            line = _without_addressee(line, addressees)
        body = without_bullet(line).lstrip("# ") if line[1:2] in "# " else without_bullet(line)
        if body == line:
            heading = line if line.endswith((":", "：")) and len(line) < 60 else ""
        elif heading and not read(body).has("self", "command") and not read(heading).has("request"):
            body = f"{heading} {body}"
        for sentence in sentences(body):
            said += _parts(sentence[:1000])
    return said


def _without_addressee(line: str, addressees: set[str]) -> str:
    line = _VOCATIVE.sub(
        lambda hello: hello[0].removesuffix(hello[1]).rstrip(", ") if hello[1] in addressees else hello[0], line
    )
    return _ASIDE.sub(lambda aside: "" if aside[1] in addressees else aside[0], line).lstrip(", ")


def _parts(sentence: str) -> list[Reading]:
    """Trim a sentence, and part a statement from the question or request that follows it."""
    pieces = _CLAUSE_BREAK.split(sentence)
    clauses = [read(clause) for clause in pieces[::2]]
    first, last = 0, len(clauses) - 1
    while first < last and _is_padding(clauses[first]) and not _answers(clauses, first):
        first += 1
    while first < last and _is_padding(clauses[last]) and not sentence.endswith(("?", "？")):
        last -= 1
    ask = next((n for n in range(first + 1, last + 1) if _opens_request(clauses[n], sentence)), None)
    spans = [(first, ask - 1), (ask, last)] if ask and _is_about_speaker(clauses[first:ask]) else [(first, last)]
    return [_without_filler(joined(clauses[a : b + 1], "".join(pieces[2 * a : 2 * b + 1]))) for a, b in spans]


def _is_padding(clause: Reading) -> bool:
    """A greeting or an exclamation."""
    if clause.content or clause.has("not", "correct", "remember", "always", "henceforth", "prefer", "decide", "day"):
        return False
    return clause.has("praise") or clause.start == len(clause.units) and "[" not in clause.text


def _answers(clauses: list[Reading], place: int) -> bool:
    """A "yes" matters when little follows it."""
    return "yesno" in clauses[place].at(0) and sum(len(clause.units) for clause in clauses) <= 5


def _opens_request(clause: Reading, sentence: str) -> bool:
    if sentence.endswith(("?", "？")) and ("question" in clause.opening or clause.has("particle")):
        return True
    if "command" in clause.opening and "object" in clause.at(clause.start + 1):
        return True
    return "request" in clause.opening and bool(clause.content - {"please", "bitte"})


def _is_about_speaker(clauses: list[Reading]) -> bool:
    if clauses[0].opening & {"question", "request", "command"} or clauses[0].units[:1] in (["if"], ["when"], ["wenn"]):
        return False
    return any(clause.has("self", "is") and clause.content for clause in clauses)


def _without_filler(sentence: Reading) -> Reading:
    text = sentence.text
    for place, unit in enumerate(sentence.units[:4]):
        if "sure filler" not in sentence.at(place) or place + 2 >= len(sentence.units) or _COMPOUND.match(text):
            break
        for _ in unit.split():
            word = _LEADING_WORD.match(text) if unit[0] < "\u3040" else None
            text = text[word.end() if word else 1 :]
    return sentence if text == sentence.text else read(text.strip())
