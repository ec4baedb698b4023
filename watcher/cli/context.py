"""`context`."""

import click

from watcher.cli.common import agent_option, conclude, json_option, new_report, with_sidecar
from watcher.handoff import context as job
from watcher.ingest import horizon
from watcher.jobs import edition
from watcher.sidecar import Sidecar


@click.command()
@click.option("--max-chars", type=click.IntRange(0, 10**6), default=1000, show_default=True, help="At most this long.")
@agent_option
@json_option
@with_sidecar
def context(sidecar: Sidecar, max_chars: int, agent_id: str | None, as_json: bool) -> None:
    """Print the owner's current state, to put in the payload of a cron job or subagent. Default: the first agent."""
    sidecar.only_read()
    agent, report = sidecar.chosen(agent_id)[0], new_report(quiet=True)
    edition.ingest(sidecar, agent, report, horizon.current(sidecar.ledger))
    text = job.context(sidecar, agent, max_chars)
    conclude(report, as_json, {"agent": agent.id, "text": text}, [text] if text else [])
