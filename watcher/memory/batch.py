"""An episode's unsaved turns, sorted by whose they are, and their extractive items."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import tzinfo
from functools import partial
from typing import NamedTuple

from processors import digest
from processors.digest.privacy import withheld_turns
from processors.turns import Item, Turn
from watcher import clock
from watcher.ledger import turns
from watcher.ledger.episodes import Episode
from watcher.ledger.turns import Only
from watcher.memory.ownership import Ownership
from watcher.workers import Task, prefetch

BATCH_TURNS = 3000
CONTEXT_TURNS = 4
BACKLOG_EPISODES = 20
BUNCH_TURNS = 250  # so that the other core has a group ready by the time that this one has saved the last


class Batch(NamedTuple):
    episode: Episode
    turns: list[Turn]
    before: list[Turn]  # already digested; context only
    owners: list[Turn]
    others: list[Turn]
    withheld: set[str]  # "don't remember this"; may name turns of `before`


class Digested(NamedTuple):
    batch: Batch
    items: list[Item]  # of the owner's turns
    version: int  # of the ledger, which was read with no lock


def gather(ownership: Ownership, episode: Episode, unsaved: list[Turn]) -> Batch:
    ledger = ownership.sidecar.ledger
    first = unsaved[0]
    earlier = turns.latest(ledger, episode.id, CONTEXT_TURNS + 1, Only.DIGESTED, Only.TALK, until=first.at)
    before = [turn for turn in earlier if turn.id != first.id][-CONTEXT_TURNS:]
    prompt = turns.latest(ledger, episode.id, 1, Only.NOT_ABANDONED, Only.PROMPTS, until=first.at)
    withheld = withheld_turns([*before, *unsaved])
    owners, others = ownership.split(episode, unsaved, prompt)
    owners, others = ([turn for turn in part if turn.id not in withheld] for part in (owners, others))
    return Batch(episode, unsaved, [turn for turn in before if turn.id not in withheld], owners, others, withheld)


def extract_owners(ownership: Ownership, batch: Batch) -> list[Item]:
    context, _ = ownership.split(batch.episode, batch.before, ())
    return digest.extract(batch.owners, context, ownership.agent.zone) if batch.owners else []


def digested_ahead(ownership: Ownership, due: Sequence[Episode]) -> Iterator[tuple[Episode, Digested | None]]:
    """In a backlog, each episode's first batch is digested with no lock held, on another core."""
    if len(due) < BACKLOG_EPISODES:
        yield from ((episode, None) for episode in due)
        return

    zone = ownership.agent.zone

    def job(episode: Episode) -> Task[tuple[Episode, int, Batch | None], list[Item]]:
        version = ownership.sidecar.ledger.version()
        batch = _first_batch(ownership, episode)
        call = partial(digest.extract, batch.owners, (), zone) if batch else None
        return Task((episode, version, batch), call, (len(batch.turns) if batch else 1) / BUNCH_TURNS)

    for (episode, version, batch), found in prefetch(map(job, due)):
        yield episode, Digested(batch, found, version) if batch and found is not None else None


def _first_batch(ownership: Ownership, episode: Episode) -> Batch | None:
    if ownership.why_not_remembered(episode):
        return None
    unsaved = turns.unsaved(ownership.sidecar.ledger, episode.id, BATCH_TURNS)
    if not unsaved:
        return None
    batch = gather(ownership, episode, unsaved)
    return None if batch.before else batch


def extract_others(batch: Batch, zone: tzinfo) -> list[Item]:
    return attribute(digest.extract(batch.others, (), zone), batch.others) if batch.others else []


def by_day(said: Iterable[Turn], zone: tzinfo) -> dict[str, list[Turn]]:
    days: dict[str, list[Turn]] = {}
    for turn in said:
        days.setdefault(clock.day(turn.at, zone), []).append(turn)
    return days


def attribute(items: Sequence[Item], others: Sequence[Turn]) -> list[Item]:
    names = {turn.id: display_name(turn) for turn in others if turn.role == "user"}
    return [item._replace(speaker=names.get(item.turn, item.speaker)) for item in items]


def display_name(turn: Turn) -> str:
    name = turn.sender_name or turn.sender or "Someone else"
    return f"{name} (a person)" if name == "assistant" else name[:60]
