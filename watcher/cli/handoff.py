"""`handoff`."""

from typing import get_args

import click

from processors import tokens
from processors.handoff import Mode
from watcher import clock
from watcher.cli import conversation
from watcher.cli.common import agent_option, conclude, json_option, new_report, parse_time, with_sidecar
from watcher.gateways.base import Reason
from watcher.handoff import building as job
from watcher.ingest import horizon
from watcher.jobs import run
from watcher.memory.view import is_served
from watcher.sidecar import Sidecar


@click.command()
@conversation.key_option
@click.option("--reason", type=click.Choice(get_args(Reason)), default="daily", help="The kind of reset to assume.")
@click.option("--mode", type=click.Choice(get_args(Mode)), help="Instead of the configured mode.")
@click.option("--at", metavar="TIME", help="When the reset happens. Default: now.")
@agent_option
@json_option
@with_sidecar
def handoff(
    sidecar: Sidecar,
    key: str | None,
    reason: Reason,
    mode: Mode | None,
    at: str | None,
    agent_id: str | None,
    as_json: bool,
) -> None:
    """Preview what a conversation's next episode would be given. Changes nothing."""
    sidecar.dry_run = True
    report = new_report()
    for candidate in sidecar.chosen(agent_id):
        run.catch_up(sidecar, candidate, report, horizon.current(sidecar.ledger))
    agent, key = conversation.chosen(sidecar, key, agent_id)
    built = job.preview(sidecar, agent, key, reason, parse_time(at, agent.zone, "--at") if at else clock.now(), mode)
    fields = {"agent": agent.id, "session_key": key, "mode": built.mode, "reason": reason, "text": built.text}
    fields_with_size = {**fields, "chars": len(built.text), "tokens": tokens.estimate(built.text)}
    if not built.text and not as_json:
        kind = sidecar.audience(agent, key).kind
        why = "there is nothing to hand over" if is_served(sidecar, agent, key) else f"it counts as {kind}"
        why = f"{sidecar.gateway.name} has no hook" if agent.keeps_own_memory else why
        click.echo(f"{key} would get no handoff: {'the mode is none' if built.mode == 'none' else why}.", err=True)
    conclude(report, as_json, fields_with_size, [built.text] if built.text else [])
