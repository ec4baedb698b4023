"""Merging as a step of the pass. With nothing new, it opens no file."""

import os
from pathlib import Path

import orjson

from processors.turns import short_hash
from watcher import clock, files
from watcher.gateways.base import Agent
from watcher.merge import backlog, recover, set_backlog, slug_files, tally
from watcher.report import Report
from watcher.sidecar import Sidecar


def after_flush(sidecar: Sidecar, agent: Agent, report: Report) -> None:
    recover(sidecar, agent)
    if not sidecar.settings(agent).merge.auto or not sidecar.gateway.slug_reader():
        return
    ledger, name, found = sidecar.ledger, f"merge:{agent.id}", slug_files(agent)
    if (old := backlog(sidecar, agent)) is None:
        old = set_backlog(sidecar, agent, {short_hash(path.name) for path in found})
    seen, waiting = orjson.loads(ledger.get(name) or '["", 0]')
    if not found:
        waiting = 0
    elif seen != _circumstances(sidecar, agent, found, old):
        from watcher.merge.folding import merge_new_files

        told = waiting
        waiting, is_finished = merge_new_files(sidecar, agent, found, old, report)
        seen = _circumstances(sidecar, agent, found, old) if is_finished and not report.errors else ""
        ledger.put(name, orjson.dumps([seen, waiting]))
        if waiting > told:
            report.notices.append(f"Older slug files wait in {agent.notes}: {waiting:,}. `holdover merge` takes them.")
    tally(report, "merge_backlog", waiting)


def _circumstances(sidecar: Sidecar, agent: Agent, found: dict[Path, os.stat_result], old: set[str]) -> str:
    """Differs whenever a file that was left might now be merged."""
    stamps = (f"{path.name}:{files.stamp(status)}" for path, status in found.items())
    return short_hash(clock.day(clock.now(), agent.zone), sidecar.settings(agent), agent.policy, len(old), *stamps)
