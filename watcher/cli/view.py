"""`view`."""

from pathlib import Path

import click

from watcher.archive import pages
from watcher.cli.common import A_PATH, agent_option, conclude, json_option, new_report, with_sidecar
from watcher.errors import ConfigError
from watcher.page import writing
from watcher.sidecar import Sidecar


@click.command()
@click.option(
    "--output", "-o", type=A_PATH, metavar="FILE", help="Default: memory.html in our folder. With -, print the page."
)
@agent_option
@json_option
@with_sidecar
def view(sidecar: Sidecar, output: str | None, agent_id: str | None, as_json: bool) -> None:
    """Write one HTML page of what is remembered. It needs no server, and only you can read the file."""
    if output == "-" and as_json:
        raise ConfigError("--output - and --json would both print", "Name a file, or leave --json out.")
    agents, report = sidecar.chosen(agent_id), new_report()
    if output == "-":
        click.echo(writing.write(sidecar, agents, None, report))
        report.notices.clear()  # they would become part of the page
        conclude(report, False, {}, [])
        return
    path = Path(output).expanduser().resolve() if output else pages.default(sidecar)
    writing.write(sidecar, agents, path, report)
    lines = [f"Wrote {path}", "Open it in a browser. It holds your talk, so share it with care."]
    conclude(report, as_json, {"file": str(path)}, lines)
