"""Merge every slug file that may be merged, and say why the others are left."""

from watcher import merge
from watcher.gateways.base import Agent
from watcher.ingest import horizon
from watcher.jobs import forget, run
from watcher.ledger import blocks
from watcher.ledger.blocks import Block
from watcher.merge.folding import NOT_THE_HOOKS, Merger, Outcome, objection
from watcher.merge.wording import slug_reader
from watcher.notes import reconcile
from watcher.report import Report
from watcher.sidecar import Sidecar


def merge_all(
    sidecar: Sidecar, report: Report, agent_id: str | None = None, everything: bool = False, keep: bool = False
) -> Outcome:
    slug_reader(sidecar)
    total = Outcome([], [])
    for agent in sidecar.chosen(agent_id):
        with report.attempt("use the files of agent", agent.id):
            outcome = _merge(sidecar, agent, report, everything, keep)
            total.merged.extend(outcome.merged)
            total.left.extend(outcome.left)
    return total


def _merge(sidecar: Sidecar, agent: Agent, report: Report, everything: bool, keep: bool) -> Outcome:
    run.catch_up(sidecar, agent, report, horizon.current(sidecar.ledger))
    merge.recover(sidecar, agent)
    forget.finish(sidecar, report)
    reconcile.reconcile(sidecar, agent, report)
    merger = Merger(sidecar, agent, report, keep)
    _fold_our_own(sidecar, agent, report, merger)
    chosen = []
    for file in merger.read(merge.slug_files(agent)):
        if file.slug or everything or merger.is_begun(file):
            chosen.append(file)
        else:
            merger.leave(file.path, NOT_THE_HOOKS)
    merger.merge(chosen)
    # What had to be left is now for the pass to take, once it can.
    if merge.backlog(sidecar, agent) != set():
        merge.set_backlog(sidecar, agent, set())
    return merger.outcome


def _fold_our_own(sidecar: Sidecar, agent: Agent, report: Report, merger: Merger) -> None:
    def displaced() -> dict[str, Block]:
        return {block.placed: block for block in reversed(blocks.displaced(sidecar.ledger, agent.id, state="written"))}

    before = displaced()
    reconcile.fold(sidecar, agent, report)
    after = displaced()
    for name, block in before.items():
        path, why = agent.workspace / name, name in after and objection(sidecar, agent, after[name], after[name].seen)
        if why or (name in after and not sidecar.dry_run):
            merger.leave(path, why or "a block could not be moved")
        else:
            kept = not sidecar.dry_run and path.exists()
            merger.outcome.merged.append({"file": str(path), "into": str(agent.workspace / block.name), "kept": kept})
    for path in sorted(agent.notes.glob("????-??-??-holdover.md")):
        if f"memory/{path.name}" not in before:
            merger.leave(path, "it holds text that is not ours")
