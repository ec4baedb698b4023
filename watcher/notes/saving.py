"""Digest an episode's unsaved turns, store the items and write their notes."""

from collections.abc import Iterator
from contextlib import contextmanager

from processors.turns import Item
from watcher import clock
from watcher.ingest import off_record
from watcher.ledger import Ledger, decisions, episodes, items, pieces, summaries, turns
from watcher.ledger.episodes import Episode
from watcher.ledger.turns import Only
from watcher.memory import identity
from watcher.memory.batch import BATCH_TURNS, Batch, Digested, extract_others, extract_owners, gather
from watcher.memory.ownership import NOT_THE_OWNER, Ownership
from watcher.notes import noting, reconcile
from watcher.report import Report


@contextmanager
def failing_alone(ledger: Ledger, episode: Episode, report: Report) -> Iterator[list[str]]:
    """An episode that cannot be saved must not hold up the later ones."""
    with report.attempt("save session", episode.session_id) as failure:
        yield failure
    if failure:
        with ledger.transaction():
            episodes.update(ledger, episode.id, state="failed", why=failure[0])


def flush_together(ownership: Ownership, group: list[Digested], report: Report) -> bool:
    """Save short episodes with one sync of the ledger and one of each file. False if the digests are outdated."""
    ledger, known_lines = ownership.sidecar.ledger, noting.KnownLines()
    with ledger.lock():
        with ledger.one_commit(durable=True):
            if any(digested.version != ledger.version() for digested in group):
                return False
            for batch, found, _ in group:
                with failing_alone(ledger, batch.episode, report) as failure, ledger.transaction():
                    save(ownership, batch, found, report, known_lines)
                    _conclude(ledger, batch.episode, _why_held(ownership, batch.episode), report)
                if failure:
                    known_lines.clear()
        _write(ownership, report, *(each.batch.episode.id for each in group))
    return True


def flush_episode(
    ownership: Ownership, episode: Episode, report: Report, digested: Digested | None = None, since: int = 0
) -> None:
    """Save the episode's unsaved turns now, due or not, with no model."""
    ledger = ownership.sidecar.ledger
    if why := ownership.why_not_remembered(episode):
        with ledger.transaction():
            turns.delete_unsaved(ledger, episode.id)
            summaries.delete(ledger, episode.id)
            _conclude(ledger, episode, why, report)
        return
    with ledger.lock():
        if digested and digested.version == ledger.version():
            save(ownership, digested.batch, digested.items, report)
        while unsaved := turns.unsaved(ledger, episode.id, BATCH_TURNS, since):
            batch = gather(ownership, episode, unsaved)
            save(ownership, batch, extract_owners(ownership, batch), report)
        finish(ownership, episode, report, since)


def finish(ownership: Ownership, episode: Episode, report: Report, since: int = 0) -> None:
    """Record how the episode stands, and write its planned blocks. Call it under the lock."""
    ledger = ownership.sidecar.ledger
    with ledger.transaction():
        if since:  # it stays pending, for the pass that reaches further back
            episodes.update(ledger, episode.id, state="pending", why="", flushed_at=clock.now())
            report.saved += turns.exist(ledger, episode.id, Only.SAVED)
        else:
            _conclude(ledger, episode, _why_held(ownership, episode), report)
    _write(ownership, report, episode.id)


def _write(ownership: Ownership, report: Report, *episode_ids: str) -> None:
    """With the blocks of what was added, which talk off the record may have taken back."""
    agent = ownership.agent
    reconcile.reconcile(ownership.sidecar, agent, report, *episode_ids, items.added_episode(agent.id))


def save(
    ownership: Ownership,
    batch: Batch,
    owners_items: list[Item],
    report: Report,
    known_lines: noting.KnownLines | None = None,
) -> None:
    """One transaction stores a batch's items and plans their blocks. Call it under the lock."""
    sidecar, ledger, episode = ownership.sidecar, ownership.sidecar.ledger, batch.episode
    others_items = extract_others(batch, ownership.agent.zone)
    parts = [
        (batch.owners, identity.succeed(_former(ownership, batch), owners_items), not ownership.why_no_notes(episode)),
        (batch.others, others_items, not ownership.why_no_notes(episode) and ownership.is_listed(episode)),
    ]
    with ledger.transaction(durable=True):
        if _withdraw(ledger, batch) and known_lines:
            known_lines.clear()
        noted = []
        for part, found, is_noted in parts:
            turns.mark(ledger, episode.id, (turn.id for turn in part), "saved" if is_noted else "held")
            if is_noted:
                noted += found
            else:
                for item in found:
                    items.add(ledger, episode.id, item)
        noting.plan(sidecar, ownership.agent, batch, noted, report, known_lines)


def _former(ownership: Ownership, batch: Batch) -> list[Item]:
    """The items that these turns had: stored ones, or those that someone decided about before they were saved."""
    ledger, episode_id, owners = ownership.sidecar.ledger, batch.episode.id, {turn.id for turn in batch.owners}
    stored = [item for item in items.of_episodes(ledger, [episode_id]) if item.turn in owners]
    if not owners or not decisions.concern(ledger.database, episode_id, batch.owners[0].at, batch.owners[-1].at):
        return stored
    return stored + identity.identified(ledger, episode_id, extract_owners(ownership, batch))


def _withdraw(ledger: Ledger, batch: Batch) -> bool:
    """Take back the earlier items that this batch replaces, answers or asks us not to remember. True if any."""
    episode_id = batch.episode.id
    noting.take_back(ledger, added := off_record.added_by_agent(ledger, batch.episode, batch.withheld), urgent=True)
    turns.erase(ledger, episode_id, batch.withheld)
    if batch.withheld - {turn.id for turn in batch.turns}:
        pieces.delete_of(ledger, episode_id)  # a model's answer may retell them
    outdated = batch.withheld | {turn.id for turn in batch.turns}
    earlier = [stored for stored in items.find(ledger, episode=episode_id) if stored.item.turn in outdated]
    noting.take_back(ledger, earlier)
    first_said = next((turn for turn in batch.turns if turn.role != "tool"), None)
    if batch.before and batch.before[-1].role == "user" and first_said and first_said.role == "assistant":
        items.update(ledger, items.find(ledger, episode=episode_id, turn=batch.before[-1].id, kind="ask"), kind="task")
    return bool(earlier or added)


def _why_held(ownership: Ownership, episode: Episode) -> str:
    if not turns.exist(ownership.sidecar.ledger, episode.id, Only.HELD):
        return ""
    return ownership.why_no_notes(episode) or NOT_THE_OWNER


def _conclude(ledger: Ledger, episode: Episode, why: str, report: Report) -> None:
    if turns.exist(ledger, episode.id, Only.NEW):
        return  # a hook has just ingested more
    if turns.exist(ledger, episode.id, Only.SAVED):
        episodes.update(ledger, episode.id, state="saved", why=why, flushed_at=clock.now())
        report.saved += 1
    else:
        why = why or "empty"
        episodes.update(ledger, episode.id, state="skipped", why=why)
        report.skipped[why] = report.skipped.get(why, 0) + 1
