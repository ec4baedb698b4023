"""Whether an item says whom it is about."""

import re

from processors.items import wording
from processors.items.similarity import topic
from processors.language.reading import read
from processors.turns import GLOSS

# The Spanish "he pagado" is no pronoun.
_PRONOUN = re.compile(
    r"(?i)(?P<subject>\b(?:s?hes?(?! (?:hecho|\w+[ai]do)\b)|ella|elle|el[ae]|она?)\b|[他她])"
    r"|\b(?:him|her|his|ih[mnr])\b"
)


def names_nobody(text: str) -> bool:
    """It speaks of a "he" or a "she" before it has named anyone, and nothing that was added to it does."""
    if not (pronoun := _PRONOUN.search(text, 0, 60)) or wording.has_quotation(text):
        return False
    opening, gloss = read(text[: pronoun.start()]), text.partition(GLOSS)[2]
    verbs = 0 if pronoun["subject"] else 1  # as in "I owe her"
    return len(topic(opening.text)) <= verbs and not topic(" ".join(opening.names | read(f"a {gloss}").names))
