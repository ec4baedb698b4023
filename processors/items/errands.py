"""What ends a to-do. Above all that is its own words in the past tense, as in "the pump is ordered"."""

import re
from collections.abc import Iterator

from processors.items.similarity import topic
from processors.language.irregular import BASE_FORMS
from processors.language.reading import read
from processors.language.sentences import sentences
from processors.turns import GLOSS, Item

ERRANDS = topic("pay send book order call buy email text ring post sign renew return cancel submit finish fix pick")
_OF_A_REMINDER = topic("put add stick please must")
_NOT_YET = re.compile(
    r"(?i)\?|\b(?:should|would|could|will|wish|if|once|when|until|unless|be|gets?|needs?|wants?|half|part\w*|some)\b"
)
_DUTY = re.compile(r"(?i)\b(?:(?:need|have|got|remind me(?: \w+){0,2}?) to|must|gotta) (\w+) ([^.,;:!?]+)")
_REASON = re.compile(r"(?i)\b(?:because|since)\b[^.;]*")
_AFTER_OBJECT = re.compile(r"(?i) (?:to|for|from|at|by|before|because|so|this|next|today|tomorrow)\b")
_LEADS_UP = re.compile(r"(?i)\bremind me (?:the|an?) (?:night|evening|day|hour) before\b|\bam vorabend\b")
_MORE_TO_DO = re.compile(r"(?i:\b(?:and|then|plus)\b)|[&+] [a-z]")


def is_carried_out(todo: Item, new: Item) -> bool:
    if todo.kind != "todo":
        return False
    wish = todo.text.partition(GLOSS)[0]
    done = _past(wish)  # "collect the repaired watch" does not ask for a repair
    return any(
        asked <= topic(text) and verbs - done & _past(text) and not read(text).has("not", "pending", "remind")
        for asked, verbs in _ways_to_say(wish)
        if len(asked) >= 2 and asked <= topic(new.text)
        for text in sentences(new.text)
        if not _NOT_YET.search(text)
    )


def is_only_repeated(todo: Item, new: Item) -> bool:
    """As "the pump needs to be ordered from Hull" repeats it, with a detail."""
    asked = topic(todo.text.partition(GLOSS)[0]) - _OF_A_REMINDER
    return todo.kind == "todo" and any(asked <= topic(text) and _NOT_YET.search(text) for text in sentences(new.text))


def is_bound_to_occasion(item: Item) -> bool:
    """ "Remind me the night before to pack the form" is of no use once that occasion is over."""
    return item.kind == "todo" and "T" in item.due and bool(_LEADS_UP.search(item.text))


def _ways_to_say(wish: str) -> Iterator[tuple[frozenset[str], frozenset[str]]]:
    """The words that news of it must have, and those of which one must be in the past tense."""
    yield (asked := topic(wish) - _OF_A_REMINDER), asked
    if len(duties := _DUTY.findall(wish)) == 1 and _is_one_errand(_REASON.sub("", wish)):
        verb, rest = duties[0]
        thing = _AFTER_OBJECT.split(rest)[0].rpartition(" ")[2]
        yield topic(f"{verb} {thing}"), topic(verb)


def _is_one_errand(wish: str) -> bool:
    has_list = not ERRANDS.isdisjoint(topic(wish.partition(",")[2]))
    return len(sentences(wish)) == 1 and not has_list and not _MORE_TO_DO.search(wish)


def _past(text: str) -> frozenset[str]:
    return topic(" ".join(unit for unit in read(text).units if unit.endswith("ed") or unit in BASE_FORMS))
