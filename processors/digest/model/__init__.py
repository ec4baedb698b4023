"""The digest in which a model chooses what to keep. Its answers are checked against what was really said."""

from collections.abc import Callable, Sequence
from datetime import UTC, tzinfo

from processors.digest import extractive
from processors.digest.model.answer import items_from
from processors.digest.model.parsing import BadAnswer
from processors.digest.model.parts import into_parts, into_pieces
from processors.digest.model.prompt import Context, Prompter
from processors.digest.privacy import withheld_turns
from processors.turns import Item, Turn

__all__ = ["BadAnswer", "digest"]


def digest(turns: Sequence[Turn], complete: Callable[[str], str], zone: tzinfo = UTC) -> list[Item]:
    """The items of turns of any length, asking `complete` once for each piece. Raises `BadAnswer`."""
    withheld = withheld_turns(turns)
    turns = [turn for turn in turns if turn.id not in withheld]
    prompter, extracted = Prompter(zone), extractive.digest(turns, zone=zone)
    found: list[Item] = []
    for piece in into_pieces(into_parts(turns), prompter):
        question = prompter.question(piece, Context(known=found[::-1]))
        found += items_from(complete(question.prompt), question, extracted)
    return found
