"""A "she" is clear in the notes, under the line that names her. The handoff may put the two lines far apart."""

from collections.abc import Container, Sequence
from itertools import pairwise
from operator import attrgetter

from processors.handoff.glosses import without_idle_gloss
from processors.items import wording
from processors.items.pronouns import names_nobody
from processors.items.similarity import topic
from processors.language.prose import clip
from processors.language.reading import read
from processors.turns import DOUBTFUL, HEALTH, MINUTE, STANDING_KINDS, Item

_JUST_BEFORE = 10 * MINUTE
_LONGEST = 80


def antecedents(stored: Sequence[Item], shown: Container[str]) -> dict[str, str]:
    """By id, for each shown item that does not say whom it is about: how the one before it begins, if that is shown."""
    found: dict[str, str] = {}
    said = sorted((item for item in stored if item.speaker != "assistant"), key=attrgetter("at"))
    for before, item in pairwise(said):
        is_shown = item.id in shown and before.id in shown
        if is_shown and _follows_on(item, before) and (_names_nobody(item) or _is_a_bare_errand(item, before)):
            words = found.get(before.id, "") if _names_nobody(before) else before.said
            found[item.id] = clip(words, _LONGEST)
    return found


def _follows_on(item: Item, before: Item) -> bool:
    """A message in between may have left no item, and an allergy must not be put down to the wrong person."""
    is_next = item.at - before.at <= (0 if item.weight >= HEALTH else _JUST_BEFORE) and item.speaker == before.speaker
    return is_next and all(each.kind in STANDING_KINDS and each.weight > DOUBTFUL for each in (item, before))


def _is_a_bare_errand(item: Item, before: Item) -> bool:
    """As "I need to get a new one" is, after the part of its message that says what of."""
    is_bare = item.kind == "todo" and item.message == before.message and item.text == wording.split(item.text)[1]
    return is_bare and len(topic(item.text)) <= (3 if read(item.text).has("back") else 1)


def _names_nobody(item: Item) -> bool:
    return names_nobody(without_idle_gloss(item))
