"""The digest that needs no model: it keeps the words that were really said."""

import re
from collections.abc import Sequence

from processors.digest.privacy import withheld_turns
from processors.turns import Item, Turn


def digest(turns: Sequence[Turn], before: Sequence[Turn] = ()) -> list[Item]:
    """Find the items in `turns`. `before` is context and gives none."""
    withheld = withheld_turns([*before, *turns])
    return [
        Item("fact", " ".join(sentence.split())[:400], turn.at, turn.id)
        for turn in turns
        if turn.role == "user" and turn.id not in withheld
        for sentence in re.split(r"(?<=[.!?])\s+|\n", turn.text)
        if len(sentence) > 8 and not sentence.endswith("?")
    ]


def is_timeless(text: str) -> bool:
    """False if the text leans on the day on which it was said."""
    return not re.search(r"\b(?:today|yesterday|tomorrow|heute|gestern)\b|[今昨明]天", text.lower())
