"""`inject`."""

from pathlib import Path

import click

from watcher.cli.common import (
    A_PATH_OBJECT,
    agent_option,
    conclude,
    count,
    dry_run_option,
    json_option,
    new_report,
    with_sidecar,
)
from watcher.jobs.by_hand import inject as request
from watcher.sidecar import Sidecar


@click.command()
@click.option("--session-key", "key", required=True, metavar="KEY", help="The conversation to hand over to.")
@click.option(
    "--from",
    "archive",
    type=A_PATH_OBJECT,
    metavar="ARCHIVE",
    help="Hand over this transcript of it, and no other.",
)
@agent_option
@dry_run_option
@json_option
@with_sidecar
def inject(sidecar: Sidecar, key: str, archive: Path | None, agent_id: str | None, as_json: bool) -> None:
    """Append the previous session's summary and handoff to a live JSONL transcript, between turns.

    The hook that `holdover install` sets up does this job better, and on every release.
    """
    report = new_report()
    outcome = request.carry_out(sidecar, key, agent_id, archive, report)
    line = f"Session {outcome.session_id} has this handoff already."
    if outcome.injected:
        verb = "Would inject" if sidecar.dry_run else "Injected"
        line = f"{verb} {count(outcome.characters, 'character')} into session {outcome.session_id}."
    conclude(report, as_json, {"dry_run": sidecar.dry_run, **outcome._asdict()}, [line])
