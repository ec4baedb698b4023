"""`cleanup` and `restore`."""

from collections import Counter
from typing import Any

import click

from processors.turns import DAY
from watcher import clock
from watcher.archive import cleanup as job
from watcher.archive import restore as restoring
from watcher.archive.cleanup.sweep import Outcome
from watcher.cli.common import (
    agent_option,
    conclude,
    count,
    dry_run_option,
    json_option,
    new_report,
    parse_duration,
    with_sidecar,
)
from watcher.errors import ConfigError
from watcher.jobs import run
from watcher.sidecar import Sidecar

_NAMED_FILES = 3


@click.command()
@click.option("--older-than", metavar="AGE", help="Such as 30d or 4w. Default: cleanup.older_than_days, or 30d.")
@click.option("--purge-older-than", metavar="AGE", help="Then delete stored transcripts of this age, for good.")
@agent_option
@dry_run_option
@json_option
@with_sidecar
def cleanup(
    sidecar: Sidecar, older_than: str | None, purge_older_than: str | None, agent_id: str | None, as_json: bool
) -> None:
    """Save old orphans and archives to the notes, then compress them into our store.

    Nothing live, locked, referenced, damaged or unsaved is moved. `holdover restore` brings files back.
    """
    job.require_tidier(sidecar)
    age = None if older_than is None else parse_duration(older_than, "--older-than")
    purge_age = None if purge_older_than is None else parse_duration(purge_older_than, "--purge-older-than")
    report, outcome, now = new_report(), Outcome(), clock.now()
    for agent in sidecar.chosen(agent_id):
        usual_age = sidecar.settings(agent).cleanup.older_than_days * DAY
        if run.save_all(sidecar, agent, report):
            job.clean(sidecar, agent, now - (usual_age if age is None else age), outcome, report)
        if purge_age is not None:
            job.purge(sidecar, agent, now - purge_age, outcome, report)
    fields = {"dry_run": sidecar.dry_run, **cleanup_fields(outcome)}
    conclude(report, as_json, fields, cleanup_lines(outcome, sidecar.dry_run))


@click.command()
@click.argument("session", required=False, default="")
@click.option("--all", "everything", is_flag=True, help="Every file in our store.")
@dry_run_option
@json_option
@with_sidecar
def restore(sidecar: Sidecar, session: str, everything: bool, as_json: bool) -> None:
    """Put a SESSION's files back from our store, with the same bytes. No file is overwritten.

    Name a session id, an episode id or a file.
    """
    job.require_tidier(sidecar)
    if bool(session) == everything:
        raise ConfigError("restore needs to know what to bring back", "Give either SESSION or --all.")
    report = new_report()
    paths = restoring.restore(sidecar, session, report)
    lines = [f"{'Would restore' if sidecar.dry_run else 'Restored'} {path}" for path in paths]
    nothing = [] if report.errors else ["Nothing to restore."]
    conclude(report, as_json, {"dry_run": sidecar.dry_run, "restored": paths}, lines or nothing)


def cleanup_fields(outcome: Outcome) -> dict[str, Any]:
    return {"moved": outcome.moved, "left": outcome.left, "purged": outcome.purged, "bytes_won": outcome.bytes_won}


def cleanup_lines(outcome: Outcome, dry_run: bool) -> list[str]:
    lines = []
    if outcome.moved:
        lines.append(f"{'Would move' if dry_run else 'Moved'} {count(len(outcome.moved), 'file')} to our store.")
    if outcome.purged:
        lines.append(f"{'Would delete' if dry_run else 'Deleted'} {count(len(outcome.purged), 'stored file')}.")
    lines.append(f"Space won: {_size(outcome.bytes_won)}." if lines else "Nothing was moved.")
    for why, number in Counter(outcome.left.values()).most_common():
        lines.append(f"Left {count(number, 'file')}: {why}.")
        if number <= _NAMED_FILES:
            lines += [f"  {path}" for path, reason in outcome.left.items() if reason == why]
    return lines


def _size(size: int) -> str:
    for unit, factor in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if abs(size) >= factor:
            return f"{size / factor:.1f} {unit}"
    return count(size, "byte")
