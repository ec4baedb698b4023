"""`hook`: one request on standard input, one reply on standard output."""

import sys

import click
import orjson

from watcher import frozen
from watcher.cli.common import with_sidecar
from watcher.errors import ConfigError
from watcher.sidecar import Sidecar


@click.command()
@with_sidecar
def hook(sidecar: Sidecar) -> None:
    """Answer one request from the gateway's hook. To see a handoff yourself, use `holdover handoff`."""
    try:
        request = orjson.loads(sys.stdin.buffer.read())
    except orjson.JSONDecodeError:
        request = None
    if not isinstance(request, dict):
        raise ConfigError("the hook's request is not a JSON object", "To see a handoff, use `holdover handoff`.")
    arrival = sidecar.gateway.locate(request)
    text = frozen.load(sidecar.home, arrival) if arrival else ""
    if arrival and text is None:
        from watcher.jobs.arrival import answer

        text = answer(sidecar, arrival)
    click.echo(orjson.dumps(sidecar.gateway.hook.reply(text or "")))
