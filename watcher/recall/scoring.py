"""All the evidence that a passage bears on a query, for recall and for search alike."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from processors.search import answers, fusion, ranking
from processors.search.addresses import EXCHANGE_SHIFT
from processors.search.query import Query
from processors.search.ranking import Match, Scores
from processors.turns import DAY
from watcher import clock
from watcher.gateways.base import Agent
from watcher.memory.index.lookup import Lookup
from watcher.recall import meaning
from watcher.sidecar import Sidecar

_TOLD_WITHIN = 7 * DAY  # people tell of a day during the days after it
_LONGEST_LISTED = timedelta(days=7)  # talk from a longer period is not worth showing for its date alone


class Evidence(NamedTuple):
    subjects: dict[int, float]  # of each episode as a whole
    words: Scores  # of the words and the days alone
    likeness: dict[int, float]  # of meaning, by address; empty where the words serve alone

    def scores(self) -> Scores:
        return fusion.fused(self.words, self.likeness) if self.likeness else self.words

    def for_search(self) -> Scores:
        """Something is always nearest, and a search that shares no word with it should still find nothing."""
        is_unknown = not self.words.passages and not fusion.is_any_related(self.likeness)
        return self.words if is_unknown else self.scores()


def gather(sidecar: Sidecar, agents: Sequence[Agent], lookup: Lookup, query: Query, zone: tzinfo) -> Evidence:
    matches = _matches(lookup, query)
    of_days = [lookup.match(query.days)] if query.days else []
    scores = ranking.score_words(matches + of_days, lookup.passage_count, query.about)
    scores = scores._replace(forms=answers.worths(query))
    scores = _with_days(lookup, scores, query.periods, zone) if query.periods else scores
    subjects = ranking.score_episodes(matches, lookup.lengths)
    return Evidence(subjects, scores, meaning.likeness(sidecar, agents, lookup, query.text, scores))


def by_words(lookup: Lookup, query: Query) -> Scores:
    return ranking.score_words(_matches(lookup, query), lookup.passage_count, query.about)


def _matches(lookup: Lookup, query: Query) -> list[Match]:
    return [ranking.by_subject(lookup.match(word), len(lookup.lengths)) for word in query.words]


def _with_days(lookup: Lookup, scores: Scores, periods: list[tuple[date, date]], zone: tzinfo) -> Scores:
    nearness: dict[int, float] = {}
    listed = []
    for first, last in (period for period in periods if 1970 < period[0].year <= period[1].year < 9000):
        start, end = (clock.millis(datetime.combine(*at), zone) for at in ((first, time.min), (last, time.max)))
        for address in lookup.begun_within(end, end + _TOLD_WITHIN):
            nearness.setdefault(address >> EXCHANGE_SHIFT, 0.5)
        within = lookup.begun_within(start, end)
        nearness |= {address >> EXCHANGE_SHIFT: 1.0 for address in within}
        listed += within if last - first <= _LONGEST_LISTED else []
    return ranking.score_days(scores, nearness, lookup.exchange_count, listed)
