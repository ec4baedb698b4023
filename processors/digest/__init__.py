"""Find the items in turns. The rules take long to load, so a pass with nothing to digest does without them."""

from collections.abc import Sequence
from datetime import UTC, tzinfo

from processors.turns import Item, Turn


def extract(turns: Sequence[Turn], before: Sequence[Turn] = (), zone: tzinfo = UTC) -> list[Item]:
    from processors.digest import extractive

    return extractive.digest(turns, before, zone)


def is_timeless(text: str) -> bool:
    from processors.digest import extractive

    return extractive.is_timeless(text)
