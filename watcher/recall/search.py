"""Search the owner's conversations, by episode."""

import sqlite3
from typing import NamedTuple

from processors.search import addresses, quoting, ranking
from processors.search import query as queries
from processors.search.addresses import EPISODE_SHIFT, EXCHANGE_SHIFT
from processors.search.quoting import Quote
from processors.search.ranking import Ranked
from processors.turns import Item, Turn
from watcher import clock
from watcher.ledger.episodes import Episode
from watcher.memory.index import database as index_file
from watcher.memory.index import upkeep
from watcher.memory.index.lookup import Lookup
from watcher.memory.view import Memory
from watcher.recall import added, scoring
from watcher.report import Report
from watcher.sidecar import Sidecar

EXCERPTS = 3
PASSAGES_PER_HIT = 100  # how many are ranked


class Query(NamedTuple):
    text: str
    agent_id: str | None = None
    since: int = 0
    limit: int = 10


class Excerpt(NamedTuple):
    turn: Turn  # with its text cut short
    other: Turn | None  # the reply to a message, or the message that a reply or tool call answers
    exchange_id: str


class Hit(NamedTuple):
    episode: Episode
    score: float
    excerpts: list[Excerpt]  # best first


def search(sidecar: Sidecar, query: Query, report: Report) -> list[Hit]:
    """The ledger has to be up to date; the index is brought up to date here."""

    def work(database: sqlite3.Connection) -> list[Hit]:
        upkeep.catch_up(sidecar, database, report)
        index_file.hold_still(database)
        views = [Memory(sidecar, agent) for agent in sidecar.chosen(query.agent_id)]
        lookup = Lookup(database, {name: memory for memory in views for name in memory.episode_ids()})
        if query.since:
            lookup.leave_out(0, query.since - 1)
        return _find(sidecar, lookup, query)

    return index_file.use(sidecar, work)


def among_added(sidecar: Sidecar, query: Query) -> list[Item]:
    found = (item for agent in sidecar.chosen(query.agent_id) for item in Memory(sidecar, agent).added())
    sought = queries.read(query.text, clock.local(clock.now(), sidecar.zone))
    return added.matching((item for item in found if item.at >= query.since), sought)


def _find(sidecar: Sidecar, lookup: Lookup, query: Query) -> list[Hit]:
    zone = sidecar.agent(query.agent_id).zone if query.agent_id else sidecar.zone
    sought = queries.read(query.text, clock.local(clock.now(), zone))
    evidence = scoring.gather(sidecar, sidecar.chosen(query.agent_id), lookup, queries.for_search(sought), zone)
    by_episode: dict[int, list[Ranked]] = {}
    for entry in ranking.rank(evidence.for_search(), {}, PASSAGES_PER_HIT * max(query.limit, 20)):
        by_episode.setdefault(entry.address >> EPISODE_SHIFT, []).append(entry)
    totals = {number: evidence.subjects.get(number, 0) + own[0].score for number, own in by_episode.items()}
    last_used = lookup.last_used(list(totals))
    hits: list[Hit] = []
    for number in sorted(totals, key=lambda number: (-totals[number], -last_used[number])):
        if len(hits) == query.limit:
            break
        if hit := _hit(lookup, by_episode[number], totals[number], {t for word in sought.words for t in word.terms}):
            hits.append(hit)
    return hits


def _hit(lookup: Lookup, ranked: list[Ranked], score: float, sought: set[str]) -> Hit | None:
    found: dict[int, Excerpt] = {}
    episode = None
    for address, _ in ranked:
        if len(found) == EXCERPTS:
            break
        if (exchange := lookup.exchange(address >> EXCHANGE_SHIFT)) and exchange.number not in found:
            quote = Quote(exchange.passages, [addresses.place_of(address)])
            matched = exchange.passages[addresses.place_of(address)].turn.id
            shown = {
                turn.id: turn._replace(text=quoting.shortened(text, sought))
                for turn, text in quoting.excerpts(quote.shown())
            }
            found[exchange.number] = Excerpt(shown.pop(matched), next(reversed(shown.values()), None), quote.id)
            episode = exchange.episode
    return Hit(episode, score, list(found.values())) if episode else None
