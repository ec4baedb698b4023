"""Add a fact. Its words go into the day's notes and never into the journal, which `forget` does not rewrite."""

import re

from processors.items.similarity import fingerprint
from processors.memory import notes
from processors.redact import redact
from processors.turns import Item, short_hash
from watcher import clock
from watcher.errors import ConfigError
from watcher.gateways.base import Agent
from watcher.ingest.erasures import paused_until
from watcher.ledger import Ledger, blocks, changes, items, journal
from watcher.ledger.blocks import Block
from watcher.memory import deciding
from watcher.memory.ownership import Ownership
from watcher.memory.view import Memory
from watcher.notes import by_hand, derived, rebuild, reconcile
from watcher.report import Report
from watcher.sidecar import Sidecar
from watcher.steering import listing, marking
from watcher.steering.marking import Outcome

MOST_CHARS = 500
_OWNERS_WEIGHT, _AGENTS_WEIGHT = 0.8, 0.6
_THAT = re.compile(r"^that (?=(?:[Ii]|we|my|our|the|an?|[A-Z]\w+)\b)")  # as in "remember that I …"


def remember(sidecar: Sidecar, agent: Agent, text: str, report: Report, by_agent: bool = False) -> Outcome:
    """The owner's fact is pinned. The agent's is marked as its own, is not pinned, and never replaces another."""
    ledger = sidecar.ledger
    _require_notes(sidecar, agent, by_agent)
    with ledger.lock():
        item = _item(agent, _THAT.sub("", text), by_agent, report)
        if repeated := _repeated(sidecar, agent, item):
            return repeated
        with ledger.transaction(durable=True):
            block = _plan(ledger, agent, item, by_agent)
        deciding.take_effect(ledger)
        reconcile.reconcile(sidecar, agent, report, block.episode)
        derived.after_flush(sidecar, agent, report)
        return Outcome(listing.as_decided(sidecar, listing.Entry(agent, None, item, item, None)), block.change)


def _require_notes(sidecar: Sidecar, agent: Agent, by_agent: bool) -> None:
    if agent.keeps_own_memory:
        raise ConfigError(f"agent {agent.id} keeps its own memory, and gets no handoff", "Tell the agent itself.")
    if why := Ownership(sidecar, agent).agent_refusal:
        raise ConfigError(
            f"nothing was added, because agent {agent.id} has no notes to keep it in: {why}",
            "Let holdover write notes, or say it in the chat and then pin it with `holdover pin ID`.",
        )
    if by_agent and paused_until(sidecar.ledger) is not None:
        raise ConfigError("nothing was added, because holdover is paused", "The owner can run `holdover resume`.")


def _item(agent: Agent, text: str, by_agent: bool, report: Report) -> Item:
    now, safe = clock.now(), str(redact(text))
    # Read back from its bullet, so that a new ledger finds the very same words in the notes.
    shown = notes.item_from(notes.bullet(Item("fact", safe, now, "", speaker="assistant" if by_agent else "")), now)
    if not fingerprint(shown.text) or not any(map(str.isalnum, notes.bullet(Item("fact", safe, now, "")))):
        raise ConfigError(
            "there is nothing to remember", 'Give the fact, as in `holdover remember "I am left-handed."`'
        )
    if len(shown.text) > MOST_CHARS:
        problem = f"nothing was added: the text has {len(shown.text):,} characters, and a fact may have {MOST_CHARS}"
        raise ConfigError(problem, "Shorten it, or add it as several facts.")
    if safe != text:
        report.notices.append("What looked like a secret was left out.")
    item = shown._replace(stable_id=short_hash(agent.id, now, by_agent, shown.text), weight=_OWNERS_WEIGHT)
    if by_agent:
        return item._replace(kind="fact", weight=_AGENTS_WEIGHT, revises=0)
    read = by_hand.as_said(item, agent.zone)
    return item._replace(kind=read.kind, due=read.due, until=read.until) if read.kind in ("event", "todo") else item


def _repeated(sidecar: Sidecar, agent: Agent, item: Item) -> Outcome | None:
    """What was added before and still holds is not added again. If it is the owner's, it is pinned."""
    saying = item.speaker, fingerprint(item.text)
    same = {old.id for old in Memory(sidecar, agent).added() if (old.speaker, fingerprint(old.text)) == saying}
    known = listing.entries(sidecar, agent) if same else []
    for entry in (entry for entry in known if entry.item.id in same and entry.item.state == "current"):
        return Outcome(entry, None) if item.speaker else marking.mark_entry(sidecar, entry, known, "pin", False)
    return None


def _plan(ledger: Ledger, agent: Agent, item: Item, by_agent: bool) -> Block:
    episode_id, name = items.added_episode(agent.id), f"memory/{clock.day(item.at, agent.zone)}.md"
    journal.append(ledger, [items.identity_record(episode_id, [item])])
    detail = {}
    if not by_agent:
        detail["decision"] = deciding.decide(ledger, agent, "pin", [(episode_id, item)], "owner", logged=False)
    summary = f"item {item.id[: listing.ID_CHARS]} in {name}" + (" (the agent added it)" if by_agent else "")
    change = changes.add(ledger, agent.id, "remember", summary, detail)
    title = "Added by the agent" if by_agent else "Remembered on request"
    body = f"## {clock.local(item.at, agent.zone):%H:%M} {title}\n{notes.bullet(item)}"
    block_id, tags = short_hash(item.id, change)[:12], rebuild.tags(episode_id, item.at, item.at)
    items.add(ledger, episode_id, item, block_id)
    return blocks.save(ledger, Block(block_id, change, agent.id, name, tags, episode_id, item.at, item.at, body))
