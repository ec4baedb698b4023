"""Whether later words repeat a to-do in the past tense, as "I ordered the pump" does with "order a pump"."""

import re

from processors.items.similarity import topic
from processors.language.irregular import BASE_FORMS
from processors.language.reading import read
from processors.language.sentences import sentences
from processors.turns import GLOSS, Item

_OF_A_REMINDER = topic("put add stick please must")
_NOT_YET = re.compile(
    r"(?i)\?|\b(?:should|would|could|will|wish|if|once|when|until|unless|be|gets?|needs?|wants?|half|part\w*|some)\b"
)


def is_carried_out(todo: Item, new: Item) -> bool:
    if todo.kind != "todo" or new.kind == "todo":
        return False
    wish = todo.text.partition(GLOSS)[0]
    asked = topic(wish) - _OF_A_REMINDER
    if len(asked) < 2 or not asked <= topic(new.text):
        return False
    undone = asked - _past(wish)  # "collect the repaired watch" does not ask for a repair
    return any(
        asked <= topic(text) and undone & _past(text) and not read(text).has("not", "pending", "remind")
        for text in sentences(new.text)
        if not _NOT_YET.search(text)
    )


def _past(text: str) -> frozenset[str]:
    return topic(" ".join(unit for unit in read(text).units if unit.endswith("ed") or unit in BASE_FORMS))
