"""Bring the ledger's turns up to date for a command that only looks things up."""

from watcher.archive.vault import recovery
from watcher.gateways.base import Agent
from watcher.jobs import edition
from watcher.ledger import journal
from watcher.report import Report
from watcher.sidecar import Sidecar


def read_news(sidecar: Sidecar, report: Report, since: int) -> None:
    """It leaves the notes alone, so it waits for the lock only to finish a forget, an upgrade or a recovery."""
    for agent in sidecar.agents:
        with report.attempt("use the files of agent", agent.id):
            _follow_gateway(sidecar, agent, report)
            edition.ingest(sidecar, agent, report, since)
            recovery.recover(sidecar, agent, report)
    if journal.unfinished(sidecar.ledger, "forget"):
        from watcher.jobs import forget, run  # they load every feature

        for agent in sidecar.agents:
            with report.attempt("use the files of agent", agent.id):
                run.catch_up(sidecar, agent, report, since)  # a forget has to know the notes as they are
        forget.finish(sidecar, report)


def _follow_gateway(sidecar: Sidecar, agent: Agent, report: Report) -> None:
    with report.attempt("read the forget list of", agent.id):
        if sidecar.gateway.forgotten(agent):
            from watcher.jobs import forget

            forget.follow_gateway(sidecar, agent, report)
