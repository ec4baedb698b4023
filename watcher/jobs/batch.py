"""An episode's unsaved turns, sorted by whose they are, and their extractive items."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import tzinfo
from functools import partial
from typing import NamedTuple

from processors import digest
from processors.digest.privacy import withheld_turns
from processors.turns import Item, Turn
from watcher import clock
from watcher.ahead import ahead
from watcher.jobs.ownership import Ownership
from watcher.ledger import turns
from watcher.ledger.episodes import Episode

BATCH_TURNS = 3000
CONTEXT_TURNS = 4
BACKLOG_EPISODES = 20
SHARED_TURNS = 100  # fewer are digested faster than they are sent to another process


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
    earlier, first = "state IN ('saved', 'held') AND at <= ? AND id != ?", (unsaved[0].at, unsaved[0].id)
    before = turns.newest(ledger, episode.id, CONTEXT_TURNS, f"{earlier} AND role != 'tool'", *first)
    prompt = turns.newest(ledger, episode.id, 1, "state != 'abandoned' AND at <= ? AND role = 'user'", unsaved[0].at)
    withheld = withheld_turns([*before, *unsaved])
    owners, others = ownership.split(episode, unsaved, prompt)
    owners, others = ([turn for turn in part if turn.id not in withheld] for part in (owners, others))
    return Batch(episode, unsaved, [turn for turn in before if turn.id not in withheld], owners, others, withheld)


def extract_owners(ownership: Ownership, batch: Batch) -> list[Item]:
    context, _ = ownership.split(batch.episode, batch.before, ())
    return digest.extract(batch.owners, context) if batch.owners else []


def digested_ahead(ownership: Ownership, due: Sequence[Episode]) -> Iterator[tuple[Episode, Digested | None]]:
    """In a backlog, other cores digest each episode's first batch."""
    is_backlog = len(due) >= BACKLOG_EPISODES
    begun = ((episode, _begin(ownership, episode) if is_backlog else None) for episode in due)
    jobs = (((episode, one), partial(digest.extract, one.batch.owners) if one else None) for episode, one in begun)
    for (episode, one), found in ahead(jobs, is_backlog):
        yield episode, one._replace(items=found) if one and found is not None else None


def _begin(ownership: Ownership, episode: Episode) -> Digested | None:
    ledger = ownership.sidecar.ledger
    if ownership.why_not_remembered(episode):
        return None
    version, unsaved = ledger.version(), turns.unsaved(ledger, episode.id, BATCH_TURNS)
    batch = gather(ownership, episode, unsaved) if len(unsaved) >= SHARED_TURNS else None
    return Digested(batch, [], version) if batch and not batch.before else None


def extract_others(batch: Batch) -> list[Item]:
    return attribute(digest.extract(batch.others), batch.others) if batch.others else []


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
