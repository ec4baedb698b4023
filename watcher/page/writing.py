"""Bring the ledger up to date, and write the page."""

from collections.abc import Sequence
from pathlib import Path

from watcher.archive import pages
from watcher.gateways.base import Agent
from watcher.health import status
from watcher.ingest import horizon
from watcher.jobs import forget, run
from watcher.ledger import journal
from watcher.page import contents, rendering
from watcher.report import Report
from watcher.sidecar import Sidecar


def write(sidecar: Sidecar, agents: Sequence[Agent], path: Path | None, report: Report) -> bytes:
    """With no path, the caller prints the page."""
    ledger = sidecar.ledger
    for agent in agents:
        with report.attempt("use the files of agent", agent.id):
            run.catch_up(sidecar, agent, report, horizon.current(ledger))
    # Years of talk take seconds, which is too long to hold the lock. So it starts again if a forget came between.
    while True:
        forgets = journal.records(ledger, "forget")
        forget.finish(sidecar, report)
        page = rendering.render([contents.gather(sidecar, agent) for agent in agents], status.gather(sidecar))
        with ledger.lock():
            if journal.records(ledger, "forget") != forgets:
                continue
            if path:
                pages.write(sidecar, path, page)
                if any(path.is_relative_to(agent.workspace.resolve()) for agent in sidecar.agents):
                    report.notices.append("It is in the workspace, where the agent can read it in any chat. Move it.")
            else:
                pages.record(sidecar, pages.PRINTED)
            return page
