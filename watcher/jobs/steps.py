"""The jobs that take part in every pass, and in every forget."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from types import ModuleType

# Each has `after_flush(sidecar, agent, report)`.
AFTER_FLUSH = (
    "memory.index.upkeep",
    "handoff.inject",
    "notes.own_memory",
    "merge",
    "curation.upgrade",
    "notes.derived",
)
# Each keeps text outside the ledger's turns, items and blocks, and has `erase(sidecar, forgets, report)`.
ERASE = (
    "merge",
    "handoff.inject",
    "notes.own_memory",
    "curation.erasing",
    "notes.derived",
    "memory.index.upkeep",
    "archive.export",
    "archive.vault",
)


def modules(names: Sequence[str]) -> Iterator[ModuleType]:
    return (import_module(f"watcher.{name}") for name in names)
