"""Fill a budget with the best passages."""

from collections.abc import Sequence
from datetime import tzinfo
from typing import NamedTuple

from processors import tokens
from processors.search import addresses, quoting
from processors.search.addresses import EXCHANGE_SHIFT
from processors.search.quoting import Known, Quote
from processors.search.ranking import Ranked
from watcher.memory.index.lookup import Exchange, Lookup

WEAKEST = 0.3  # of the best score
_MOST_MISFITS = 4
_FRAME_TOKENS = tokens.estimate(quoting.OPENING) + 16  # and the marks that are put around it on delivery


class Hit(NamedTuple):
    exchange: Exchange
    quote: Quote
    score: float


class Choice:
    def __init__(self, max_tokens: int, zone: tzinfo, known: Known) -> None:
        self.hits: dict[int, Hit] = {}  # best first
        self._room, self._zone, self._known = max_tokens - _FRAME_TOKENS, zone, known
        self._costs: dict[int, int] = {}
        self._texts: set[str] = set()

    def fill(self, lookup: Lookup, ranked: Sequence[Ranked]) -> None:
        misfits, best = 0, 0.0
        for address, score in ranked:
            if score < WEAKEST * best or misfits == _MOST_MISFITS:
                return
            if exchange := lookup.exchange(address >> EXCHANGE_SHIFT):
                best = best or score
                misfits += not self._take(exchange, addresses.place_of(address), score)

    def _take(self, exchange: Exchange, place: int, score: float) -> bool:
        """False if there is no room for it."""
        passage = exchange.passages[min(place, len(exchange.passages) - 1)]
        hit = self.hits.get(exchange.number) or Hit(exchange, Quote(exchange.passages, ()), score)
        hit = hit._replace(quote=hit.quote._replace(chosen={*hit.quote.chosen, exchange.passages.index(passage)}))
        if self._known.has(passage):
            return True
        return self._add([hit])

    def _add(self, hits: Sequence[Hit]) -> bool:
        """All of them or none."""
        costs = {hit.exchange.number: tokens.estimate(quoting.entry(hit.quote, self._zone)) + 1 for hit in hits}
        if sum((self._costs | costs).values()) > self._room:
            return False
        self._costs |= costs
        self.hits |= {hit.exchange.number: hit for hit in hits}
        return True
