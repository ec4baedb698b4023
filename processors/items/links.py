"""Links that are judged already, in the form in which they are stored."""

from collections.abc import Mapping
from zlib import crc32

from processors.turns import Item

# By `link_name`: how likely an item is to put each earlier one out of date. That is nearly all the cost of a history.
Links = Mapping[str, Mapping[str, float]]


def link_name(item: Item) -> str:
    """An item keeps its id when someone rewords it."""
    return f"{item.id}{crc32(item.text.encode('utf-8', 'replace')):x}"
