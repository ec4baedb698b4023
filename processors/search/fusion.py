"""Add likeness of meaning to the evidence of the words. A likeness of 0 is unrelated, and one of 1 is the same text."""

from collections.abc import Mapping
from heapq import nlargest

from processors.search.addresses import EXCHANGE_SHIFT, kind_of
from processors.search.ranking import Match, Scores

FAINT = 0.2  # up to here, likeness is chance
WORTH = 4.5  # of the same text in a user's message, in words that were said only once
NEAREST = 60
COMPARED = 200  # of the passages that the words found
PERHAPS, RELATED = 0.3, 0.35


def best_by_words(scores: Scores) -> list[int]:
    return nlargest(COMPARED, scores.passages, key=scores.passages.__getitem__)


def fused(scores: Scores, likeness: Mapping[int, float]) -> Scores:
    passages, exchanges = dict(scores.passages), dict(scores.exchanges)
    worths = [WORTH * scores.unit * kind / (1 - FAINT) for kind in scores.kinds]
    gains = {address: worths[kind_of(address)] * (like - FAINT) for address, like in likeness.items()}
    seen: set[int] = set()
    for place, address in enumerate(sorted(gains, key=gains.__getitem__, reverse=True)):
        if (gain := gains[address]) > 0 and (place < NEAREST or address in passages):
            passages[address] = passages.get(address, 0) + gain
            if (exchange := address >> EXCHANGE_SHIFT) not in seen:
                seen.add(exchange)
                exchanges[exchange] = exchanges.get(exchange, 0) + gain
    # As one more word, meaning counts for less each time that it repeats, and cannot crowd out what the words found.
    by_meaning_alone = Match(1, [address for address in passages if address not in scores.passages])
    return scores._replace(passages=passages, exchanges=exchanges, words=[*scores.words, by_meaning_alone])


def is_any_related(likeness: Mapping[int, float]) -> bool:
    return max(likeness.values(), default=0) >= PERHAPS
