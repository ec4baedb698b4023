"""Which items of a long history are weighed for a handoff. A turn waits for it, and years of items take seconds."""

from collections.abc import Iterator, Sequence
from operator import attrgetter

from processors.items.similarity import topic
from processors.items.yearly import is_yearly
from processors.turns import RETRACTS, Item

NEAR = 1500  # the newest items, which are all weighed; they could fill the default budget many times
VITAL = 0.85
_MAY_REVISE = 0.2


def within_reach(items: Sequence[Item], today: str) -> tuple[list[Item], int]:
    """The items to weigh, and the time before which only those that are `never_distant` may be shown."""
    if len(items) <= NEAR:
        return list(items), 0
    ordered = sorted(items, key=attrgetter("at"))
    edge = ordered[-NEAR].at
    distant = [item for item in ordered if item.at < edge]
    return [*_still_needed(distant, today), *ordered[len(distant) :]], edge


def never_distant(item: Item, today: str) -> bool:
    return item.weight >= VITAL or item.pinned or max(item.due[:10], item.until) >= today or is_yearly(item)


def _still_needed(distant: Sequence[Item], today: str) -> Iterator[Item]:
    """With whatever may have ended them, so that a lifted rule does not come back."""
    watched: set[str] = set()
    for item in distant:
        if never_distant(item, today):
            watched |= topic(item.text)
            yield item
        elif item.supersedes or _may_end(item, watched):
            yield item


def _may_end(item: Item, words: set[str]) -> bool:
    return item.revises == RETRACTS or item.revises >= _MAY_REVISE and not words.isdisjoint(topic(item.text))
