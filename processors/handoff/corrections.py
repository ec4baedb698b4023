"""What became of an item later: it was repeated, replaced, settled or perhaps corrected."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from processors.items.similarity import TopicSieve, fingerprint
from processors.turns import Item

_CLOSEST = 2
_ENOUGH_MENTIONS = 60


class History:
    """Every sequence of items here is newest first."""

    def __init__(self, items: Sequence[Item]) -> None:
        self._fingerprint = cache(fingerprint)
        self._current: dict[Item, Item] = {}
        self._successors = {item.supersedes: item for item in reversed(items) if item.supersedes}
        self._repeats: defaultdict[str, list[Item]] = defaultdict(list)
        self._replacers: dict[str, list[tuple[str, Item]]] = {}
        for item in items if self._successors else ():
            self._repeats[item.text].append(item)

    def identity(self, item: Item) -> tuple[str, str]:
        """Equal for repeats."""
        return item.speaker, self._fingerprint(item.text)

    def current(self, item: Item) -> Item:
        """The item itself, or the last in the chain of those that replace it."""
        chain = {item}
        while item not in self._current and (successor := self._successor(item)) and successor not in chain:
            chain.add(item := successor)
        last = self._current.get(item, item)
        self._current.update(dict.fromkeys(chain, last))
        return last

    def updates(self, leads: Sequence[Item], pool: Sequence[Item]) -> dict[Item, list[Item]]:
        """For each lead, what must be shown for it: later word on its topic, then its own latest form."""
        shown = {}
        for lead, mentions in zip(leads, _later_mentions(leads, pool), strict=True):
            # The newest mention of a topic need not be the one that corrects it, so the closest come too.
            closest = sorted(mentions, key=mentions.__getitem__, reverse=True)[:_CLOSEST]
            relatives = [item for n, item in enumerate(mentions) if n == 0 or item in closest]
            distinct: dict[tuple[str, str], Item] = {}
            for item in (*relatives, lead):
                distinct.setdefault(self.identity(item), item)
            shown[lead] = [self.current(item) for item in distinct.values()]
        return shown

    def _successor(self, item: Item) -> Item | None:
        """Replacing one saying of a thing replaces all its sayings until then."""
        if item.text not in self._replacers:  # ids are hashes, too costly to work out for a year of items
            found = ((repeat.speaker, self._successors.get(repeat.id)) for repeat in self._repeats[item.text])
            self._replacers[item.text] = [(speaker, successor) for speaker, successor in found if successor]
        replacers = self._replacers[item.text]
        return next((new for speaker, new in replacers if speaker == item.speaker and new.at >= item.at), None)


def _later_mentions(leads: Sequence[Item], pool: Sequence[Item]) -> list[dict[Item, float]]:
    """For each lead, newer items on its topic, with how much of the topic they repeat."""
    found: list[dict[Item, float]] = [{} for _ in leads]
    sieve = TopicSieve([lead.text for lead in leads])
    waiting = sorted(range(len(leads)), key=lambda n: leads[n].at)
    restatements = [0] * len(leads)
    for item in pool:
        while waiting and leads[waiting[-1]].at >= item.at:
            sieve.drop(waiting.pop())
        if sieve.is_empty():
            break
        for n, closeness in sieve.matches(item.text):
            found[n][item] = closeness
            restatements[n] += closeness == 1
            if restatements[n] == _CLOSEST or len(found[n]) == _ENOUGH_MENTIONS:
                sieve.drop(n)
    return found
