"""Group turns into exchanges: a user's message and all that the assistant did before the next one."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from processors.language.irregular import is_past
from processors.language.prose import own_lines, without_bullet
from processors.language.reading import Reading, read
from processors.language.sentences import sentences
from processors.turns import Turn

ESSAY = 600  # characters

_MEMORY_FILE = re.compile(r"(?:^|/)(?:memory/[^/]+|MEMORY|USER|SOUL|IDENTITY|HEARTBEAT|BOOTSTRAP)\.md$")
_CHANGE = re.compile("write|edit|patch|replace|create|append|delete|move")
_KEEPS_RECORDS = re.compile("write|edit|patch|cron|calendar_(?:add|update)|todo|remind|memory")
_NEVER_NOUNS = frozenset({"explain", "summarise", "summarize", "translate", "suggest", "recommend", "calculate"})
_MOST_SENTENCES = 60
_LISTS = re.compile(r"\n(?:[-*•]|\d\.) |\*\*")
_GREETING = re.compile(r"(?i:hey|hi|hello|thanks|wow|hallo|danke),? [A-Z]\w+[,.!] *")
_OPENING_WORDS = re.compile(r"[^,，!！]{1,20}[,，!！] *|(?i:ok(?:ay)?|oh|and|btw|fyi|um|lol|haha|übrigens) ")
# Dictation has no commas, so a request that follows a statement is a break too.
_CLAUSE_BREAK = re.compile(r"[,;] | [-–—]+ | (?:so |and )?(?=(?:can|could) (?:you|u) |kannst du )|[，；]")
_DO_IT = re.compile(r"(?i)do (?:that|it|this|an?|the same|not)\b")
_CORRECTS = re.compile(
    r"(?i)(?:no|nope|nein|nee|quatsch|non|sorry|oops|不对|不是)(?:[,，]| wait)|actually|correction|i meant?\b"
    r"|(?:sorry|oops|typo|wait)\W+(?:it['’]?s|make (?:it|that)|\d)"
)
_GOES_ON = re.compile(r"(?:is|are|was|were|has|can|will|should) (?:not|never|to|be|been|only|now) [^?]*")


class Exchange(NamedTuple):
    message: Turn | None  # None where the turns begin in the middle of a reply
    lines: list[list[Reading]]  # the sentences that the sender wrote, less greetings, pastes and quotations
    sentences: list[Reading]  # the same, in one list
    said: Reading  # all of them
    replies: Sequence[Turn]  # of the assistant, with its tool calls
    answer: str  # the assistant's last words
    heard: Reading  # their beginning
    tools: list[str]  # less those with which it only took a note

    @property
    def has_paste(self) -> bool:
        return self.message is not None and len(self.message.text) > 1.5 * len(self.said.text) + 60

    @property
    def is_wordy(self) -> bool:
        """The reply is an essay or a long list, and took no work."""
        return not self.tools and len(self.answer) > (ESSAY // 2 if _LISTS.search(self.answer, 0, ESSAY) else ESSAY)

    @property
    def looked_outside(self) -> bool:
        """The reply may pass on what a page, a file or a program said."""
        return not all(map(_KEEPS_RECORDS.search, self.tools))


def is_note_taking(call: Turn) -> bool:
    """An agent that writes a fact to its memory has been told something, not given work."""
    return call.tool.startswith("memory") or call.path.endswith(".md") and bool(_MEMORY_FILE.search(call.path))


def changes_files(turn: Turn) -> bool:
    return bool(turn.path and turn.role == "tool" and _CHANGE.search(turn.tool.lower())) and not is_note_taking(turn)


def exchanges(turns: Sequence[Turn]) -> list[Exchange]:
    starts = sorted({0, len(turns), *(place for place, turn in enumerate(turns) if turn.role == "user")})
    return [_exchange(turns[start:end]) for start, end in pairwise(starts)]


def is_question(sentence: Reading) -> bool:
    if sentence.text.rstrip("!.\"') ").endswith(("?", "？", "؟", "吗", "呢")):
        return True
    if sentence.text.endswith((".", "!", "。", "！")) or ":" in sentence.text or _DO_IT.match(sentence.text):
        return False
    return "question" in sentence.opening or sentence.has("particle") and not sentence.has("not")


def is_request(sentence: Reading) -> bool:
    """Many verbs are nouns too, as in "book club is on Thursdays", so a bare one needs its object."""
    if "command" in sentence.opening:
        is_verb = sentence.units[sentence.start] in _NEVER_NOUNS
        return is_verb or "object" in sentence.at(sentence.start + 1) or not sentence.text.isascii()
    return "request" in sentence.opening


def is_correction(words: Reading) -> bool:
    """Short words that give a new value, and no subject of their own."""
    has_subject = any(unit in ("the", "my", "our", "der", "die", "mein") for unit in words.units)
    return len(words.units) <= 7 and not has_subject and bool(_CORRECTS.match(words.text))


def may_be_an_order(sentence: Reading) -> bool:
    """By its form alone, for a verb that no list has: "shrink the photos"."""
    verb, following = "".join(sentence.units[sentence.start :][:1]), sentence.units[sentence.start + 1 :][:2]
    tells = is_past(verb) or verb.endswith(("ing", "s")) or verb == "quit"
    place = sentence.start + 1 + (following[:1] in (["in"], ["off"], ["down"], ["back"]))
    is_verb = verb == "get" or not sentence.opening - {"command"} and not tells
    return is_verb and "object" in sentence.at(place) or sentence.text.startswith("把")


def _exchange(turns: Sequence[Turn]) -> Exchange:
    message, replies = (turns[0], turns[1:]) if turns[0].role == "user" else (None, turns)
    answer = next((turn.text for turn in reversed(replies) if turn.role == "assistant"), "")
    tools = [turn.tool.lower() for turn in replies if turn.role == "tool" and not is_note_taking(turn)]
    lines = _lines(message.text) if message else []
    flat = [sentence for line in lines for sentence in line]
    said = flat[0] if len(flat) == 1 else read(" ".join(sentence.text for sentence in flat)[:1500])
    return Exchange(message, lines, flat, said, replies, answer, read(answer[:240]), tools)


def _lines(text: str) -> list[list[Reading]]:
    lines, heading, room = [], "", _MOST_SENTENCES
    for line in own_lines(text)[:_MOST_SENTENCES]:
        body = without_bullet(line)
        if body == line:
            heading = line if line.endswith((":", "：")) and len(line) < 60 else ""
        elif heading:
            body = f"{heading} {body}"
        found = sentences(body)[:room]
        room -= len(found)
        lines.append([part for sentence in found for part in _parts(_trimmed(sentence[:1000]))])
    return lines


def _trimmed(sentence: str) -> Reading:
    """Without the greetings and fillers that open it."""
    reading = read(sentence)
    while reading.start and (opening := _GREETING.match(sentence) or _OPENING_WORDS.match(sentence)):
        lead = read(opening[0])
        is_padding = opening.re is _GREETING or lead.start == len(lead.units) and not lead.has("yesno")
        if not is_padding or opening.end() == len(sentence):
            break
        reading = read(sentence := sentence[opening.end() :])
    return reading


def _parts(sentence: Reading) -> list[Reading]:
    """Part a statement from the question or request that follows it."""
    if sentence.has("request", "question", "particle") and not sentence.opening & {"question", "request", "command"}:
        for gap in _CLAUSE_BREAK.finditer(sentence.text, 0, 300):
            first, rest = read(sentence.text[: gap.start()]), read(sentence.text[gap.end() :])
            asks = (
                "request" in rest.opening or is_question(rest) and ("question" in rest.opening or rest.has("particle"))
            )
            ends_an_aside = ", " in first.text and _GOES_ON.fullmatch(rest.text)  # "the bit, near the end, is to go"
            if asks and not ends_an_aside and rest.content and (first.size >= 2 or first.has("self") and first.content):
                return [first, rest]
    return [sentence]
