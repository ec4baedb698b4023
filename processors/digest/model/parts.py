"""Cut talk of any length into pieces that each fit one prompt."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from processors.digest.model.prompt import Prompter
from processors.turns import Turn, short_hash

PART_CHARS = 1500


def into_parts(turns: Iterable[Turn]) -> list[Turn]:
    """The turns, with each long one as several that share its id. A slice that repeats within a turn comes once."""
    return [turn._replace(text=text) for turn in turns for text in dict.fromkeys(_slices(turn.text))]


def part_id(part: Turn) -> str:
    return short_hash(part.id, part.text, part.path)


def into_pieces(parts: Iterable[Turn], prompter: Prompter) -> Iterator[list[Turn]]:
    """Runs of parts. None spans two days, since each day has its own notes."""
    piece: list[Turn] = []
    used, last_day, weigh = 0.0, None, prompter.weigher()
    for part in parts:
        share, day = weigh(part), datetime.fromtimestamp(part.at / 1000, prompter.zone).date()
        # A piece that is nearly full ends before a user's message, so that a question stays with its answer.
        is_full = used + share > 1 or (used > 0.85 and part.role == "user")
        if piece and (is_full or day != last_day):
            yield piece
            piece, used = [], 0.0
        piece.append(part)
        used, last_day = used + share, day
    if piece:
        yield piece


def _slices(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > PART_CHARS:
        window = (start + PART_CHARS // 2, start + PART_CHARS)
        breaks = (text.rfind(mark, *window) + 1 for mark in ("\n", ". ", "。", " "))
        end = next(filter(None, breaks), window[1])
        yield text[start:end]
        start = end
    yield text[start:]
