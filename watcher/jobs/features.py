"""Whatever takes part in a pass, a forget or an undo. Every pass loads this, so rare or slow work is imported late."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from watcher.archive import pages, vault
from watcher.gateways.base import Agent
from watcher.handoff import inject
from watcher.ingest.erasures import Forget
from watcher.ledger import drafts
from watcher.ledger.changes import Change
from watcher.memory import links
from watcher.memory.index import upkeep
from watcher.merge import automatic
from watcher.notes import derived, own_memory
from watcher.report import Report
from watcher.sidecar import Sidecar
from watcher.steering import undoing


class Feature(NamedTuple):
    """Each of its functions must be safe to repeat."""

    name: str  # also the kind of the changes that it logs
    after_flush: Callable[[Sidecar, Agent, Report], None] | None = None
    # For one that keeps text outside the ledger's turns, items and blocks.
    erase: Callable[[Sidecar, Sequence[Forget], Report], None] | None = None
    # For one whose changes are more than blocks.
    undo: Callable[[Sidecar, Agent, Change, Report], None] | None = None
    undo_moves_transcripts: bool = False


def _upgrade_drafts(sidecar: Sidecar, agent: Agent, report: Report) -> None:
    if drafts.is_any_work_left(sidecar.ledger):
        from watcher.curation.upgrade.asking import upgrade_drafts

        upgrade_drafts(sidecar, agent, report)


def _erase_backups(sidecar: Sidecar, forgets: Sequence[Forget], report: Report) -> None:
    from watcher.merge import backups

    backups.Backups(sidecar).erase(forgets)


def _erase_answers(sidecar: Sidecar, forgets: Sequence[Forget], report: Report) -> None:
    from watcher.curation import erasing

    erasing.erase(sidecar, forgets, report)


def _erase_exports(sidecar: Sidecar, forgets: Sequence[Forget], report: Report) -> None:
    from watcher.archive import export

    export.erase(sidecar, forgets, report)


def _undo_merge(sidecar: Sidecar, agent: Agent, change: Change, report: Report) -> None:
    from watcher.merge import backups

    backups.undo(sidecar, agent, change, report)


def _undo_upgrade(sidecar: Sidecar, agent: Agent, change: Change, report: Report) -> None:
    from watcher.curation import rewriting

    rewriting.back_to_extractive(sidecar, agent, change, report)


def _undo_export(sidecar: Sidecar, agent: Agent, change: Change, report: Report) -> None:
    from watcher.archive import export

    export.undo(sidecar, agent, change, report)


def _undo_cleanup(sidecar: Sidecar, agent: Agent, change: Change, report: Report) -> None:
    from watcher.archive import cleanup

    cleanup.undo(sidecar, agent, change, report)


def _undo_restore(sidecar: Sidecar, agent: Agent, change: Change, report: Report) -> None:
    from watcher.archive import cleanup

    cleanup.undo_restore(sidecar, agent, change, report)


def _undo_repair(sidecar: Sidecar, agent: Agent, change: Change, report: Report) -> None:
    from watcher.archive import repair

    repair.undo(sidecar, agent, change, report)


FEATURES = (
    Feature("index", upkeep.after_flush, upkeep.erase),
    Feature("links", links.after_flush, links.erase),
    Feature("inject", inject.after_flush, inject.erase, inject.undo),
    Feature("aish", own_memory.after_flush, own_memory.erase, own_memory.undo),
    Feature("merge", automatic.after_flush, _erase_backups, _undo_merge),
    Feature("upgrade", _upgrade_drafts, _erase_answers, _undo_upgrade),
    Feature("layers", derived.after_flush, derived.erase),
    Feature("export", erase=_erase_exports, undo=_undo_export),
    Feature("page", erase=pages.erase),
    Feature("cleanup", erase=vault.erase, undo=_undo_cleanup),
    Feature("restore", undo=_undo_restore, undo_moves_transcripts=True),
    Feature("decision", undo=undoing.undo),
    Feature("remember", undo=undoing.undo),
    Feature("repair", undo=_undo_repair),
)
