"""The command that a gateway's hook runs: one request on standard input, one reply on standard output."""

import json
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from watcher import clock, files, frozen
from watcher.delivery import wire
from watcher.errors import ConfigError, HoldoverError, explain
from watcher.gateways import kinds, open_gateway
from watcher.gateways.base import Arrival
from watcher.home import Home
from watcher.sidecar import Sidecar


class _Answer(NamedTuple):
    arrival: Arrival | None
    text: str
    reply: dict[str, Any]


def reply_to_hook(state_dir: str | None) -> int:
    """Returns the exit code."""
    folder, request = Path(state_dir).expanduser() if state_dir else None, _read_request()
    try:
        seconds = next((kind.direct_call_seconds for kind in kinds() if kind.sent(request, folder)), 0)
        reply = _reply_or_nothing(folder, request, seconds) if seconds else _answer(folder, request).reply
    except Exception as error:
        return _complain(error)
    print(json.dumps(reply), flush=True)  # ASCII, because Hermes decodes our output by its locale
    return 0


def _complain(error: Exception) -> int:
    """The gateway logs this, and only our own errors are sure to hold no conversation text."""
    if isinstance(error, OSError):
        error = explain(error, "use", error.filename or "the state folder")
    if not isinstance(error, HoldoverError):
        error = HoldoverError(f"cannot answer the hook: {type(error).__name__}", "Run `holdover doctor`.")
    print(f"error: {error}", file=sys.stderr)
    return error.exit_code


def _read_request() -> object:
    data = sys.stdin.buffer.read()
    with suppress(orjson.JSONDecodeError):
        return orjson.loads(data)
    with suppress(ValueError, RecursionError):
        return json.loads(data.decode("utf-8", "replace"))
    return None


def _answer(folder: Path | None, request: object) -> _Answer:
    with closing(Sidecar(open_gateway(folder))) as sidecar:
        if not isinstance(request, dict):
            raise ConfigError("the hook's request is not a JSON object", "To see a handoff, use `holdover handoff`.")
        if wire.is_ask(request):
            from watcher.delivery.serving import serve

            return _Answer(None, "", serve(sidecar, request))
        arrival = sidecar.gateway.locate(request)
        text = frozen.load(sidecar.home, arrival) if arrival else ""
        if arrival and text is None:
            from watcher.handoff.arrival import answer

            text = answer(sidecar, arrival)
        return _Answer(arrival, text or "", sidecar.gateway.hook.reply(text or ""))


def _reply_or_nothing(folder: Path | None, request: object, seconds: float) -> dict[str, Any]:
    """The gateway runs this command itself, with no handler of ours to catch errors, keep time or leave receipts."""
    from watcher.delivery.relay import relay, within

    if isinstance(request, dict) and wire.is_ask(request):
        return wire.reply(relay(open_gateway(folder), request, _complain))
    answer = within(seconds, lambda: _answer(folder, request), _complain)
    arrival, text, reply = answer or (None, "", {})
    with suppress(OSError):
        if folder:
            _leave_receipts(Home(folder), arrival, text, "command" if answer else "none")
    if answer and isinstance(request, dict):
        try:
            return _with_recall(folder, request, reply)
        except Exception as error:  # the handoff is still worth giving
            _complain(error)
    return reply


def _with_recall(folder: Path | None, request: dict[str, Any], reply: dict[str, Any]) -> dict[str, Any]:
    from watcher.delivery.relay import relay

    gateway = open_gateway(folder)
    carrier = gateway.carrier()
    if carrier and (wanted := carrier.recall_for(request, reply)):
        return carrier.with_recalled(reply, relay(gateway, wanted, _complain))
    return reply


def _leave_receipts(home: Home, arrival: Arrival | None, text: str, via: str) -> None:
    agent_id, key, room = (arrival.agent_id, arrival.key, arrival.room) if arrival else (None, None, None)
    receipt = {"at": clock.now(), "agentId": agent_id, "sessionKey": key, "room": room, "chars": len(text), "via": via}
    files.publish(home.last_call, orjson.dumps(receipt))
    if arrival and text:
        files.publish(home.deliveries / frozen.file_name(arrival.agent_id, arrival.key), orjson.dumps(receipt))
