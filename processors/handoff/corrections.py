"""What became of an item later: it was repeated, replaced, settled or perhaps corrected."""

from collections.abc import Sequence
from operator import attrgetter

from processors.similarity import TopicSieve, fingerprint
from processors.turns import Item

_RELATIVES = 3  # the newest mention of a topic need not be the one that corrects it


class History:
    def __init__(self, items: Sequence[Item]) -> None:
        replacers = sorted((item for item in items if item.supersedes), key=lambda item: (item.at, item))
        self._successors = {item.supersedes: item for item in replacers}
        self._fingerprints: dict[str, str] = {}

    def identity(self, item: Item) -> tuple[str, str]:
        """Equal for repeats."""
        if item.text not in self._fingerprints:
            self._fingerprints[item.text] = fingerprint(item.text)
        return item.speaker, self._fingerprints[item.text]

    def current(self, item: Item) -> Item:
        """The item itself, or the last in the chain of those that replace it."""
        seen = {item}
        while (successor := self._successors.get(item.id)) and successor not in seen and successor.at >= item.at:
            seen.add(item := successor)
        return item

    def updates(self, leads: Sequence[Item], pool: Sequence[Item]) -> dict[Item, list[Item]]:
        """For each lead, what must be shown for it, newest first: later word on its topic, then its latest form."""
        shown = {}
        for lead, relatives in zip(leads, self._later_relatives(leads, pool), strict=True):
            relatives.setdefault(self.identity(lead), lead)
            shown[lead] = [self.current(item) for item in relatives.values()]
        return shown

    def _later_relatives(self, leads: Sequence[Item], pool: Sequence[Item]) -> list[dict[tuple[str, str], Item]]:
        found: list[dict[tuple[str, str], Item]] = [{} for _ in leads]
        sieve = TopicSieve([lead.text for lead in leads])
        waiting = sorted(range(len(leads)), key=lambda n: leads[n].at)
        for item in sorted(sorted(pool), key=attrgetter("at"), reverse=True):
            while waiting and leads[waiting[-1]].at >= item.at:
                sieve.drop(waiting.pop())
            if sieve.is_empty():
                break
            for n in sieve.matches(item.text):
                found[n].setdefault(self.identity(item), item)
                if len(found[n]) == _RELATIVES:
                    sieve.drop(n)
        return found
