"""Give a new ledger what the notes' markers know, so that nothing is noted twice."""

import re
from collections.abc import Sequence
from datetime import tzinfo
from typing import TYPE_CHECKING

from processors.memory import blocks as markdown
from processors.memory import notes
from processors.turns import Item
from watcher.gateways.base import LONG_TERM_FILE, Agent, Opening
from watcher.ledger import Ledger, blocks, changes, episodes, identities, items, journal, workspace
from watcher.ledger.blocks import Block
from watcher.notes import by_hand
from watcher.sidecar import Sidecar

if TYPE_CHECKING:
    from watcher.memory.batch import Batch

_SPAN = re.compile(r"(\d{1,15})-(\d{1,15})")


def tags(episode_id: str, first_at: int, last_at: int) -> str:
    """The length, not the end, keeps the marker short."""
    return f"e={episode_id} t={first_at}-{last_at - first_at}"


def adopt_blocks(sidecar: Sidecar, agent: Agent) -> None:
    """Once for each ledger and workspace, learn the blocks that are already in its files."""
    ledger, done = sidecar.ledger, f"adopted:{agent.id}"
    if ledger.get(done) == str(agent.workspace):
        return
    with ledger.lock(), ledger.transaction():
        sessions = episodes.bound_sessions(ledger, agent.id)
        openings = {episodes.identify(agent.id, session_id, ""): session_id for session_id in sessions}
        for path in sorted([*agent.notes.glob("*.md"), *agent.workspace.glob(LONG_TERM_FILE)]):
            for found in markdown.find_all(path.read_bytes() if path.is_file() else b""):
                if not blocks.get(ledger, found.id):
                    _adopt(ledger, agent, path.relative_to(agent.workspace).as_posix(), found, openings)
        ledger.put(done, str(agent.workspace))


def not_yet_noted(ledger: Ledger, batch: "Batch", found: Sequence[Item], zone: tzinfo) -> list[Item]:
    """Store the items whose turns an earlier ledger dealt with, and return the rest."""
    episode_id = batch.episode.id
    adopted = blocks.adopted(ledger, episode_id)
    undone = [record for record in journal.records(ledger, "undo") if record["episode"] == episode_id]
    rest = []
    for item in found:
        covering = [block for block in adopted if block.first_at <= item.at <= block.last_at]
        withdrawals = [record for record in undone if record["first_at"] <= item.at <= record["last_at"]]
        if covering:
            _replace_stand_in(ledger, covering, item, zone)
        elif not withdrawals:
            rest.append(item)
        elif all(record["keeps_items"] for record in withdrawals):
            items.add(ledger, episode_id, item)
    return rest


def block_of(agent: Agent, found: markdown.Found) -> Block:
    """All that its markers tell."""
    marks = markdown.parse_tags(found.tags)
    span = _SPAN.fullmatch(marks.get("t", ""))
    first_at, length = (int(span[1]), int(span[2])) if span else (0, 0)
    block = Block(found.id, 0, agent.id, "", found.tags, marks.get("e", ""), first_at, first_at + length)
    return block._replace(wanted=found.body, written=found.body, seen=found.body)


def stand_in(ledger: Ledger, block: Block, line: str, zone: tzinfo, is_added: bool = False) -> Item:
    """The item that a bullet shows, with what the journal knows of it."""
    from processors.redact import redact

    item = notes.item_from(redact(line), block.last_at)  # someone may have typed a secret into it
    wordings = (item.text, item.text.partition(" said: ")[2])  # a bullet puts another person's name first
    sayings = (k for text in wordings for k in identities.of_words(ledger.database, block.episode, items.key(text)))
    known = next((known for known in sayings if block.first_at <= known.at <= block.last_at), None)
    if not known:
        return by_hand.as_said(item, zone) if is_added else item
    item = item._replace(stable_id=known.id, at=known.at, supersedes=known.supersedes)
    # The journal has no dates, and an event without one would stay ahead for good.
    if known.kind != "event" and notes.bullet(item._replace(kind=known.kind)) == notes.bullet(item):
        item = item._replace(kind=known.kind)
    elif known.kind in ("event", "todo") and not item.due:  # its bullet lacks our label, so a person wrote it
        item = by_hand.as_said(item, zone)
    state = known.state if item.state == "current" else item.state
    return item._replace(weight=known.weight, revises=known.revises, state=state)


def _adopt(ledger: Ledger, agent: Agent, placed: str, found: markdown.Found, openings: dict[str, str]) -> None:
    name = placed.replace("-holdover.md", ".md")
    block = block_of(agent, found)
    kind = "remember" if block.episode == items.added_episode(agent.id) else "flush"
    change = changes.add(ledger, agent.id, kind, f"a block found in {name}", {"is_found": True})
    block = block._replace(change=change, name=name)
    block = block._replace(state="written", placed=placed, lead=1 if found.start else 0)
    blocks.save(ledger, block)
    workspace.add(ledger, agent.id, placed)
    if not block.last_at:
        return
    # The bullets stand in for the items, in case the gateway has expired the transcript.
    for line in notes.bullets(found.body):
        items.add(ledger, block.episode, stand_in(ledger, block, line, agent.zone), block.id)
    if block.episode in openings:
        episodes.open_episode(ledger, agent.id, Opening(openings[block.episode], "", block.first_at))
        episodes.stretch_to(ledger, block.episode, block.last_at, block.first_at)


def _replace_stand_in(ledger: Ledger, covering: list[Block], item: Item, zone: tzinfo) -> None:
    """The turn gives what the bullet does not show. The bullet gives the words, which someone may have edited."""
    for block in covering:
        for stored in items.find(ledger, block=block.id, turn=""):
            shown = stored.item
            is_unedited = notes.shows(notes.bullet(shown), item)
            if not is_unedited and shown.id != item.id:
                continue
            heir = item._replace(supersedes=shown.supersedes or item.supersedes)
            if identities.has(ledger.database, block.episode, shown.id):
                heir = heir._replace(stable_id=shown.id)
            now = items.undecided(ledger, stored)._replace(text=item.text if is_unedited else shown.text)
            items.delete(ledger, [stored])
            items.add(ledger, block.episode, by_hand.as_edited(heir, item, now, zone), block.id)
            return
