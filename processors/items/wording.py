"""An item's text is its own words, with what was quoted before them or added after them."""

import re
from collections.abc import Callable
from typing import NamedTuple

from processors.turns import GLOSS, SAID_AFTER

CORRECTS = " (corrects: "
LABELS = (GLOSS, SAID_AFTER, CORRECTS, " (about: ")  # the last is in older notes
ADDED = re.compile(f"(?={'|'.join(map(re.escape, LABELS))})")
# People type arrows too. Ours follows a question, or leads to a choice that ends with its option.
_LEAD = re.compile(r"Asked to remember, on “(.*?)”: |(.{1,200}?[?？]|.{1,70}(?= → .*\)$)) → ")


class Addition(NamedTuple):
    text: str  # as it stands in the item
    words: str  # without our label
    is_quotation: bool  # of another message, or of the reply before; or else it is from the item's own reply


def split(text: str) -> tuple[list[Addition], str, list[Addition]]:
    """What comes before its own words, those words, and what comes after."""
    own, *added = ADDED.split(text) if text.endswith((")", "…")) else [text]  # or someone has written on
    after = [Addition(each, each.partition(": ")[2].removesuffix(")"), not each.startswith(GLOSS)) for each in added]
    if lead := _LEAD.match(own):
        return [Addition(lead[0], lead[1] or lead[2] or "", True)], own[lead.end() :], after
    return [], own, after


def without(text: str, cut: Callable[[str], str], is_unwanted: Callable[[Addition], bool]) -> str:
    """`cut` gives what is left of its own words. An addition goes whole, and does not outlast them."""
    before, own, after = split(text)
    lead, rest = ("".join(each.text for each in side if not is_unwanted(each)) for side in (before, after))
    return lead + kept + rest if (kept := cut(own)) else ""


def unlabelled(text: str) -> str:
    before, own, after = split(text)
    return "\n".join([*(each.words for each in before), own, *(each.words for each in after)])


def has_quotation(text: str) -> bool:
    before, _, after = split(text)
    return any(each.is_quotation for each in (*before, *after))


def without_said_after(text: str) -> str:
    return without(text, str, lambda added: added.text.startswith(SAID_AFTER))
