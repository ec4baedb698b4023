"""`mend`."""

import click

from watcher.cli.common import (
    conclude,
    confirm,
    count,
    dry_run_option,
    json_option,
    new_report,
    with_sidecar,
    yes_option,
)
from watcher.ingest import horizon
from watcher.jobs import mend as mending
from watcher.jobs import run
from watcher.sidecar import Sidecar


@click.command()
@yes_option
@dry_run_option
@json_option
@with_sidecar
def mend(sidecar: Sidecar, yes: bool, as_json: bool) -> None:
    """Redact secrets in our notes, and take out the notes that the owner never said. Other people's text stays."""
    report = new_report()
    for agent in sidecar.agents:
        run.catch_up(sidecar, agent, report, horizon.current(sidecar.ledger))
    found = [(agent, mending.find(sidecar, agent)) for agent in sidecar.agents]
    secrets = [f"{path}:{line}" for _, faults in found for path, lines in faults.secrets.items() for line in lines]
    wrong = [
        f"{path}: {s.item.text}" for _, faults in found for path, noted in faults.misattributed.items() for s in noted
    ]
    for line in (
        () if as_json else [*(f"A secret at {s}" for s in secrets), *(f"Not the owner's, in {w}" for w in wrong)]
    ):
        click.echo(line)
    what = count(len(secrets) + len(wrong), "note")
    if not sidecar.dry_run:
        if secrets or wrong:
            confirm(f"Mend {what}?", yes)
        for agent, faults in found:
            mending.mend(sidecar, agent, faults, report)
    fields = {"dry_run": sidecar.dry_run, "secrets": secrets, "misattributed": wrong}
    conclude(report, as_json, fields, [f"{'Would mend' if sidecar.dry_run else 'Mended'} {what}."])
