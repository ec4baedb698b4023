"""What became of the things that an exchange says. Only the talk that shares their words is looked at."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import tzinfo
from functools import cache
from itertools import islice

from processors.items import lifecycle
from processors.items.contrasts import CURRENCIES
from processors.items.subject import subject_of
from processors.search import query, ranking, terms
from processors.search.addresses import EXCHANGE_SHIFT
from processors.search.passages import Passage
from processors.search.quoting import Quote
from processors.turns import ASIDE, STANDING_KINDS, Item
from watcher.memory.index.lookup import Exchange, Lookup

_MOST_ITEMS, _MOST_WORDS = 3, 8  # of one exchange, and of one item
_COMMON = 150  # a word in more passages than this does not tie two sayings together
_COMPARED, _CONSIDERED = 4, 8  # later exchanges
_REVISES, _MAY_REVISE = 0.4, 0.03


class Sequels:
    def __init__(self, lookup: Lookup, at: int, zone: tzinfo) -> None:
        self._lookup, self._at, self._zone = lookup, at, zone
        self._last_words: dict[tuple[Item, ...], list[tuple[Item, Exchange | None]]] = {}
        self._holding = cache(lambda word: {at >> EXCHANGE_SHIFT for at in lookup.holding_if_rare(word, _COMMON)})

    def added_to(self, quote: Quote, exchange: Exchange) -> Quote:
        """For each item that the quote shows, it gets what has ended it, or the last word on it if that came later."""
        shown = self._shown_items(quote, exchange)
        own = tuple(item for item in shown if item.kind in STANDING_KINDS and item.weight > ASIDE)[:_MOST_ITEMS]
        if own not in self._last_words:
            self._last_words[own] = self._find_last_words(exchange, own) if own else []
        later = self._last_words[own]
        quotes = {home.number: self._quoted(home, item) for item, home in later if home}
        added = [item for item, home in later if not home]
        return quote._replace(sequels=list(quotes.values()), added=added, ended=_ended(shown))

    def _shown_items(self, quote: Quote, exchange: Exchange) -> list[Item]:
        items = self._lookup.items(exchange)
        shown = terms.terms(" ".join(passage.text for passage in quote.shown())) if items else set()
        return [item for item in items if 2 * len((its := terms.terms(item.said)) & shown) >= len(its)]

    def _find_last_words(self, exchange: Exchange, own: Sequence[Item]) -> list[tuple[Item, Exchange | None]]:
        """Each with its exchange. What `remember` added has none."""
        later: dict[Item, Exchange | None] = dict.fromkeys(self._added_since(exchange, own))
        later |= {item: other for other in self._later(exchange, own) for item in self._lookup.items(other)}
        if not later:
            return []
        fates = {fate.item.id: fate for fate in lifecycle.fates([*own, *later], self._at, self._zone)}
        homes = {item.id: other for item, other in later.items()}
        found = {}
        for item in own:
            last = item
            while (successor := fates[last.id].successor) and successor.id in homes:
                last = successor
            doubting = [fate.item for fate in fates.values() if any(old.id == last.id for old in fate.doubts)]
            for new in (last, *[other for other in doubting if _is_likely_update(last, other)][-1:]):
                if new.id in homes and terms.terms(new.text) != terms.terms(item.text):
                    found[new.id] = new, homes[new.id]
        return [(item, home) for item, home in found.values() if home or item.state == "current"]

    def _added_since(self, exchange: Exchange, own: Sequence[Item]) -> list[Item]:
        added = [item for item in self._lookup.added(exchange) if exchange.turns[0].at < item.at <= self._at]
        words = {word for item in own for word in subject_of(item).words} if added else set()
        return [item for item in added if words & subject_of(item).words]

    def _quoted(self, exchange: Exchange, item: Item) -> Quote:
        sought = terms.terms(item.text)

        def likeness(entry: tuple[int, Passage]) -> tuple[bool, int]:
            return entry[1].turn.id == item.turn, len(terms.terms(entry[1].text) & sought)

        quote = Quote(exchange.passages, [max(enumerate(exchange.passages[:40]), key=likeness)[0]], is_brief=True)
        return quote._replace(ended=_ended(self._shown_items(quote, exchange)))

    def _later(self, exchange: Exchange, own: Sequence[Item]) -> Iterator[Exchange]:
        shared: Counter[int] = Counter({exchange.number + 1: 100})  # "no, sorry, at four"
        for word in {word for item in own for word in query.words(item.text)[:_MOST_WORDS] if word.weight > query.WEAK}:
            holding = self._holding(word)
            shared.update(dict.fromkeys(holding, round(10 * ranking.rarity(len(holding), _COMMON))))
        closest = sorted(sorted(shared, reverse=True), key=shared.__getitem__, reverse=True)  # then the newest
        best = self._lookup.begun_after(closest, exchange.turns[0].at, _CONSIDERED)
        is_open = any(item.kind == "todo" for item in own)  # anything at all may settle one
        likely = (number for number in best if is_open or self._lookup.may_revise(number, _MAY_REVISE))
        return filter(None, map(self._lookup.exchange, islice(likely, _COMPARED)))


def _is_likely_update(old: Item, new: Item) -> bool:
    """Among so few items every word looks rare, so a mere doubt needs more to go on than it does in the handoff."""
    before, after = subject_of(old), subject_of(new)
    shared = len(before.words & after.words - CURRENCIES)
    has_new_value = bool(before.values and after.values - before.values)
    return shared >= 1 and new.revises >= _REVISES or shared >= 2 and (has_new_value or old.kind == "todo")


def _ended(items: Sequence[Item]) -> list[Item]:
    """Those that somebody has retired or completed. A `resolved` is stored with the state that it gives to others."""
    return [item for item in items if item.state in ("dropped", "done") and item.kind != "resolved"]
