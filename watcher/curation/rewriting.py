"""Give a stretch of saved talk, all of one day, other items and other bullets."""

from collections.abc import Sequence
from typing import NamedTuple

from processors.memory import notes
from processors.turns import Item
from watcher import clock
from watcher.gateways.base import Agent
from watcher.ledger import Ledger, blocks, changes, drafts, episodes, items, journal, turns
from watcher.ledger.blocks import Block
from watcher.ledger.changes import Change
from watcher.ledger.episodes import Episode
from watcher.ledger.turns import Only
from watcher.memory import identity
from watcher.memory.batch import Batch, extract_owners, gather
from watcher.memory.ownership import Ownership
from watcher.notes import noting, rebuild
from watcher.report import Report
from watcher.sidecar import Sidecar


class SavedTalk(NamedTuple):
    batch: Batch
    blocks: list[Block]  # that may be rewritten

    @property
    def span(self) -> tuple[int, int]:
        return self.batch.turns[0].at, self.batch.turns[-1].at


def stretch(
    ownership: Ownership, episode: Episode, first_at: int, last_at: int, chosen: list[Block] | None = None
) -> SavedTalk | None:
    """The saved turns of this time, less those whose notes someone has edited, unless `chosen` has them."""
    ledger = ownership.sidecar.ledger
    found = [block for block in drafts.blocks_over(ledger, episode.id, first_at, last_at) if block.state != "removed"]
    if chosen is None:
        chosen = [block for block in found if block.state != "gone" and block.seen == block.written]
    kept = [block for block in found if block not in chosen]
    saved = turns.latest(ledger, episode.id, -1, Only.SAVED, since=first_at, until=last_at)
    saved = [turn for turn in saved if not any(block.first_at <= turn.at <= block.last_at for block in kept)]
    return SavedTalk(gather(ownership, episode, saved), chosen) if saved else None


def upgrade(ownership: Ownership, old: SavedTalk, found: Sequence[Item], report: Report) -> None:
    """Plan the new notes, and log the change if there is one. Call it under the lock, in a transaction."""
    ledger, episode = ownership.sidecar.ledger, old.batch.episode
    found = _heirs(ledger, old, found)
    by_agent = [r for r in journal.records(ledger, "undo") if r["episode"] == episode.id and r.get("by") == "agent"]
    unnoted = {item for item in found if any(r["first_at"] <= item.at <= r["last_at"] for r in by_agent)}
    _replace(ownership, old, [item for item in found if item not in unnoted], report)
    for item in unnoted:
        items.add(ledger, episode.id, item)
    drafts.drop(ledger, episode.id, *old.span)
    if any(new.wanted != block.wanted for block in old.blocks if (new := blocks.get(ledger, block.id))):
        detail = {"episode": episode.id, "span": old.span, "blocks": [block.id for block in old.blocks]}
        summary = f"new notes in {old.blocks[0].name} for session {episode.session_id}"
        changes.add(ledger, ownership.agent.id, "upgrade", summary, detail)


def back_to_extractive(sidecar: Sidecar, agent: Agent, change: Change, report: Report) -> None:
    """The extractive notes are made again from the turns, so no copy of them is kept for a forget to miss."""
    ledger, ownership = sidecar.ledger, Ownership(sidecar, agent)
    with ledger.transaction(durable=True):
        episode = episodes.get(ledger, change.detail["episode"])
        named = filter(None, (blocks.get(ledger, block_id) for block_id in change.detail["blocks"]))
        chosen = [b for b in named if b.state != "gone" and changes.find(ledger, id=b.change, undone=False)]
        first_at, last_at = change.detail["span"]
        if episode and chosen and (old := stretch(ownership, episode, first_at, last_at, chosen)):
            _replace(ownership, old, _heirs(ledger, old, extract_owners(ownership, old.batch)), report)


def _heirs(ledger: Ledger, old: SavedTalk, found: Sequence[Item]) -> list[Item]:
    return identity.succeed([stored.item for stored in _unedited_items(ledger, old)], found)


def _replace(ownership: Ownership, old: SavedTalk, found: Sequence[Item], report: Report) -> None:
    sidecar, agent, ledger = ownership.sidecar, ownership.agent, ownership.sidecar.ledger
    noting.take_back(ledger, _unedited_items(ledger, old))
    if not found:
        return
    into = blocks.get(ledger, old.blocks[0].id) if old.blocks else None
    if into:
        span = min(into.first_at, old.span[0]), max(into.last_at, old.span[1])
        into = into._replace(first_at=span[0], last_at=span[1], tags=rebuild.tags(into.episode, *span))
    said, day = sorted(found, key=lambda item: item.at), clock.day(old.span[0], agent.zone)
    noting.plan_day(sidecar, agent, old.batch, day, said, Report() if into else report, into)


def _unedited_items(ledger: Ledger, old: SavedTalk) -> list[items.Stored]:
    owners = {turn.id for turn in old.batch.owners}
    ours = {block.id: notes.bullets(block.wanted) for block in old.blocks}

    def is_replaced(entry: items.Stored) -> bool:
        if entry.block not in ours:
            return entry.item.turn in owners
        # After a rebuild, a bullet that no turn gave again stands in for its item, and names no turn.
        is_owners = entry.item.turn in owners or not entry.item.turn
        return is_owners and any(notes.shows(line, entry.item) for line in ours[entry.block or ""])

    return list(filter(is_replaced, items.find(ledger, episode=old.batch.episode.id)))
