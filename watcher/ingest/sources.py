"""Bring the gateway's transcripts into the ledger."""

import time
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path

from processors.turns import short_hash
from watcher.gateways import open_gateway
from watcher.gateways.base import Agent, Record, Source
from watcher.gateways.gateway import Gateway
from watcher.ingest import bind
from watcher.ingest.rereading import Rereading, is_outdated
from watcher.ingest.writer import Writer
from watcher.ledger import episodes, transcripts, turns
from watcher.report import Report
from watcher.sidecar import Sidecar
from watcher.workers import Task, in_groups, prefetch

BACKLOG_BYTES, BACKLOG_SOURCES = 10 << 20, 20
SHARED_BYTES, SHARED_RECORDS = 10_000_000, 20_000  # a larger source is not read whole
BUNCH_BYTES, BUNCH_SOURCES = 200_000, 100


def ingest(
    sidecar: Sidecar,
    agent: Agent,
    report: Report,
    since: int = 0,
    deadline: float | None = None,
    session_id: str = "",
    rereading: Rereading | None = None,
) -> bool:
    """Read what changed from `since` on, of all sessions or of one. False if the monotonic `deadline` came first."""
    is_outdated(sidecar.ledger, agent)  # so that a new ledger records its edition
    changed = [s for s in _changed_sources(sidecar, agent, report, since) if session_id in ("", s.session_id)]
    if deadline is not None:
        changed.reverse()
    finished = True
    is_backlog = len(changed) >= BACKLOG_SOURCES or sum(source.size for source in changed) > BACKLOG_BYTES
    is_shared = deadline is None and is_backlog and len(changed) > 1
    read = prefetch(_whole_reads(sidecar, agent, changed)) if is_shared else ((source, None) for source in changed)
    done = 0
    for group in in_groups(read, iter):
        report.progress(f"Reading {agent.id}", done, len(changed))
        done += len(group)
        with sidecar.ledger.one_commit() if len(group) > 1 else nullcontext():
            finished = all(
                _read_source(sidecar, agent, s, report, deadline, records, rereading) for s, records in group
            )
        if not finished:
            break
    bind.bind_if_due(sidecar, agent, report)
    return finished


def store(sidecar: Sidecar, agent: Agent, records: Iterable[Record]) -> list[str]:
    """Store a transcript that the user named, and return the ids of its episodes."""
    writer = Writer(sidecar, agent, Report(), None)
    for record in records:
        writer.add(record)
    writer.commit()
    return list(writer.episode_ids)


def _changed_sources(sidecar: Sidecar, agent: Agent, report: Report, since: int) -> list[Source]:
    ledger = sidecar.ledger
    _read_again_if_exclusions_changed(sidecar, agent)
    known = transcripts.stamps(ledger, agent.id)
    changed, is_complete = [], True
    for source in sidecar.gateway.sources(agent):
        if isinstance(source, Exception):
            report.fail(source)
            is_complete = False
            continue
        stamp = known.pop(source.name, None)
        if stamp is None and source.changed_at < since and not source.deleted:
            report.older += 1
        elif stamp != source.stamp:
            changed.append(source)
    if known and is_complete:
        with ledger.transaction():
            transcripts.delete(ledger, agent.id, known)
            bind.request(ledger, agent)
    return sorted(changed, key=lambda source: source.changed_at)


def _read_again_if_exclusions_changed(sidecar: Sidecar, agent: Agent) -> None:
    ledger, name = sidecar.ledger, f"exclusions:{agent.id}"
    exclusions = short_hash(agent.policy, *sidecar.settings(agent).exclude)
    if ledger.get(name) != exclusions:
        with ledger.transaction():
            transcripts.rewind(ledger, agent.id)
            ledger.put(name, exclusions)


def _cursor(sidecar: Sidecar, agent: Agent, source: Source) -> str:
    return transcripts.get(sidecar.ledger, agent.id, source.name).cursor


def _whole_reads(sidecar: Sidecar, agent: Agent, sources: list[Source]) -> Iterator[Task[Source, list[Record] | None]]:
    state_dir, began = sidecar.gateway.state_dir, time.monotonic()
    for source in sources:
        call = partial(_records_if_few, state_dir, began, agent, source, _cursor(sidecar, agent, source))
        is_small = not source.deleted and source.size < SHARED_BYTES
        yield Task(source, call if is_small else None, max(source.size / BUNCH_BYTES, 1 / BUNCH_SOURCES))


def _records_if_few(state_dir: Path, began: float, agent: Agent, source: Source, cursor: str) -> list[Record] | None:
    """A small archive may expand to more than should be held at once."""
    records = list(islice(_gateway_of_pass(state_dir, began).read(agent, source, cursor), SHARED_RECORDS))
    return records if len(records) < SHARED_RECORDS else None


@lru_cache(maxsize=1)
def _gateway_of_pass(state_dir: Path, began: float) -> Gateway:
    """A gateway cannot be sent to another process, and it keeps what it has read of its config."""
    return open_gateway(state_dir)


def _read_source(
    sidecar: Sidecar,
    agent: Agent,
    source: Source,
    report: Report,
    deadline: float | None,
    records: list[Record] | None,
    rereading: Rereading | None,
) -> bool:
    ledger = sidecar.ledger
    with ledger.transaction():
        if transcripts.add(ledger, agent.id, source.name, source.session_id):
            bind.request(ledger, agent)
    with report.attempt("read", source.name) as failure:
        if source.deleted:
            _drop_deleted(sidecar, agent, source)
        else:
            writer = Writer(sidecar, agent, report, source, rereading)
            try:
                for record in records or sidecar.gateway.read(agent, source, _cursor(sidecar, agent, source)):
                    writer.add(record)
                    if deadline is not None and time.monotonic() > deadline:
                        return False
            finally:
                writer.commit()
    stamp = "" if failure else source.stamp
    transcripts.update(ledger, agent.id, source.name, stamp=stamp, error="".join(failure))
    return True


def _drop_deleted(sidecar: Sidecar, agent: Agent, source: Source) -> None:
    ledger = sidecar.ledger
    with ledger.transaction():
        for episode in episodes.find(ledger, agent=agent.id, session_id=source.session_id):
            turns.delete_unsaved(ledger, episode.id)
            episodes.update(ledger, episode.id, deleted=True, state="pending")
