"""`merge`."""

import click

from watcher.cli.common import agent_option, conclude, dry_run_option, json_option, new_report, with_sidecar
from watcher.jobs import merge as request
from watcher.sidecar import Sidecar


@click.command()
@click.option("--all", "everything", is_flag=True, help="Also slug files that the session-memory hook did not write.")
@click.option("--keep", is_flag=True, help="Leave the originals in place.")
@agent_option
@dry_run_option
@json_option
@with_sidecar
def merge(sidecar: Sidecar, everything: bool, keep: bool, agent_id: str | None, as_json: bool) -> None:
    """Fold YYYY-MM-DD-<slug>.md files into the daily file of their local day.

    The originals go to our backups, and `holdover undo` puts them back.
    """
    report = new_report()
    outcome = request.merge_all(sidecar, report, agent_id, everything, keep)
    verb = "Would merge" if sidecar.dry_run else "Merged"
    lines = [f"{verb} {m['file']} into {m['into']}{', and kept it' if m['kept'] else ''}." for m in outcome.merged]
    lines += [f"Left {left['file']}: {left['why']}." for left in outcome.left]
    fields = {"dry_run": sidecar.dry_run, **outcome._asdict(), "notes": report.notes}
    conclude(report, as_json, fields, lines or ([] if report.errors else ["No slug file to merge."]))
