"""How much of the earlier talk a message deserves. Most messages deserve none."""

import re

from processors.search.query import Query
from processors.search.ranking import Scores

_ASKS = re.compile(r"[?？]")


def share(query: Query, scores: Scores) -> float:
    """Of the budget, from 0 to 1."""
    return 1.0 if scores.exchanges else 0.0


def is_follow_up(query: Query) -> bool:
    """Whether it asks for more, in too few words to say of what."""
    return sum(word.weight for word in query.words) <= 2 and bool(_ASKS.search(query.text))
