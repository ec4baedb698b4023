"""The jobs that take part in every pass, and in every forget."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from types import ModuleType

# Each has `after_flush(sidecar, agent, report)`.
AFTER_FLUSH = ("inject", "aish", "merge", "upgrade", "layers")
# Each keeps text outside the ledger's turns, items and blocks, and has `erase(sidecar, forgets, report)`.
ERASE = ("merge", "inject", "aish", "curation", "layers", "search", "export", "store")


def modules(names: Sequence[str]) -> Iterator[ModuleType]:
    return (import_module(f"watcher.jobs.{name}") for name in names)
