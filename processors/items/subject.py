"""What an item is about, in the terms by which two are compared."""

import re
from typing import NamedTuple

from processors.items.errands import left_to_do
from processors.items.similarity import topic
from processors.turns import Item

_VALUE = re.compile(r"\d+(?:[.,:]\d+)*")
_CODE = re.compile(r"(?<![a-z])[a-z]+-?\d+")  # "gpu03", "hs-44190"
_AFTER_THE_OPENING = re.compile(r"(?<=.{25})[.!?] |(?<=.{10})。")  # what follows often speaks of other things


class Subject(NamedTuple):
    item: Item
    words: frozenset[str]
    values: frozenset[str]
    heard: frozenset[str]  # the words that open the reply, which often calls a thing by the same name on both days
    still_open: frozenset[str]  # the words with which the reply says what else is left to do

    @property
    def keys(self) -> frozenset[str]:
        """A time of day or a single digit ties nothing together."""
        figures = (key_of(value) for value in self.values if ":" not in value)
        codes = _CODE.findall(self.item.text.lower()) if self.values else ()
        return self.words.union(self.heard, codes, [figure for figure in figures if len(figure) > 1])


def subject_of(item: Item) -> Subject:
    still_open = left_to_do(item.reply)
    heard = topic(_AFTER_THE_OPENING.split(item.reply, 1)[0]) - still_open
    return Subject(item, topic(item.text), frozenset(_VALUE.findall(item.text)), heard, still_open)


def key_of(value: str) -> str:
    return value.replace(",", "").replace(".", "")
