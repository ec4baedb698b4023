"""Group turns into exchanges, and cut those into the passages that are indexed and quoted."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from processors.turns import MINUTE, Turn

PASSAGE_CHARS = 260
MOST_PASSAGES = 4096  # of one exchange; it is about a million characters

_ESSAY_CHARS = 700
_SHORTEST = PASSAGE_CHARS // 2
_LONGEST = PASSAGE_CHARS * 4 // 3
_BURST_MESSAGES, _BURST_GAP = 4, 10 * MINUTE
_ENDS = (r"\n|[.!?]\s|[。！？]", r"[,;:]\s|[，；、]", r"\s")
_CUT = re.compile("|".join(rf".{{{_SHORTEST},{PASSAGE_CHARS + 40}}}(?:{end})" for end in _ENDS), re.DOTALL)


class Passage(NamedTuple):
    turn: Turn
    start: int
    end: int

    @property
    def text(self) -> str:
        return wording(self.turn)[self.start : self.end]

    @property
    def kind(self) -> str:
        """Its turn's role, or "essay" for a long reply, which has many words by chance."""
        return "essay" if self.turn.role == "assistant" and len(self.turn.text) > _ESSAY_CHARS else self.turn.role


def exchanges(turns: Iterable[Turn]) -> list[list[Turn]]:
    """A message with the tool calls and replies that follow it. A few messages in a row by one person count as one."""
    found: list[list[Turn]] = []
    for turn in turns:
        if not found or turn.role == "user" and not _continues(found[-1], turn):
            found.append([])
        found[-1].append(turn)
    return found


def _continues(exchange: Sequence[Turn], message: Turn) -> bool:
    last = exchange[-1]
    is_same_person = (last.role, last.sender, last.is_owner) == ("user", message.sender, message.is_owner)
    return is_same_person and len(exchange) < _BURST_MESSAGES and message.at - last.at < _BURST_GAP


def wording(turn: Turn) -> str:
    if turn.role != "tool" or not (turn.path or turn.text):
        return turn.text
    return " ".join(filter(None, (turn.tool, turn.path, "failed:" if turn.failed else "", turn.text)))


def passages(exchange: Iterable[Turn]) -> list[Passage]:
    """More turns only add to the end of this list, so the index can name a passage by its place."""
    return [Passage(turn, start, end) for turn in exchange for start, end in _spans(wording(turn))][:MOST_PASSAGES]


def _spans(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    while len(text) - start > _LONGEST:
        cut = _CUT.match(text, start)
        end = cut.end() if cut else start + PASSAGE_CHARS
        yield start, end
        start = end
    if text:
        yield start, len(text)
