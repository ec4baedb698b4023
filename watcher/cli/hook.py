"""`hook`: one request on standard input, one reply on standard output."""

import json
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import click
import orjson

from watcher import clock, files, frozen
from watcher.cli.common import with_sidecar
from watcher.errors import ConfigError, HoldoverError
from watcher.gateways import open_gateway
from watcher.gateways.base import Arrival
from watcher.gateways.hermes.homes import is_home
from watcher.home import Home
from watcher.sidecar import Sidecar

# Hermes waits for us with its turn held, and gives up after ten seconds.
HERMES_SECONDS = 5


@click.command()
@click.option("--state-dir", metavar="DIR", help="The gateway's state folder. Default: where the gateway looks.")
def hook(state_dir: str | None) -> None:
    """Answer one request from the gateway's hook. To see a handoff yourself, use `holdover handoff`."""
    named = state_dir or click.get_current_context().find_root().params.get("state_dir")
    folder, request = Path(named).expanduser() if named else None, _read_request()
    if _is_from_hermes(folder, request):
        # ASCII, because Hermes decodes our output by its locale.
        click.echo(json.dumps(_reply_or_nothing(folder, request)))
    else:
        _reply(state_dir=state_dir, request=request)


@with_sidecar
def _reply(sidecar: Sidecar, request: object) -> None:
    click.echo(orjson.dumps(sidecar.gateway.hook.reply(_handoff(sidecar, request)[1])))


def _read_request() -> object:
    data = sys.stdin.buffer.read()
    with suppress(orjson.JSONDecodeError):
        return orjson.loads(data)
    with suppress(ValueError, RecursionError):
        return json.loads(data.decode("utf-8", "replace"))
    return None


def _is_from_hermes(folder: Path | None, request: object) -> bool:
    if isinstance(request, dict):
        return "hook_event_name" in request
    with suppress(OSError):
        return folder is not None and is_home(folder)
    return False


def _handoff(sidecar: Sidecar, request: object) -> tuple[Arrival | None, str]:
    if not isinstance(request, dict):
        raise ConfigError("the hook's request is not a JSON object", "To see a handoff, use `holdover handoff`.")
    arrival = sidecar.gateway.locate(request)
    text = frozen.load(sidecar.home, arrival) if arrival else ""
    if arrival and text is None:
        from watcher.jobs.arrival import answer

        text = answer(sidecar, arrival)
    return arrival, text or ""


def _reply_or_nothing(folder: Path | None, request: object) -> dict[str, Any]:
    """Hermes runs this command itself, with no handler of ours to catch errors, keep time or leave receipts."""
    answers: list[tuple[Arrival | None, str, dict[str, Any]]] = []

    def work() -> None:
        try:
            with closing(Sidecar(open_gateway(folder))) as sidecar:
                arrival, text = _handoff(sidecar, request)
                answers.append((arrival, text, sidecar.gateway.hook.reply(text)))
        except Exception as error:
            # Hermes logs this, and only our own errors are sure to hold no conversation text.
            click.echo(f"error: {error if isinstance(error, HoldoverError) else type(error).__name__}", err=True)

    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    worker.join(HERMES_SECONDS)
    finished = answers[:]
    arrival, text, reply = finished[0] if finished else (None, "", {})
    with suppress(OSError):
        if folder:
            _leave_receipts(Home(folder), arrival, text, "command" if finished else "none")
    return reply


def _leave_receipts(home: Home, arrival: Arrival | None, text: str, via: str) -> None:
    agent_id, key, room = (arrival.agent_id, arrival.key, arrival.room) if arrival else (None, None, None)
    receipt = {"at": clock.now(), "agentId": agent_id, "sessionKey": key, "room": room, "chars": len(text), "via": via}
    files.publish(home.last_call, orjson.dumps(receipt))
    if arrival and text:
        files.publish(home.deliveries / frozen.file_name(arrival.agent_id, arrival.key), orjson.dumps(receipt))
