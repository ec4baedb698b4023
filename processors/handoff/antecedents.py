"""A "she" is clear in the notes, under the line that names her. The handoff may put the two lines far apart."""

import re
from collections.abc import Sequence
from itertools import pairwise

from processors.handoff.glosses import without_idle_gloss
from processors.items.similarity import topic
from processors.language.prose import clip
from processors.language.reading import read
from processors.turns import DOUBTFUL, GLOSS, MINUTE, STANDING_KINDS, Item

# The Spanish "he pagado" is no pronoun.
_PRONOUN = re.compile(
    r"(?i)(?P<subject>\b(?:s?hes?(?! (?:hecho|\w+[ai]do)\b)|ella|elle|el[ae]|она?)\b|[他她])"
    r"|\b(?:him|her|his|ih[mnr])\b"
)
_JUST_BEFORE = 10 * MINUTE
_LONGEST = 80


def antecedents(said: Sequence[Item]) -> dict[Item, str]:
    """For each item that does not say whom it is about, how the one before it begins. `said` is in order."""
    found: dict[Item, str] = {}
    told = (item for item in said if item.kind in STANDING_KINDS and item.speaker != "assistant")
    for before, item in pairwise(told):
        is_next = item.at - before.at <= _JUST_BEFORE and item.speaker == before.speaker
        if is_next and min(before.weight, item.weight) > DOUBTFUL and _names_nobody(item):
            words = found.get(before, "") if _names_nobody(before) else before.text.partition(GLOSS)[0]
            found[item] = clip(words, _LONGEST)
    return found


def _names_nobody(item: Item) -> bool:
    if not (pronoun := _PRONOUN.search(item.text, 0, 60)) or "(about: " in item.text or " → " in item.text:
        return False
    opening, gloss = read(item.text[: pronoun.start()]), without_idle_gloss(item).partition(GLOSS)[2]
    verbs = 0 if pronoun["subject"] else 1  # as in "I owe her"
    return len(topic(opening.text)) <= verbs and not topic(" ".join(opening.names | read(f"a {gloss}").names))
