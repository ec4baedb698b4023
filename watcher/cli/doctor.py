"""`doctor`."""

import sys

import click

from watcher.cli.common import json_option, print_json, with_sidecar
from watcher.health.doctor import examine
from watcher.sidecar import Sidecar


@click.command()
@json_option
@with_sidecar
def doctor(sidecar: Sidecar, as_json: bool) -> None:
    """Check the gateway, permissions, the hook, the daemon and the model. Changes nothing; exits 1 on a problem."""
    sidecar.dry_run = True
    findings = examine(sidecar)
    if as_json:
        print_json({"checks": [finding._asdict() for finding in findings]})
    for finding in () if as_json else findings:
        click.echo(f"{finding.level:<9}{finding.check:<13}{finding.text}")
        if finding.fix:
            click.echo(f"{'':22}{finding.fix}")
    sys.exit(1 if any(finding.level == "problem" for finding in findings) else 0)
