"""How like a message the earlier passages are, where `recall.semantic` is on and the model is at hand."""

from collections.abc import Iterable

from processors.search import fusion
from processors.search.ranking import Scores
from watcher.errors import HoldoverError
from watcher.gateways.base import Agent
from watcher.memory.index.lookup import Lookup
from watcher.memory.meaning import loading
from watcher.sidecar import Sidecar


def likeness(sidecar: Sidecar, agents: Iterable[Agent], lookup: Lookup, text: str, scores: Scores) -> dict[int, float]:
    """By address. Empty if the words have to serve alone."""
    found: dict[int, float] = {}
    names = {settings.model for agent in agents if (settings := sidecar.settings(agent).recall).semantic}
    for name in names if sidecar.model_patience != 0 else ():
        try:
            encoder = loading.encoder(sidecar.home, name, sidecar.model_patience)
        except (HoldoverError, OSError):  # a timeout too; `doctor` tells of the rest
            continue
        from watcher.memory.meaning import vectors

        found |= vectors.likeness(lookup, encoder, text, fusion.best_by_words(scores))
    return found
