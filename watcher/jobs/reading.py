"""Bring the ledger's turns up to date for a command that only looks things up."""

from watcher.archive.vault import recovery
from watcher.jobs import edition, forget
from watcher.report import Report
from watcher.sidecar import Sidecar


def read_news(sidecar: Sidecar, report: Report, since: int) -> None:
    """It leaves the notes alone, so it waits for the lock only to finish a forget, an upgrade or a recovery."""
    for agent in sidecar.agents:
        with report.attempt("use the files of agent", agent.id):
            forget.follow_gateway(sidecar, agent, report)
            edition.ingest(sidecar, agent, report, since)
            recovery.recover(sidecar, agent, report)
    forget.finish(sidecar, report)
