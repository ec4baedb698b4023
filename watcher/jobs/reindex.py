"""Bring our search index, the exports and the gateway's memory index up to date."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from processors.turns import short_hash
from watcher.archive import export
from watcher.files import stamp
from watcher.gateways.base import Agent
from watcher.gateways.capabilities import MemoryIndexer
from watcher.jobs import run
from watcher.memory.index import database as index_file
from watcher.memory.index import upkeep
from watcher.memory.meaning import upkeep as embedding
from watcher.report import Report
from watcher.sidecar import Sidecar


@dataclass
class Outcome:
    indexed: int = 0  # episodes that changed in our index
    embedded: int = 0  # exchanges
    exports: export.Outcome = field(default_factory=export.Outcome)
    gateway: dict[str, str] = field(default_factory=dict)  # agent -> what became of the gateway's index


def reindex(sidecar: Sidecar, report: Report, export_to: Path | None = None) -> Outcome:
    outcome = Outcome()
    run.read_everything(sidecar, report)
    with report.attempt("write", index_file.path_of(sidecar.home)):
        outcome.indexed = upkeep.update(sidecar, report)
    outcome.embedded = embedding.complete(sidecar, report)
    indexer = sidecar.gateway.indexer()
    for agent in sidecar.agents:
        settings = sidecar.settings(agent).reindex
        if export_to or settings.export:
            root = export_to or sidecar.home.path / Path(settings.export).expanduser()
            export.export(sidecar, agent, root, outcome.exports, report)
        if indexer:
            outcome.gateway[agent.id] = "failed" if settings.gateway else "off"
        if indexer and settings.gateway:
            with report.attempt("index the memory files of", agent.id):
                outcome.gateway[agent.id] = _index_gateway(sidecar, agent, indexer, bool(outcome.exports.written))
    return outcome


def _index_gateway(sidecar: Sidecar, agent: Agent, indexer: MemoryIndexer, has_new_exports: bool) -> str:
    """Holds no lock: the gateway may take minutes."""
    exports = (path for folder in export.folders(sidecar) if folder.name == agent.id for path in folder.glob("*.md"))
    name, files = f"indexed:{agent.id}", _fingerprint([*indexer.memory_files(agent), *exports])
    is_unchanged = files == (sidecar.ledger.get(name) or _fingerprint([]))
    if sidecar.dry_run:
        return "unchanged" if is_unchanged and not has_new_exports else "due"
    if is_unchanged:
        return "unchanged"
    result = indexer.index_memory(agent, sidecar.settings(agent).gateway_command)
    if result == "updated":
        sidecar.ledger.put(name, files)
    return result


def _fingerprint(paths: list[Path]) -> str:
    stamps = []
    for path in sorted(paths):
        with suppress(FileNotFoundError):
            stamps.append(f"{path}:{stamp(path.stat())}")
    return short_hash(*stamps)
