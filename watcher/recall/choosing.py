"""Fill a budget with the best passages."""

from collections.abc import Iterable, Mapping
from datetime import tzinfo
from typing import NamedTuple

from processors import tokens
from processors.search import addresses, quoting, ranking
from processors.search.addresses import EXCHANGE_SHIFT
from processors.search.passages import Passage
from processors.search.quoting import Known, Quote
from processors.search.ranking import Scores
from watcher.memory.index.lookup import Exchange, Lookup
from watcher.recall.sequels import Sequels

WEAKEST = 0.12  # of the best score
LEADING, SHORT_CHARS = 3, 900  # the best exchanges come whole, if they are short
_ACKNOWLEDGEMENT_CHARS = 60
_MOST_MISFITS = 4
_TOKENS_PER_READ = 32  # talk that repeats itself would have us read hundreds of exchanges for nothing
_FRAME_TOKENS = tokens.estimate(quoting.OPENING) + 16  # and the marks that are put around it on delivery


class Hit(NamedTuple):
    exchange: Exchange
    quote: Quote
    score: float


class Choice:
    def __init__(self, lookup: Lookup, max_tokens: int, at: int, zone: tzinfo, known: Known) -> None:
        self._lookup, self._sequels = lookup, Sequels(lookup, at, zone)
        self._room, self._zone, self._known = max_tokens - _FRAME_TOKENS, zone, known
        self._hits: dict[int, Hit] = {}
        self._costs: dict[int, int] = {}
        self._quoted: set[tuple[str, str]] = set()

    def among(self, scores: Scores, subjects: Mapping[int, float]) -> list[Hit]:
        """Best first."""
        misfits, best = 0, 0.0
        read: set[int] = set()
        for address, score in ranking.varied(scores, subjects):
            if score < WEAKEST * best or misfits == _MOST_MISFITS or len(read) > self._room // _TOKENS_PER_READ:
                break
            if exchange := self._lookup.exchange(address >> EXCHANGE_SHIFT):
                read.add(exchange.number)
                best = best or score
                place = min(addresses.place_of(address), len(exchange.passages) - 1)
                is_leading = exchange.number not in self._hits and len(self._hits) < LEADING
                whole = range(len(exchange.passages)) if is_leading and self._is_worth_whole(exchange, place) else ()
                is_brief = bool(self._hits) or scores.forms[addresses.form_of(address)] > 1  # it is the answer itself
                if not (whole and self._take(exchange, whole, score, is_brief)):
                    misfits += not self._take(exchange, [place], score, is_brief)
        return list(self._hits.values())

    def _take(self, exchange: Exchange, places: Iterable[int], score: float, is_brief: bool) -> bool:
        """False if there is no room for them."""
        news = {place for place in places if self._is_news(exchange.passages[place])}
        old = self._hits.get(exchange.number)
        if not news:
            return True
        quote = old.quote if old else Quote(exchange.passages, (), is_brief)
        quote = quote._replace(chosen=news.union(quote.chosen))
        if not self._fits(exchange, cost := self._cost(quote)):
            return False
        if (followed := self._sequels.added_to(quote, exchange)) != quote:
            # An old value comes with what replaced it, or not at all.
            others = (hit.quote for hit in self._hits.values() if hit is not old)
            shown = {part.id for other in others for part in (other, *other.sequels) if part.chosen}
            quote = followed._replace(sequels=[s._replace(chosen=()) if s.id in shown else s for s in followed.sequels])
            if not self._fits(exchange, cost := self._cost(quote)):
                return False
        self._hits[exchange.number] = Hit(exchange, quote, old.score if old else score)
        self._costs[exchange.number] = cost
        self._quoted |= {_wording(passage) for part in (quote, *quote.sequels) for passage in part.shown()}
        return True

    def _is_worth_whole(self, exchange: Exchange, place: int) -> bool:
        """Where the model has the message already, a "Noted." adds nothing, but a real reply does."""
        lengths = [passage.end - passage.start for passage in exchange.passages]
        if sum(lengths) > SHORT_CHARS:
            return False
        return self._is_news(exchange.passages[place]) or sum(lengths) - lengths[place] > _ACKNOWLEDGEMENT_CHARS

    def _is_news(self, passage: Passage) -> bool:
        return _wording(passage) not in self._quoted and not self._known.has(passage)

    def _fits(self, exchange: Exchange, cost: int) -> bool:
        return sum((self._costs | {exchange.number: cost}).values()) <= self._room

    def _cost(self, quote: Quote) -> int:
        return tokens.estimate(quoting.entry(quote, self._zone)) + 1


def _wording(passage: Passage) -> tuple[str, str]:
    return passage.turn.role, passage.text
