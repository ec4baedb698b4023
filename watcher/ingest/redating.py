"""Mend times that a wrong clock put in the future, where the transcript itself shows that they are wrong.

The journal keeps each mended time, so that a second reading gives the same notes and obeys the same forgets.
"""

from processors.turns import DAY, HOUR, Summary, Turn
from watcher import clock
from watcher.gateways.base import Agent, Closing, Opening, Record, Source
from watcher.ledger import Ledger, episodes, journal, turns


class Redater:
    def __init__(self, ledger: Ledger, agent: Agent, source: Source | None) -> None:
        self._ledger, self._agent, self._source = ledger, agent, source
        self._mended: dict[int, int] = {
            wrong: right for record in _records(ledger, agent) for wrong, right in record["times"]
        }

    def mend(self, records: list[Record]) -> list[Record]:
        """Nothing was said after what follows it, or after its file last changed.

        If those lie in the future too, it may be our clock that is wrong, and the time stays.
        """
        limit, source = clock.now() + DAY, self._source
        latest = ceiling = source.changed_at if source and source.changed_at <= limit else 0
        news, mended = {}, []
        for record in reversed(records):
            if isinstance(record, Turn | Summary | Opening | Closing):
                if record.at > limit and latest and record.at not in self._mended:
                    news[record.at] = self._mended[record.at] = latest
                if record.at in self._mended:
                    record = record._replace(at=self._mended[record.at])
                if isinstance(record, Opening):
                    latest = ceiling
                elif record.at <= limit:
                    latest = record.at
            mended.append(record)
        if news:
            entry = {"kind": "redate", "agent": self._agent.id, "at": clock.now(), "times": list(news.items())}
            journal.append(self._ledger, [entry])
        return mended[::-1]


def problems(ledger: Ledger, agent: Agent) -> list[tuple[str, str]]:
    now = clock.now()
    is_any_ahead = episodes.latest(ledger, agent.id, "last_turn_at") > now + HOUR
    if is_any_ahead and (at := turns.last_read_at(ledger, agent.id)) > now + HOUR:
        problem = f"agent {agent.id} has talk dated {clock.minute(at, agent.zone)}, which is in the future"
        return [
            (problem, "Check this machine's clock and the gateway's. This clears with the next rightly dated talk.")
        ]
    if any(abs(now - record["at"]) < DAY for record in _records(ledger, agent)):
        problem = f"agent {agent.id} had talk dated in the future, which was given the time of the talk around it"
        return [(problem, "Check the gateway's clock. This clears a day after the last such message.")]
    return []


def _records(ledger: Ledger, agent: Agent) -> list[journal.Record]:
    return [record for record in journal.records(ledger, "redate") if record["agent"] == agent.id]
