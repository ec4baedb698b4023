"""Move transcripts that the gateway no longer needs into our store, once their memory is saved."""

from collections.abc import Collection

from watcher.archive import restore, vault
from watcher.archive.cleanup.checks import Checks
from watcher.archive.cleanup.sweep import Outcome, Sweep
from watcher.errors import HoldoverError
from watcher.gateways.base import Agent
from watcher.gateways.capabilities import Tidier, required
from watcher.ingest.erasures import FOREVER
from watcher.ledger.changes import Change
from watcher.memory.ownership import Ownership
from watcher.report import Report
from watcher.sidecar import Sidecar


def require_tidier(sidecar: Sidecar) -> Tidier:
    problem = f"{sidecar.gateway.name} leaves no transcripts to clean up"
    return required(sidecar.gateway.tidier(), problem, "This command is for OpenClaw.")


def clean(
    sidecar: Sidecar, agent: Agent, cutoff: int, outcome: Outcome, report: Report, only: Collection[str] | None = None
) -> None:
    """Store what last changed by `cutoff`, or just the paths in `only`. Call it once `run.save_all` has succeeded."""
    with report.attempt("clean up the files of agent", agent.id):
        Sweep(Checks(Ownership(sidecar, agent), require_tidier(sidecar), report), outcome, only).run(cutoff)


def purge(sidecar: Sidecar, agent: Agent, cutoff: int, outcome: Outcome, report: Report) -> None:
    with sidecar.ledger.lock():
        everything = vault.listing(sidecar.home, report, agent.id)
        staying = {s.label.session for s in everything if s.label.is_transcript and s.label.changed_at > cutoff}
        old = [s for s in everything if s.label.changed_at <= cutoff]
        for stored in vault.with_side_files(old, everything):
            if stored.label.is_transcript or stored.label.session not in staying:
                with report.attempt("delete", stored.file):
                    size = stored.file.stat().st_size
                    if not sidecar.dry_run:
                        vault.remove(stored.file)
                    outcome.purged.append(stored.label.path)
                    outcome.bytes_won += size


def undo(sidecar: Sidecar, agent: Agent, change: Change, report: Report) -> None:
    trouble = Report()
    stored = vault.listing(sidecar.home, trouble, agent.id, change.detail["batch"])
    restore.put_back(sidecar, stored, trouble)
    if trouble.errors:
        raise HoldoverError("\n".join(trouble.errors))
    if not stored:
        report.notices.append("None of its files is in the store any more: they were restored, purged or forgotten.")


def undo_restore(sidecar: Sidecar, agent: Agent, change: Change, report: Report) -> None:
    outcome = Outcome()
    clean(sidecar, agent, FOREVER, outcome, report, only=set(change.detail["paths"]))
    report.notices += [f"Left {path}: {why}." for path, why in outcome.left.items()]
