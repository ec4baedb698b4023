"""What became of each day's talk. It counts messages and names conversations, and holds nobody's words."""

from calendar import Calendar
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

from watcher import clock
from watcher.gateways.base import Agent
from watcher.ledger import blocks, episodes, turns
from watcher.ledger.episodes import Episode, State
from watcher.memory.ownership import NOT_THE_OWNER, Ownership
from watcher.sidecar import Sidecar

STATES: tuple[State, ...] = ("failed", "pending", "saved", "skipped")  # a day is shown as the first that it has


class Entry(NamedTuple):
    state: State
    key: str
    why: str
    sessions: int
    messages: int


class Day(NamedTuple):
    on: date
    entries: list[Entry]

    @property
    def states(self) -> list[State]:
        return list(dict.fromkeys(entry.state for entry in self.entries))


class Month(NamedTuple):
    first: date
    days: list[date]


def days(sidecar: Sidecar, agent: Agent) -> list[Day]:
    """Newest first. A session that is never reset counts on every day on which somebody wrote in it."""
    ledger, ownership = sidecar.ledger, Ownership(sidecar, agent)
    counted = turns.prompt_counts(ledger, agent.id)
    planned = blocks.find(ledger, agent=agent.id, state="planned")
    unwritten = {(block.episode, clock.day(block.first_at, agent.zone)): block.error for block in planned}
    found: dict[date, dict[tuple[State, str, str], Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for episode in episodes.of_agent(ledger, agent.id):
        for at, state, why, messages in _parts(ownership, episode, counted.get(episode.id, [])):
            on = clock.local(at, agent.zone).date()
            if state == "saved" and (error := unwritten.get((episode.id, on.isoformat()))) is not None:
                state, why = "failed" if error else "pending", error
            found[on][state, episode.key, why][episode.id] += messages
    return [
        Day(on, sorted((Entry(*kind, len(counts), counts.total()) for kind, counts in found[on].items()), key=_order))
        for on in sorted(found, reverse=True)
    ]


def months(dates: Iterable[date]) -> list[Month]:
    """Newest first, and only those with one of these dates, since a wrong clock can date talk decades away."""
    firsts = sorted({on.replace(day=1) for on in dates}, reverse=True)
    return [Month(first, _days_of(first)) for first in firsts]


def _days_of(first: date) -> list[date]:
    return [first.replace(day=day) for day in Calendar().itermonthdays(first.year, first.month) if day]


def _order(entry: Entry) -> tuple[int, str]:
    return STATES.index(entry.state), entry.key


def _parts(ownership: Ownership, episode: Episode, counted: list[turns.Count]) -> Iterator[tuple[int, State, str, int]]:
    refusal = ownership.why_not_remembered(episode)
    for at, turn_state, messages in counted:
        if refusal:
            yield at, "skipped", refusal, messages
        elif turn_state == "held":
            yield at, "skipped", ownership.why_no_notes(episode) or NOT_THE_OWNER, messages
        elif turn_state == "saved":
            yield at, "saved", "", messages
        else:
            yield at, "failed" if episode.state == "failed" else "pending", episode.why, messages
    # Its turns were never kept, or a new ledger knows it only from the notes.
    if not counted and (refusal or episode.state != "pending") and episode.why != "empty":
        state = "skipped" if refusal else episode.state
        yield episode.last_turn_at or episode.started_at, state, refusal or episode.why, 0
