"""The daemon's warm worker: it answers each line of standard input with a line of output, until the input ends."""

import gc
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

import orjson

from watcher.delivery import wire
from watcher.delivery.serving import serve
from watcher.errors import HoldoverError
from watcher.gateways import open_gateway
from watcher.gateways.gateway import Gateway
from watcher.sidecar import Sidecar

MODEL_PATIENCE = 0.2  # seconds; the plugin gives up after 0.7


def work(state_dir: Path) -> None:
    gc.set_threshold(50_000)  # so that few requests wait for a collection
    gateway = open_gateway(state_dir)
    for line in sys.stdin.buffer:
        sys.stdout.buffer.write(wire.line(_reply(gateway, line)))
        sys.stdout.buffer.flush()


def _reply(gateway: Gateway, line: bytes) -> dict[str, Any]:
    # Only the code stays warm: a new config, a forget or a rebuilt ledger counts from the next request.
    try:
        with closing(Sidecar(gateway)) as sidecar:
            return serve(sidecar, orjson.loads(line), MODEL_PATIENCE)
    except HoldoverError as error:
        return wire.refusal(error.problem)
    except (OSError, sqlite3.Error) as error:
        return wire.refusal(type(error).__name__)


if __name__ == "__main__":
    work(Path(sys.argv[1]))
