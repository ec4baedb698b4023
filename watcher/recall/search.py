"""Search the owner's conversations."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import NamedTuple

from processors.search import dates, ranking, terms
from processors.search.dates import Period
from processors.search.ranking import Ranked
from processors.search.terms import Word
from processors.turns import Turn
from watcher import clock
from watcher.ingest.erasures import Forget
from watcher.jobs import run
from watcher.ledger import turns
from watcher.ledger.episodes import Episode
from watcher.memory import index as search_index
from watcher.memory.index import Index
from watcher.memory.view import Talk, owners_talks
from watcher.report import Report
from watcher.sidecar import Sidecar

EXCERPTS = 3


class Query(NamedTuple):
    text: str
    agent_id: str | None = None
    since: int = 0
    limit: int = 10


class Hit(NamedTuple):
    episode: Episode
    score: float
    excerpts: list[Turn]  # best first, each with its text cut short


def search(sidecar: Sidecar, query: Query, report: Report) -> list[Hit]:
    run.read_everything(sidecar, report)
    with sidecar.ledger.lock():
        talks = owners_talks(sidecar)

        def work(index: Index) -> list[Hit]:
            index.catch_up(talks, report)
            return _find(index, talks, query)

        return search_index.use(sidecar, work)


def erase(sidecar: Sidecar, forgets: Sequence[Forget], report: Report) -> None:
    """Words that are deleted from an FTS5 table stay in its file. The next search makes a new one."""
    search_index.delete(sidecar.home)


def _find(index: Index, talks: Mapping[str, Talk], query: Query) -> list[Hit]:
    searched, lengths, turn_count = {}, {}, 0
    for n, episode_id, turns_in_it, length in index.episodes():
        talk = talks[episode_id]
        if query.agent_id in (None, talk.episode.agent) and talk.episode.last_turn_at >= query.since:
            searched[n], lengths[n] = talk, length
            turn_count += turns_in_it
    words, periods = terms.query_words(query.text), dates.periods(query.text)
    found = [(word, [o for o in index.occurrences(word, query.since) if o.episode in searched]) for word in words]
    nearness = {n: near for n, talk in searched.items() if periods and (near := _nearness(talk, periods))}
    ranked = ranking.rank(found, lengths, turn_count, nearness)
    ranked.sort(key=lambda entry: (-entry.score, -searched[entry.episode].episode.last_turn_at))
    return [_hit(index, searched[entry.episode], entry, words) for entry in ranked[: query.limit]]


def _nearness(talk: Talk, periods: Sequence[Period]) -> float:
    episode, zone = talk.episode, talk.memory.agent.zone
    first, last = (clock.local(at, zone).date() for at in (episode.started_at, episode.last_turn_at))
    days = [last - timedelta(days=back) for back in range(min(max((last - first).days, 0), 366) + 1)]
    return max(period.nearness(day) for period in periods for day in days)


def _hit(index: Index, talk: Talk, ranked: Ranked, words: Sequence[Word]) -> Hit:
    ledger, excerpts = talk.memory.sidecar.ledger, []
    for place in ranked.turns[:EXCERPTS]:
        for turn in turns.newest(ledger, talk.episode.id, 1, "id = ?", index.turn_id(ranked.episode, place)):
            excerpts.append(turn._replace(text=ranking.excerpt(turn.text, words)))
    return Hit(talk.episode, ranked.score, excerpts)
