"""Bring what an earlier release stored up to today's rules for reading and redacting."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import partial

import orjson

from processors.disclosures import Disclosures, without
from processors.redact import redact
from watcher import frozen
from watcher.gateways.base import Agent
from watcher.ingest import off_record, sources
from watcher.ingest.rereading import EDITION, Rereading, is_outdated
from watcher.jobs import rescoring
from watcher.ledger import Ledger, blocks, changes, episodes, items, pieces, snapshots, summaries, transcripts, turns
from watcher.ledger.turns import Only
from watcher.memory import links
from watcher.memory.index import database as index_file
from watcher.report import Report
from watcher.sidecar import Sidecar


def ingest(sidecar: Sidecar, agent: Agent, report: Report, since: int) -> None:
    """Read what changed from `since` on, under today's rules. A turn that waits for its handoff has no time for it."""
    with _renewal(sidecar, agent, report) if is_outdated(sidecar.ledger, agent) else nullcontext() as rereading:
        sources.ingest(sidecar, agent, report, since, rereading=rereading)


@contextmanager
def _renewal(sidecar: Sidecar, agent: Agent, report: Report) -> Iterator[Rereading]:
    """Read the transcripts inside it. The edition is recorded last, so one that was cut short is done again."""
    from watcher.archive import export

    ledger = sidecar.ledger
    with ledger.lock():
        secrets = redact_stored(ledger, agent)
        transcripts.rewind(ledger, agent.id)
        rereading = Rereading(ledger)
        yield rereading
        rereading.finish()
        rescoring.rescore(sidecar, agent)
        if not sidecar.dry_run:
            frozen.thaw(sidecar.home)
            index_file.delete(sidecar.home)
            links.discard(sidecar, agent)
            export.redact_again(sidecar, agent, partial(_clean, secrets), report)
        with ledger.transaction(durable=True):
            ledger.drop(f"policy:{agent.id}")  # held talk may be the owner's
            ledger.put("scrub", True)
            ledger.put(f"edition:{agent.id}", EDITION)


def redact_stored(ledger: Ledger, agent: Agent) -> dict[str, dict[str, str]]:
    """It needs no transcript, since those may be gone. Returns each episode's secrets."""
    secrets = {}
    for episode in episodes.find(ledger, agent=agent.id):
        with ledger.transaction():
            secrets[episode.id] = _redact_turns(ledger, episode.id)
            _redact_derived(ledger, episode.id, partial(_clean, secrets, episode.id))
    # A block that draws on several episodes may repeat a secret of any of them.
    secrets[""] = {value: what for found in secrets.values() for value, what in found.items() if not value.isalpha()}
    clean = partial(_clean, secrets, "")
    with ledger.transaction(durable=True):
        for block in blocks.find(ledger, agent=agent.id, episode=""):
            redact_block(ledger, block, clean)
        snapshots.rewrite(ledger, clean, agent=agent.id)
        for change in changes.find(ledger, agent=agent.id, kind="upgrade"):
            changes.update(ledger, change.id, detail=orjson.dumps(_clean_within(change.detail, clean)).decode())
    return secrets


def redact_block(ledger: Ledger, block: blocks.Block, clean: Callable[[str], str]) -> None:
    """Only the lines that we wrote; `seen` has to go on matching the file until that is rewritten."""
    if block.state in ("gone", "removed"):
        blocks.save(
            ledger, block._replace(wanted=clean(block.wanted), written=clean(block.written), seen=clean(block.seen))
        )
    elif (wanted := clean(block.wanted)) != block.wanted:
        blocks.revise(ledger, block._replace(urgent=True), wanted)


def _clean(secrets: Mapping[str, Mapping[str, str]], episode_id: str, text: str) -> str:
    return str(redact(without(text, secrets.get(episode_id, {}))))


def _clean_within(value: object, clean: Callable[[str], str]) -> object:
    if isinstance(value, dict):
        return {key: _clean_within(inner, clean) for key, inner in value.items()}
    if isinstance(value, list):
        return [_clean_within(inner, clean) for inner in value]
    return clean(value) if isinstance(value, str) else value


def _redact_turns(ledger: Ledger, episode_id: str) -> dict[str, str]:
    disclosures, secrets, changed = Disclosures(), dict[str, str](), []
    for turn in turns.stream(ledger, episode_id, Only.WITH_TEXT):
        if (concealed := disclosures.conceal(turn._replace(text=redact(turn.text)))) != turn:
            changed.append(concealed)
            secrets |= disclosures.secrets
    for turn in changed:
        turns.revise(ledger, episode_id, turn)
    return secrets


def _redact_derived(ledger: Ledger, episode_id: str, clean: Callable[[str], str]) -> None:
    pieces.delete_of(ledger, episode_id)
    off_record.drop_summaries(ledger, episode_id)
    for _, summary in summaries.find(ledger, episode=episode_id):
        summaries.reword(ledger, episode_id, summary.id, clean(summary.text))
    for stored in items.find(ledger, episode=episode_id):
        if (text := clean(stored.item.text)) != stored.item.text:
            items.reword(ledger, stored, text)
    for block in blocks.find(ledger, episode=episode_id):
        redact_block(ledger, block, clean)
