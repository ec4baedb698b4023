"""Facts that `remember` added. No talk holds them, so the index does not, and they are few."""

from collections.abc import Iterable

from processors.search import terms
from processors.search.query import WEAK, Query
from processors.turns import Item

_MOST = 3


def matching(added: Iterable[Item], query: Query) -> list[Item]:
    """Those that have at least half of the query's telling words: the best first, and then the newest."""
    sought = [word.terms for word in query.words if word.weight > WEAK]

    def shared(item: Item) -> int:
        own = terms.terms(item.text)
        return sum(not own.isdisjoint(forms) for forms in sought)

    found = (item for item in added if item.state == "current" and 2 * shared(item) >= len(sought) > 0)
    return sorted(found, key=lambda item: (-shared(item), -item.at))[:_MOST]
