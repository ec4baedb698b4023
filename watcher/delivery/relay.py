"""Ask on behalf of a gateway that runs our command itself, with no code of ours to keep time or leave receipts."""

import time
from collections.abc import Callable
from contextlib import closing, suppress
from threading import Thread
from typing import Any, TypeVar

from watcher import clock
from watcher.delivery import receipts, wire
from watcher.gateways.gateway import Gateway
from watcher.home import Home
from watcher.sidecar import Sidecar

Result = TypeVar("Result")

RECALL_SECONDS = 2.0
TOOL_SECONDS = 12.0


def within(seconds: float, work: Callable[[], Result], complain: Callable[[Exception], object]) -> Result | None:
    """None if the work fails, or is still going on when the time is up."""
    results: list[Result] = []

    def attempt() -> None:
        try:
            results.append(work())
        except Exception as error:
            complain(error)

    thread = Thread(target=attempt, daemon=True)
    thread.start()
    thread.join(seconds)
    return results[0] if results else None


def relay(gateway: Gateway, request: dict[str, Any], complain: Callable[[Exception], object]) -> str:
    home, started = Home(gateway.state_dir), time.monotonic()
    seconds = RECALL_SECONDS if request.get("op") == "recall" else TOOL_SECONDS
    request = {**request, "version": wire.VERSION}

    def ask() -> tuple[dict[str, Any], str]:
        if reply := wire.call(home.socket, request, seconds / 2):
            return reply, "socket"
        from watcher.delivery.serving import serve

        with closing(Sidecar(gateway)) as sidecar:
            return serve(sidecar, request), "command"

    reply, via = within(seconds, ask, complain) or (wire.reply(""), "none")
    outcome = {"chars": len(reply["text"]), "via": via, "ms": round(1000 * (time.monotonic() - started))}
    with suppress(OSError):
        receipts.leave(home, {"at": clock.now(), "op": request.get("op"), **reply["receipt"], **outcome})
    return str(reply["text"])
