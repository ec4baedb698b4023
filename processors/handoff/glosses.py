"""An item keeps what the reply made of the user's words, to be found by later talk. A reader needs less of that."""

import re

from processors.items.similarity import topic
from processors.language.reading import read
from processors.language.sentences import sentences
from processors.turns import GLOSS, Item

_FIGURE = re.compile(r"\d+")
_THOUSANDS = re.compile(r"(?<=\d)[.,](?=\d{3})")
_STATES = frozenset({"settled", "changed", "pending", "safety"})
_FEW_WORDS, _FEW_WITH_A_PRONOUN = 4, 5  # up to here, the user's words may not name their subject


def without_idle_gloss(item: Item) -> str:
    """Its text, less the assistant's sympathy, advice and repetition."""
    said, _, gloss = item.text.partition(GLOSS)
    if not gloss.endswith(")") or ") (" in gloss:
        return item.text
    words, named, known = read(item.said), topic(said), _figures(f"{said} {item.due} {item.until}")
    is_thin = len(named) <= (_FEW_WITH_A_PRONOUN if words.has("back") else _FEW_WORDS)
    kept = []
    for place, heard in enumerate(map(read, sentences(gloss[:-1]))):
        figures, new = _figures(heard.text), topic(heard.text) - named
        if place and heard.has("pending") and ": " in heard.text and new == topic(heard.text):
            continue  # what else is still open has lines of its own, which end when it is done
        # The first sentence may say what a bare "0.4 now" is a dose of.
        is_subject = not place and (is_thin or figures and not item.due) or new & topic(" ".join(heard.names))
        gives_a_state = heard.cues & _STATES - (frozenset() if new else words.cues)
        if figures - known or new and is_subject or gives_a_state:
            kept.append(heard.text)
    return f"{said}{GLOSS}{' '.join(kept)})" if kept else said


def _figures(text: str) -> set[str]:
    return {figure.lstrip("0") for figure in _FIGURE.findall(_THOUSANDS.sub("", text))} - {""}
