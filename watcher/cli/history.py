"""`log` and `undo`."""

from typing import Any

import click

from watcher import clock
from watcher.cli.common import conclude, dry_run_option, json_option, new_report, with_sidecar
from watcher.jobs import undo as job
from watcher.ledger import blocks, changes
from watcher.ledger.changes import Change
from watcher.sidecar import Sidecar


@click.command()
@click.option("--limit", "-n", type=click.IntRange(1, 10**9), default=20, show_default=True, help="How many to list.")
@json_option
@with_sidecar
def log(sidecar: Sidecar, limit: int, as_json: bool) -> None:
    """List our changes to your files, newest first."""
    sidecar.only_read()
    listed = changes.find(sidecar.ledger, limit=limit)
    lines = [
        f"{change.id:>5}  {clock.minute(change.at, sidecar.zone)}  {change.agent}  {change.kind}: {change.summary}"
        + (" (undone)" if change.undone else "")
        for change in listed
    ]
    fields = {"changes": [_fields(sidecar, change) for change in listed]}
    conclude(new_report(), as_json, fields, lines or ["No changes yet."])


@click.command()
@click.argument("change_id", metavar="[ID]", type=click.IntRange(0, 10**15), required=False)
@dry_run_option
@json_option
@with_sidecar
def undo(sidecar: Sidecar, change_id: int | None, as_json: bool) -> None:
    """Reverse the change with this ID, or the latest. What others wrote since is kept.

    Undone notes are not written again. The handoff still has their facts: `forget` removes those.
    """
    change, report = job.find(sidecar, change_id), new_report()
    if change.undone:
        verb = "Already undone:"
    elif not job.undo(sidecar, change, report) and not report.errors:
        verb = "Found none of the notes in the workspace, so no file changes for"
    elif sidecar.dry_run:
        verb = "Would undo"
    elif report.errors:
        verb = "Could not finish undoing"
    else:
        verb = "A later pass will finish undoing" if job.is_waiting(sidecar, change) else "Undid"
    fields = {"dry_run": sidecar.dry_run, "change": _fields(sidecar, job.find(sidecar, change.id))}
    conclude(report, as_json, fields, [f"{verb} change {change.id}, {change.kind}: {change.summary}"])


def _fields(sidecar: Sidecar, change: Change) -> dict[str, Any]:
    names = {block.placed or block.name for block in blocks.find(sidecar.ledger, change=change.id)}
    return {
        "id": change.id,
        "at": clock.iso(change.at, sidecar.zone),
        "agent": change.agent,
        "kind": change.kind,
        "summary": change.summary,
        "files": sorted(names),
        "undone": change.undone,
    }
