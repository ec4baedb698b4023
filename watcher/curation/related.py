"""Find the items that new talk may bear on."""

import sqlite3
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import closing, suppress

from processors.search import query, ranking
from processors.search.addresses import EXCHANGE_SHIFT
from processors.search.query import Word
from processors.search.terms import terms
from processors.turns import Item, Turn
from watcher.ledger.episodes import Episode
from watcher.memory.index import database as index_file
from watcher.memory.index.lookup import Lookup
from watcher.memory.view import Memory

_MOST_ITEMS, _MOST_PASSAGES, _MOST_WORDS = 30, 20, 300


def related_items(
    memory: Memory, among: Collection[Episode], items: Sequence[Item], talk: Sequence[Turn]
) -> list[Item]:
    """Best first: by their own words, and by those of the exchanges that they came from."""
    spoken = sorted((turn for turn in talk if turn.role != "tool"), key=lambda turn: turn.role != "user")
    words = query.words("\n".join(turn.text for turn in spoken))[:_MOST_WORDS]
    wanted = {term for word in words for term in word.terms}
    shared = [terms(item.text) & wanted for item in items]
    holders = Counter(term for own in shared for term in own)
    scores = [sum(ranking.rarity(holders[term], len(items)) for term in own) for own in shared]
    best, by_turn = max(scores, default=0) or 1, _matching_turns(memory, among, words, talk)
    scores = [score / best + by_turn.get(item.turn, 0) / 2 for score, item in zip(scores, items, strict=True)]
    ranked = sorted((n for n, score in enumerate(scores) if score), key=lambda n: -scores[n])
    return [items[n] for n in ranked[:_MOST_ITEMS]]


def _matching_turns(
    memory: Memory, among: Collection[Episode], words: Sequence[Word], talk: Sequence[Turn]
) -> dict[str, float]:
    """Each with a score of up to 1. Curation goes on without an index, or with one that is behind."""
    found: dict[str, float] = {}
    with suppress(sqlite3.Error):
        if database := index_file.open_to_read(memory.sidecar):
            with closing(database):
                lookup = Lookup(database, {episode.id: memory for episode in among})
                lookup.leave_out(talk[0].at, talk[-1].at)
                scores = ranking.score_words([lookup.match(word) for word in words], lookup.passage_count, "either")
                ranked = ranking.rank(scores, {}, _MOST_PASSAGES)
                for address, score in reversed(ranked):
                    if exchange := lookup.exchange(address >> EXCHANGE_SHIFT):
                        found |= {turn.id: score / ranked[0].score for turn in exchange.turns}
    return found
