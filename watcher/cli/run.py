"""`run` and `watch`."""

from typing import Any

import click

from watcher.cli.common import conclude, count, dry_run_option, json_option, new_report, parse_time, with_sidecar
from watcher.errors import ConfigError
from watcher.report import Report
from watcher.sidecar import Sidecar


@click.command()
@click.option("--all", "everything", is_flag=True, help="Include all older conversations.")
@click.option("--since", metavar="DATE", help="Include conversations from this date on.")
@click.option("--from-watch", is_flag=True, hidden=True)
@dry_run_option
@json_option
@with_sidecar
def run(sidecar: Sidecar, everything: bool, since: str | None, from_watch: bool, as_json: bool) -> None:
    """Read new turns and save the episodes that are due.

    The first run covers the last 7 days. Later runs leave no gap.
    """
    from watcher.health import left_out
    from watcher.jobs import run as job

    if everything and since:
        raise ConfigError("--all and --since contradict each other", "Give one of them.")
    reach = parse_time(since, sidecar.zone, "--since") if since else 0 if everything else None
    report, sidecar.is_watching = new_report(), from_watch
    job.run(sidecar, report, reach)
    for missing in left_out.of_all_agents(sidecar):
        # Once the owner is known, other people's talk is no fault, and an idle pass need not repeat it.
        if missing.is_in_doubt or (not from_watch and (report.saved or report.skipped)):
            report.notices.append(f"Note: {missing.problem}.\n{missing.fix(sidecar.home.config)}")
    conclude(report, as_json, pass_fields(report, sidecar.dry_run), pass_lines(report, sidecar.dry_run))


@click.command()
@click.option("--poll", is_flag=True, help="Look for changes on a timer, as a network file system needs.")
@with_sidecar
def watch(sidecar: Sidecar, poll: bool) -> None:
    """Run a pass whenever the gateway's store changes, and serve handoffs to the hook. Stop it with SIGTERM."""
    from watcher.daemon import serve

    serve(sidecar, poll)


def pass_fields(report: Report, dry_run: bool) -> dict[str, Any]:
    return {
        "dry_run": dry_run,
        "turns": report.turns,
        "lost_lines": report.lost_lines,
        "saved": report.saved,
        "pending": report.pending,
        "skipped": report.skipped,
        "older": report.older,
        "notes": report.notes,
        "next_due_at_ms": report.next_due_at,
        **report.extras,
    }


def pass_lines(report: Report, dry_run: bool) -> list[str]:
    lines = []
    if report.saved:
        lines.append(f"{'Would save' if dry_run else 'Saved'} {count(report.saved, 'episode')}.")
    notes = sorted(report.notes.items())
    lines += [f"  {count(bullets, 'note')} for {path}" for path, bullets in notes[-10:]]
    if notes[:-10]:
        lines.append(f"  and notes for {count(len(notes) - 10, 'earlier day')}")
    lines += [f"Skipped {count(number, 'episode')}: {why}." for why, number in report.skipped.items()]
    if report.lost_lines:
        lines.append(f"Could not read {count(report.lost_lines, 'damaged line')}; the rest was kept.")
    if report.pending:
        lines.append(f"Waiting for {count(report.pending, 'open episode')} to go quiet.")
    if report.older:
        lines.append(f"Older work waits: {count(report.older, 'transcript')}. `holdover run --all` takes it.")
    return lines or ([] if report.errors or report.notices else ["Nothing new to save."])
