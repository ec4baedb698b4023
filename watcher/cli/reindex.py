"""`reindex`."""

from pathlib import Path
from typing import Any

import click

from watcher.cli.common import A_PATH, conclude, count, dry_run_option, json_option, new_report, with_sidecar
from watcher.errors import ConfigError
from watcher.jobs import reindex as job
from watcher.sidecar import Sidecar

_GATEWAY = {
    "updated": "was updated",
    "unchanged": "needs nothing: no memory file has changed",
    "due": "would be updated",
    "off": "was left alone (reindex.gateway = false)",
    "no_embedding_key": "was not updated: the gateway has no embedding key (`holdover search` needs none)",
    "no_command": "was not updated: `openclaw` is not on PATH (set gateway_command in config.toml)",
    "failed": "could not be updated",
}


@click.command()
@click.option(
    "--export", "folder", type=A_PATH, metavar="DIR", help="Also write the owner's conversations there, as Markdown."
)
@dry_run_option
@json_option
@with_sidecar
def reindex(sidecar: Sidecar, folder: str | None, as_json: bool) -> None:
    """Update our search index, and the gateway's memory index if memory files have changed."""
    if folder == "":
        raise ConfigError("--export names no folder", "Give the folder to write to.")
    report = new_report()
    outcome = job.reindex(sidecar, report, Path(folder).expanduser() if folder else None)
    fields = {"dry_run": sidecar.dry_run, **reindex_fields(outcome)}
    conclude(report, as_json, fields, reindex_lines(outcome, sidecar.dry_run))


def reindex_fields(outcome: job.Outcome) -> dict[str, Any]:
    return {
        "indexed": outcome.indexed,
        "embedded": outcome.embedded,
        "exports": vars(outcome.exports),
        "gateway": outcome.gateway,
    }


def reindex_lines(outcome: job.Outcome, dry_run: bool) -> list[str]:
    exports = outcome.exports
    indexed = f"{'Would index' if dry_run else 'Indexed'} {count(outcome.indexed, 'episode')}."
    lines = [indexed if outcome.indexed else "Our index is up to date."]
    if outcome.embedded:
        lines.append(f"Embedded {count(outcome.embedded, 'exchange')}.")
    if exports.written:
        lines.append(f"{'Would export' if dry_run else 'Exported'} {count(len(exports.written), 'episode')}.")
    if exports.removed:
        verb = "Would remove" if dry_run else "Removed"
        lines.append(f"{verb} {count(len(exports.removed), 'export')} of talk that is no longer to be kept.")
    lines += [f"Left {path}: {why}." for path, why in exports.left.items()]
    return lines + [f"The gateway's index for {agent} {_GATEWAY[state]}." for agent, state in outcome.gateway.items()]
