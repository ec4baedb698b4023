"""The form of an answer. It seldom has the word that asked for it: nobody says "cost" in "the plumber took £90"."""

import re

from processors.language import money
from processors.language.irregular import is_past
from processors.search.passages import Passage
from processors.search.query import Query

SUM, EVENT = 1, 2  # bits
FORMS = 4
SUM_WORTH, EVENT_WORTH = 1.5, 1.2

_ASKS_FOR_SUM = re.compile(
    r"\b(?:how much|costs?|prices?|spen[dt]|pay|paid|money|wie ?viel|\w*koste\w+|preis|cu[aá]nto|precio|combien|prix"
    r"|quanto|preço|сколько сто\w+)\b|多少[钱錢]|价格|價格|いくら",
    re.IGNORECASE,
)
_OWN_VERB = re.compile(r"\b(?:[Ii]|[Ww]e)(?:['’]?ve| have| had)?(?: \w+ly| just| also| even)? (\w+)")
_PAST_AUXILIARIES = {"been", "was", "were", "had", "did"}


def form_of(passage: Passage) -> int:
    text = passage.text
    is_event = passage.turn.role == "user" and any(map(_is_past, _OWN_VERB.findall(text)))
    return SUM * money.has_sum(text) + EVENT * is_event


def worths(query: Query) -> list[float]:
    """Of each form. Who asks about themselves wants what they told, more than what they once asked or planned."""
    of_sum = SUM_WORTH if _ASKS_FOR_SUM.search(query.text) else 1
    of_event = EVENT_WORTH if query.about == "user" else 1
    return [(of_sum if form & SUM else 1) * (of_event if form & EVENT else 1) for form in range(FORMS)]


def _is_past(verb: str) -> bool:
    return verb in _PAST_AUXILIARIES or is_past(verb)
