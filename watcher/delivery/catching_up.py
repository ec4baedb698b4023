"""With no daemon, the index is as old as the last pass. That matters only once a reset has hidden newer talk."""

import sqlite3
import time
from contextlib import suppress

from watcher import frozen
from watcher.gateways.base import Ask
from watcher.sidecar import Sidecar

READ_SECONDS = 0.3
BUSY_MILLIS = 200


def catch_up(sidecar: Sidecar, ask: Ask) -> None:
    if sidecar.dry_run or sidecar.home.daemon_is_running() or not _was_reset_since_last_pass(sidecar, ask):
        return
    from watcher.ingest import horizon, sources
    from watcher.memory.index import upkeep
    from watcher.report import Report

    agent, ledger, report = sidecar.agent(ask.agent_id), sidecar.ledger, Report()
    ledger.wait_at_most(BUSY_MILLIS)
    # With the ledger busy or the disk full, what the index holds is still worth giving.
    with suppress(sqlite3.OperationalError, OSError):
        sources.ingest(sidecar, agent, report, horizon.current(ledger), time.monotonic() + READ_SECONDS)
        upkeep.after_flush(sidecar, agent, report)


def _was_reset_since_last_pass(sidecar: Sidecar, ask: Ask) -> bool:
    """A handoff is frozen at an episode's first turn, so it shows the resets that no log does."""
    times = sidecar.gateway.manual_resets(sidecar.agent(ask.agent_id), ask.key)[-1:]
    with suppress(FileNotFoundError):
        times.append((sidecar.home.handoffs / frozen.file_name(ask.agent_id, ask.key)).stat().st_mtime_ns // 10**6)
    return max(times, default=0) > int(sidecar.ledger.get("last_pass_at") or 0)
