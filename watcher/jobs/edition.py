"""Bring what an earlier release stored up to today's rules for reading and redacting."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial

import orjson

from processors.disclosures import Disclosures, without
from processors.redact import redact
from watcher import frozen
from watcher.gateways.base import Agent
from watcher.ingest import off_record
from watcher.ingest.rereading import Rereading
from watcher.ledger import Ledger, blocks, episodes, items, turns
from watcher.report import Report
from watcher.sidecar import Sidecar

EDITION = 2  # raise it when a transcript would be read, cleaned or redacted differently


def is_outdated(ledger: Ledger, agent: Agent) -> bool:
    name = f"edition:{agent.id}"
    if ledger.get(name) is None and not ledger.value("SELECT 1 FROM episodes WHERE agent = ?", agent.id):
        ledger.put(name, EDITION)
    return bool((ledger.get(name) or 1) < EDITION)


@contextmanager
def renewal(sidecar: Sidecar, agent: Agent, report: Report) -> Iterator[Rereading]:
    """Read the transcripts inside it. The edition is recorded last, so one that was cut short is done again."""
    from watcher.archive import export
    from watcher.memory import index

    ledger = sidecar.ledger
    with ledger.lock():
        secrets = redact_stored(ledger, agent)
        ledger.execute("UPDATE sources SET stamp = '', cursor = '' WHERE agent = ?", agent.id)
        rereading = Rereading(ledger)
        yield rereading
        rereading.finish()
        if not sidecar.dry_run:
            frozen.thaw(sidecar.home)
            index.delete(sidecar.home)
            export.redact_again(sidecar, agent, partial(_clean, secrets), report)
        with ledger.transaction(durable=True):
            ledger.execute("DELETE FROM meta WHERE name = ?", f"policy:{agent.id}")  # held talk may be the owner's
            ledger.put("scrub", True)
            ledger.put(f"edition:{agent.id}", EDITION)


def redact_stored(ledger: Ledger, agent: Agent) -> dict[str, dict[str, str]]:
    """It needs no transcript, since those may be gone. Returns each episode's secrets."""
    secrets = {}
    for episode in episodes.select(ledger, "agent = ?", agent.id):
        with ledger.transaction():
            secrets[episode.id] = _redact_turns(ledger, episode.id)
            _redact_derived(ledger, episode.id, partial(_clean, secrets, episode.id))
    # A block that draws on several episodes may repeat a secret of any of them.
    secrets[""] = {value: what for found in secrets.values() for value, what in found.items() if not value.isalpha()}
    clean = partial(_clean, secrets, "")
    with ledger.transaction(durable=True):
        for block in blocks.select(ledger, "agent = ? AND episode = ''", agent.id):
            redact_block(ledger, block, clean)
        for name, text in ledger.rows("SELECT name, text FROM snapshots WHERE agent = ?", agent.id):
            ledger.execute("UPDATE snapshots SET text = ? WHERE agent = ? AND name = ?", clean(text), agent.id, name)
        for change in ledger.rows("SELECT id, detail FROM changes WHERE agent = ? AND kind = 'upgrade'", agent.id):
            detail = orjson.dumps(_clean_within(orjson.loads(change[1]), clean)).decode()
            ledger.execute("UPDATE changes SET detail = ? WHERE id = ?", detail, change[0])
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
    for turn in turns.stream(ledger, episode_id, "text != ''"):
        if (concealed := disclosures.conceal(turn._replace(text=redact(turn.text)))) != turn:
            changed.append(concealed)
            secrets |= disclosures.secrets
    for turn in changed:
        turns.revise(ledger, episode_id, turn)
    return secrets


def _redact_derived(ledger: Ledger, episode_id: str, clean: Callable[[str], str]) -> None:
    ledger.execute("DELETE FROM pieces WHERE episode = ?", episode_id)
    off_record.drop_summaries(ledger, episode_id)
    for summary_id, text in ledger.rows("SELECT id, text FROM summaries WHERE episode = ?", episode_id):
        ledger.execute(
            "UPDATE summaries SET text = ? WHERE episode = ? AND id = ?", clean(text), episode_id, summary_id
        )
    for stored in items.select(ledger, "episode = ?", episode_id):
        if (text := clean(stored.item.text)) != stored.item.text:
            items.reword(ledger, stored, text)
    for block in blocks.select(ledger, "episode = ?", episode_id):
        redact_block(ledger, block, clean)
