"""`maintain`."""

import click

from watcher.cli.cleanup import cleanup_fields, cleanup_lines
from watcher.cli.common import conclude, count, dry_run_option, json_option, new_report, with_sidecar
from watcher.cli.reindex import reindex_fields, reindex_lines
from watcher.cli.run import pass_fields, pass_lines
from watcher.jobs import maintain as job
from watcher.report import Report
from watcher.sidecar import Sidecar


@click.command()
@click.option("--verbose", "-v", is_flag=True, help="Say what was done, even if all is well.")
@dry_run_option
@json_option
@with_sidecar
def maintain(sidecar: Sidecar, verbose: bool, as_json: bool) -> None:
    """Run a pass, tidy, merge, reindex, and clean up if cleanup.enabled is set. It prints nothing when all is well."""
    report, dry_run = new_report(), sidecar.dry_run
    set_aside = set(sidecar.home.path.glob("damaged-*"))
    outcome = job.maintain(sidecar, report)
    is_well = not report.errors and set(sidecar.home.path.glob("damaged-*")) <= set_aside
    if is_well and not (verbose or dry_run or as_json):
        return
    fields = {
        "dry_run": dry_run,
        "run": pass_fields(report, dry_run),
        "tidy": None if outcome.tidied is None else {"retired": outcome.tidied},
        "merge": outcome.merge._asdict() if outcome.merge else None,
        "reindex": reindex_fields(outcome.reindex) if outcome.reindex else None,
        "cleanup": cleanup_fields(outcome.cleanup) if outcome.cleanup else None,
    }
    conclude(report, as_json, fields, _lines(outcome, report, dry_run) if verbose or dry_run else [])


def _lines(outcome: job.Outcome, report: Report, dry_run: bool) -> list[str]:
    lines = pass_lines(report, dry_run)
    if outcome.tidied:
        lines.append(f"The model retired {count(outcome.tidied, 'item')}. `holdover undo` reverses that.")
    if outcome.merge:
        merged, left = count(len(outcome.merge.merged), "slug file"), len(outcome.merge.left)
        lines.append(f"{'Would merge' if dry_run else 'Merged'} {merged}, and left {left:,}.")
    if outcome.reindex:
        lines += reindex_lines(outcome.reindex, dry_run)
    if outcome.cleanup:
        lines += cleanup_lines(outcome.cleanup, dry_run)
    return lines
