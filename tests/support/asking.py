"""Ask for earlier talk as a gateway's plugin does."""

from tests.support.state import MAIN
from watcher.gateways import open_gateway
from watcher.gateways.base import Ask
from watcher.recall.answering import answer
from watcher.sidecar import Sidecar


def ask(state, text, op="recall", key=MAIN, catch_up=True, **who):
    if catch_up:
        state.cli("run", "--all")
    sidecar = Sidecar(open_gateway(state.path))
    try:
        return answer(sidecar, Ask(op, "main", key, text, **who))
    finally:
        sidecar.close()
