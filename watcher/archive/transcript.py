"""A clean transcript, from a file or from the ledger."""

from collections.abc import Iterator
from pathlib import Path

from processors.turns import Summary, Turn
from watcher.errors import ConfigError
from watcher.gateways.base import Branch, Opening, Position
from watcher.ingest import sources
from watcher.ledger import Ledger, episodes, summaries, turns
from watcher.report import Report
from watcher.sidecar import Sidecar

Entry = Opening | Turn | Summary


def of_file(sidecar: Sidecar, path: Path, report: Report) -> Iterator[Entry]:
    # Which turns were abandoned is known only at the end, so the file is read twice rather than held.
    abandoned = set()
    for record in sidecar.gateway.read_file(path):
        if isinstance(record, Branch) and not record.active:
            abandoned.add(record.id)
        elif isinstance(record, Position):
            report.lost_lines = record.lost_lines
    shown: set[object] = set()
    for record in sidecar.gateway.read_file(path):
        if isinstance(record, Entry):
            identity = record[:2] if isinstance(record, Opening) else record.id
            if identity not in abandoned and identity not in shown:
                shown.add(identity)
                yield record


def of_session(sidecar: Sidecar, name: str, report: Report) -> Iterator[Entry]:
    """`name` is a session id, an episode id, a session key or the id of a recalled exchange."""
    ledger = sidecar.ledger
    for agent in sidecar.agents:
        sources.ingest(sidecar, agent, report, session_id=_session_of(sidecar, name))
    found = episodes.named(ledger, name) or episodes.find(ledger, key=name) or _quoted_in_recall(ledger, name)
    if not found:
        raise ConfigError(f"{name} is neither a file nor a session", "`holdover status --episodes` lists the sessions.")
    for episode in found:
        yield Opening(episode.session_id, episode.entry, episode.started_at, episode.reason, episode.key)
        compacted = summaries.active(ledger, episode.id)
        for turn in turns.stream(ledger, episode.id):
            while compacted and compacted[0].at < turn.at:
                yield compacted.pop(0)
            yield turn
        yield from compacted


def _quoted_in_recall(ledger: Ledger, name: str) -> list[episodes.Episode]:
    holder = turns.with_id_starts(ledger, {name}).get(name)
    return episodes.find(ledger, id=holder[0]) if holder else []


def _session_of(sidecar: Sidecar, name: str) -> str:
    """Empty if every transcript has to be read to find out."""
    known = episodes.named(sidecar.ledger, name)
    if known:
        return known[0].session_id
    listed = (source for agent in sidecar.agents for source in sidecar.gateway.sources(agent))
    return name if any(getattr(source, "session_id", "") == name for source in listed) else ""
