"""Which items of a long history are weighed for a handoff. A turn waits for it, and years of items take seconds."""

from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter

from processors.items.health import may_hold_for_life
from processors.items.links import Links, link_name
from processors.items.yearly import is_yearly
from processors.turns import HEALTH, RETRACTS, Item

# Either could fill the default budget many times.
NEAR = 1500  # the newest items, which are all weighed
FAR = 300  # the newest health facts before them, and as many other vital ones
VITAL = 0.85
_MAY_REVISE = 0.2


def within_reach(items: Sequence[Item], today: str, links: Links) -> tuple[list[Item], int]:
    """The items to weigh, and the time before which only those that are `never_distant` may be shown."""
    if len(items) <= NEAR:
        return list(items), 0
    ordered = sorted(items, key=attrgetter("at"))
    edge = ordered[-NEAR].at
    distant = [item for item in ordered if item.at < edge]
    vital = [item for item in distant if item.weight >= VITAL]
    far = {of: min([i.at for i in vital if (i.weight >= HEALTH) == of][-FAR:], default=0) for of in (True, False)}

    def is_needed(item: Item) -> bool:
        is_vital = item.weight >= VITAL and (item.at >= far[item.weight >= HEALTH] or may_hold_for_life(item))
        return is_vital or item.pinned or is_ahead(item, today)

    return [*with_sequels(distant, is_needed, links), *ordered[len(distant) :]], edge


def never_distant(item: Item, today: str) -> bool:
    return item.weight >= VITAL or item.pinned or is_ahead(item, today)


def is_ahead(item: Item, today: str) -> bool:
    return bool(item.due or item.until) and (max(item.due[:10], item.until) >= today or is_yearly(item))


def with_sequels(ordered: Sequence[Item], is_needed: Callable[[Item], bool], links: Links) -> Iterator[Item]:
    """Those that are needed, and whatever may have ended them, so that a lifted rule does not come back."""
    watched: set[str] = set()
    for item in ordered:
        if is_needed(item) or item.supersedes or _may_end(item, watched, links):
            watched.add(link_name(item))
            yield item


def _may_end(item: Item, watched: set[str], links: Links) -> bool:
    if (linked := links.get(link_name(item))) is None:
        return item.revises == RETRACTS or item.revises >= _MAY_REVISE
    return not watched.isdisjoint(linked)
