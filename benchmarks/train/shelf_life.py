"""Examples of how long an item is worth reading."""

from benchmarks.train.fitting import Example
from benchmarks.train.talk import LIVES, paragraphs_of
from processors.handoff import shelf_life
from processors.turns import Item

LINES = LIVES.with_name("shelf-life.txt")


def shelf_life_examples():
    for writer, lines in paragraphs_of(LINES):
        for span, kind, weight, revises, text, reply in lines:
            item = Item(kind, text, 0, "", float(weight), revises=float(revises), reply=reply)
            yield Example(writer, shelf_life.features(item), span)
