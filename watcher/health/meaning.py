"""Whether recall goes by meaning where that is wanted, and if not, why."""

from collections.abc import Iterator

from watcher.errors import HoldoverError
from watcher.memory.meaning import upkeep
from watcher.sidecar import Sidecar


def findings(sidecar: Sidecar) -> Iterator[tuple[str, str, str]]:
    for name in upkeep.models(sidecar):
        try:
            done, total = upkeep.progress(sidecar, name)
        except HoldoverError as error:
            yield "warning", f"{error.problem}, so keywords serve alone", error.next_step
            continue
        state = f"{name} has embedded {done:,} of {total:,} exchanges"
        if not sidecar.home.daemon_is_running():
            fix = "Keep `holdover watch` running, which keeps the model loaded."
            yield "warning", f"{state}, but with no daemon a message gets its recall by keywords alone", fix
        else:
            yield "ok", state, ""
