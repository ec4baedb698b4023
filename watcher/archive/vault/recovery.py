"""Give a new ledger the transcripts that are only in our store."""

from collections.abc import Iterator
from pathlib import Path

from processors.turns import short_hash
from watcher.archive import vault
from watcher.archive.vault import packed
from watcher.gateways.base import Agent, Opening, Record
from watcher.ingest import bind, sources
from watcher.report import Report
from watcher.sidecar import Sidecar


def recover(sidecar: Sidecar, agent: Agent, report: Report) -> None:
    """Once for each ledger, and again when the exclusions change, as for the gateway's own transcripts."""
    ledger = sidecar.ledger
    name, exclusions = f"recalled:{agent.id}", short_hash(agent.policy, *sidecar.settings(agent).exclude)
    read_under, *failed = (ledger.get(name) or "").split("\n")
    if read_under == exclusions and not failed:
        return
    if (vault.folder_of(sidecar.home) / agent.id).exists():
        files = map(Path, failed) if read_under == exclusions else vault.files(sidecar.home, agent.id)
        failed = _read(sidecar, agent, [file for file in files if file.suffix == ".zst"], report)
    else:
        failed = []
    ledger.put(name, "\n".join([exclusions, *failed]))


def _read(sidecar: Sidecar, agent: Agent, files: list[Path], report: Report) -> list[str]:
    """Returns the files that have to be tried again."""
    failed = []
    for done, file in enumerate(files):
        report.progress(f"Reading the store of {agent.id}", done, len(files))
        with sidecar.ledger.lock(), report.attempt("read", file) as failure:
            if file.exists() and (label := packed.load(file).label).episodes:
                sources.store(sidecar, agent, _with_key(sidecar.gateway.read_file(file), label.key))
        if failure:
            failed.append(str(file))
    bind.request(sidecar.ledger, agent)
    bind.bind_if_due(sidecar, agent, report)
    return failed


def _with_key(records: Iterator[Record], key: str) -> Iterator[Record]:
    for record in records:
        yield record._replace(key=record.key or key) if isinstance(record, Opening) else record
