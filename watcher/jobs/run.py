"""The one idempotent pass that the daemon, cron and `holdover run` all use."""

import sqlite3
from contextlib import nullcontext

import orjson

from processors.turns import DAY
from watcher import clock
from watcher.archive.vault import recovery
from watcher.errors import HoldoverError
from watcher.gateways.base import Agent
from watcher.ingest import bind, horizon, redating
from watcher.jobs import edition, flush, forget, unfinished
from watcher.jobs.features import FEATURES
from watcher.ledger import items, journal
from watcher.memory.meaning import upkeep as embedding
from watcher.notes import audit, rebuild, reconcile
from watcher.report import Report
from watcher.sidecar import Sidecar

YEAR = 365 * DAY
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def run(sidecar: Sidecar, report: Report, since: int | None = None) -> None:
    """`since` reaches further back than earlier passes did."""
    sidecar.config, sidecar.agents  # noqa: B018 - a config error must come before any change
    with nullcontext() if sidecar.dry_run else unfinished.marked(sidecar.home):
        _pass_on_sound_ledger(sidecar, report, since)
    with report.attempt("embed the talk in", sidecar.home.path):
        embedding.after_pass(sidecar, report)


def _pass_on_sound_ledger(sidecar: Sidecar, report: Report, since: int | None) -> None:
    try:
        _pass(sidecar, report, since)
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF not in _DAMAGED or sidecar.dry_run:
            raise
        report.notices.append(_set_damaged_ledger_aside(sidecar))
        _pass(sidecar, report, since)


def catch_up(sidecar: Sidecar, agent: Agent, report: Report, since: int) -> None:
    """Bring the ledger up to date with the notes and the transcripts, without saving anything new."""
    rebuild.adopt_blocks(sidecar, agent)
    audit.audit(sidecar, agent, report)
    forget.follow_gateway(sidecar, agent, report)
    edition.ingest(sidecar, agent, report, since)
    recovery.recover(sidecar, agent, report)


def read_everything(sidecar: Sidecar, report: Report) -> None:
    """Bring the ledger up to date, old archives included. It writes no notes."""
    for agent in sidecar.agents:
        with report.attempt("use the files of agent", agent.id):
            catch_up(sidecar, agent, report, 0)
    forget.finish(sidecar, report)


def save_all(sidecar: Sidecar, agent: Agent, report: Report) -> bool:
    """What has to come before a transcript is moved. False if none may be."""
    with report.attempt("clean up the files of agent", agent.id):
        catch_up(sidecar, agent, report, 0)
        forget.finish(sidecar, report)
        reconcile.reconcile(sidecar, agent, report)
        # Unlike a pass, we cannot go by an index that was read when a file last came or went.
        bind.request(sidecar.ledger, agent)
        bind.bind_if_due(sidecar, agent, report)
        if not bind.is_due(sidecar.ledger, agent):
            flush.flush_due(sidecar, agent, report, horizon.current(sidecar.ledger))
            return True
    return False


def _pass(sidecar: Sidecar, report: Report, since: int | None) -> None:
    if not horizon.is_settled(sidecar.ledger) and since is None:
        _check_clock(sidecar, report)
    reach = horizon.extend(sidecar.ledger, since)
    ready = []
    for agent in sidecar.agents:
        with report.attempt("use the files of agent", agent.id):
            catch_up(sidecar, agent, report, reach)
            ready.append(agent)
    forget.finish(sidecar, report)
    for agent in ready:
        with report.attempt("use the files of agent", agent.id):
            reconcile.reconcile(sidecar, agent, report)
            reconcile.fold(sidecar, agent, report)
            flush.flush_due(sidecar, agent, report, reach)
            report.notices += [f"Note: {what}.\n{fix}" for what, fix in redating.problems(sidecar.ledger, agent)]
        for after_flush in filter(None, (feature.after_flush for feature in FEATURES)):
            with report.attempt("use the files of agent", agent.id):
                after_flush(sidecar, agent, report)
    with report.attempt("write", sidecar.home.journal):
        items.journal_identities(sidecar.ledger)
    with sidecar.ledger.transaction():
        sidecar.ledger.put("last_pass_at", clock.now())
        sidecar.ledger.put("older", report.older)
        sidecar.ledger.put("errors", orjson.dumps(report.errors))


def _check_clock(sidecar: Sidecar, report: Report) -> None:
    """The first week is counted from the clock, once and for all."""
    sources = (source for agent in sidecar.agents for source in sidecar.gateway.sources(agent))
    oldest = min((source.changed_at for source in sources if not isinstance(source, Exception)), default=0)
    if oldest > clock.now() + YEAR:
        raise HoldoverError(
            f"the clock says {clock.minute(clock.now(), sidecar.zone)}, long before any transcript was written",
            "Set the clock, then run holdover again. If it is right, `holdover run --all` goes ahead.",
        )
    if journal.records(sidecar.ledger, "horizon"):
        report.notices.append("The first pass ran under a clock that was ahead. The last 7 days are covered now.")


def _set_damaged_ledger_aside(sidecar: Sidecar) -> str:
    sidecar.close()
    path = sidecar.home.ledger
    aside = path.with_name(f"damaged-{clock.now()}-{path.name}")
    try:
        with sidecar.home.lock():
            for suffix in ("-wal", "-shm", ""):
                if (part := path.with_name(path.name + suffix)).exists():
                    part.rename(aside.with_name(aside.name + suffix))
    except OSError as error:
        raise HoldoverError(f"{path} is damaged and cannot be moved: {error.strerror}", "Move it away.") from error
    return f"{path} was damaged. It was moved to {aside.name}, and rebuilt from the transcripts and notes."
