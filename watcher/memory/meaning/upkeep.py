"""Embed what the index has gained, newest first. The model runs with no lock held and no transaction open."""

import time
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from math import inf
from typing import TYPE_CHECKING

from processors.digest.privacy import withheld_turns
from processors.search import addresses, passages
from watcher import clock
from watcher.errors import HoldoverError
from watcher.ledger import Ledger, episodes, exchanges
from watcher.memory.index import database as index_file
from watcher.memory.index import embeddings
from watcher.memory.index.embeddings import Embedded
from watcher.memory.index.upkeep import Row, checksum
from watcher.memory.meaning import loading, model_files
from watcher.report import Report
from watcher.sidecar import Sidecar

if TYPE_CHECKING:
    from watcher.memory.meaning.encoder import Encoder

DAEMON_SECONDS, RUN_SECONDS = 3.0, 20.0  # the daemon's next pass waits for this one
BATCH = 32  # exchanges
MOST_PASSAGES = 40  # of one exchange; the middle of a long paste is left to the keywords
_LOOK_AHEAD = 8  # turns, for a "don't remember that"


def models(sidecar: Sidecar) -> dict[str, list[str]]:
    """Each model that is wanted, with the agents that want it."""
    wanted: dict[str, list[str]] = {}
    for agent in sidecar.agents:
        if (settings := sidecar.settings(agent).recall).semantic:
            wanted.setdefault(settings.model, []).append(agent.id)
    return wanted


def after_pass(sidecar: Sidecar, report: Report) -> None:
    """A slice of the work. A missing model is no failure of the pass: keywords serve, and `doctor` says why."""
    deadline = time.monotonic() + (DAEMON_SECONDS if sidecar.is_watching else RUN_SECONDS)
    for name, agent_ids in models(sidecar).items():
        with suppress(HoldoverError):
            _embed(sidecar, name, agent_ids, report, deadline)


def complete(sidecar: Sidecar, report: Report) -> int:
    """Fetch the models and embed all that waits. Returns how many exchanges that was."""
    embedded = 0
    for name, agent_ids in models(sidecar).items() if not sidecar.dry_run else ():
        with report.attempt("embed with", name):
            model_files.fetch(sidecar.home, name)
            embedded += _embed(sidecar, name, agent_ids, report, inf)
    return embedded


def progress(sidecar: Sidecar, name: str) -> tuple[int, int]:
    """How many exchanges are embedded, and of how many. It loads the model, so it raises what is wrong with that."""
    encoder = loading.encoder(sidecar.home, name)
    if not sidecar.home.ledger.exists() or not (database := index_file.open_to_read(sidecar)):
        return 0, 0
    with closing(database):
        return embeddings.progress(database, encoder.identity, _episode_ids(sidecar, models(sidecar)[name]))


def _embed(sidecar: Sidecar, name: str, agent_ids: Sequence[str], report: Report, deadline: float) -> int:
    model = model_files.identity(model_files.find(sidecar.home, name))
    if sidecar.dry_run or not (database := index_file.open_to_read(sidecar)):
        return 0
    with closing(database):
        waiting = embeddings.waiting(database, model, _episode_ids(sidecar, agent_ids))
    stored = 0
    for start in range(0, len(waiting), BATCH):
        if start and time.monotonic() > deadline:
            report.due(clock.now())
            break
        encoder = loading.encoder(sidecar.home, name)
        batch = [one for entry in waiting[start : start + BATCH] if (one := _embedded(sidecar.ledger, encoder, *entry))]
        stored += index_file.use(sidecar, partial(embeddings.store, model=encoder.identity, batch=batch))
        report.progress("Embedding", min(start + BATCH, len(waiting)), len(waiting))
    return stored


def _episode_ids(sidecar: Sidecar, agent_ids: Sequence[str]) -> list[str]:
    return [episode.id for agent_id in agent_ids for episode in episodes.of_agent(sidecar.ledger, agent_id)]


def _embedded(ledger: Ledger, encoder: "Encoder", episode_id: str, row: Row) -> Embedded | None:
    """None if the ledger no longer has what was indexed."""
    from watcher.memory.meaning import vectors

    said = exchanges.following(ledger, episode_id, (row.at, row.first_turn), row.turns + _LOOK_AHEAD)
    withheld = withheld_turns(said)
    kept = [turn for turn in said[: row.turns] if turn.id not in withheld]
    if checksum(kept) != row.checksum:
        return None
    spoken = [entry for entry in enumerate(passages.passages(kept)) if entry[1].turn.role != "tool"]
    del spoken[MOST_PASSAGES // 2 : -MOST_PASSAGES // 2]
    found = {addresses.address(row.number, place, passage): encoder.encode(passage.text) for place, passage in spoken}
    sketches = b"".join(vectors.sketch(*entry) for entry in found.items())
    return Embedded(row, sketches, {address: vectors.packed(vector) for address, vector in found.items()})
