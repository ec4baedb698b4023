"""Merging as a step of the pass, of `undo` and of `forget`. With nothing new, it opens no file."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import orjson

from processors.turns import MINUTE, short_hash
from watcher import clock, files
from watcher.gateways.base import Agent, Opening
from watcher.ledger import blocks, changes, episodes, journal, workspace
from watcher.ledger.changes import Change
from watcher.report import Report
from watcher.sidecar import Sidecar

if TYPE_CHECKING:
    from watcher.ingest.erasures import Forget

SETTLE = MINUTE
_SLUG_NAME = re.compile(r"\d{4}-\d\d-\d\d-.+\.md", re.ASCII)


def slug_files(agent: Agent) -> dict[Path, os.stat_result]:
    """Our own stand-in files are folded by the reconciler instead."""
    try:
        with os.scandir(agent.notes) as entries:
            names = [entry.name for entry in entries if _SLUG_NAME.fullmatch(entry.name)]
    except (FileNotFoundError, NotADirectoryError):
        return {}
    found = {}
    for name in sorted(name for name in names if name[10:] != "-holdover.md" and name.isprintable()):
        try:
            found[agent.notes / name] = (agent.notes / name).lstat()
        except FileNotFoundError:
            continue
    return found


def settles_at(status: os.stat_result) -> int:
    """Zero once the file has stopped changing."""
    changed_at = status.st_mtime_ns // 1_000_000
    return changed_at + SETTLE if abs(clock.now() - changed_at) < SETTLE else 0


def backlog(sidecar: Sidecar, agent: Agent) -> set[str] | None:
    """Hashed names of the files that were there before us; None before the first pass."""
    records = [record for record in journal.records(sidecar.ledger, "backlog") if record["place"] == _place(agent)]
    return set(records[-1]["names"]) if records else None


def set_backlog(sidecar: Sidecar, agent: Agent, names: set[str]) -> set[str]:
    journal.append(sidecar.ledger, [{"kind": "backlog", "place": _place(agent), "names": sorted(names)}])
    return names


def _place(agent: Agent) -> str:
    return short_hash(agent.id, agent.workspace)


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


def tally(report: Report, field: str, number: int) -> None:
    so_far = report.extras.get(field)
    report.extras[field] = number + (so_far if isinstance(so_far, int) else 0)


def _circumstances(sidecar: Sidecar, agent: Agent, found: dict[Path, os.stat_result], old: set[str]) -> str:
    """Differs whenever a file that was left might now be merged."""
    stamps = (f"{path.name}:{files.stamp(status)}" for path, status in found.items())
    return short_hash(clock.day(clock.now(), agent.zone), sidecar.settings(agent), agent.policy, len(old), *stamps)


def know_session(sidecar: Sidecar, agent: Agent, record: journal.Record) -> None:
    """So that a session known only from its slug file can be forgotten by its id or key."""
    ledger, session_id = sidecar.ledger, record["session"]
    if session_id and not episodes.find(ledger, agent=agent.id, session_id=session_id):
        episode = episodes.open_episode(ledger, agent.id, Opening(session_id, "", record["at"], key=record["key"]))
        episodes.update(ledger, episode.id, ended_at=record["at"], state="skipped", why="known only from a slug file")


def recover(sidecar: Sidecar, agent: Agent) -> None:
    """A new ledger has taken merged blocks for notes. Undoing one must still put its file back."""
    ledger, done = sidecar.ledger, f"merges-recovered:{agent.id}"
    if ledger.get(done):
        return
    with ledger.transaction():
        ledger.put(done, True)
        for record in journal.records(ledger, "merge"):
            if record["agent"] == agent.id and (block := blocks.get(ledger, record["id"])):
                changes.update(ledger, block.change, kind="merge")
                if record["created"]:
                    workspace.update(ledger, agent.id, block.name, created=True)
                know_session(sidecar, agent, record)


def undo(sidecar: Sidecar, agent: Agent, change: Change, report: Report) -> None:
    from watcher.merge import undoing

    undoing.undo(sidecar, agent, change, report)


def erase(sidecar: Sidecar, forgets: Sequence["Forget"], report: Report) -> None:
    from watcher.merge.backups import Backups

    Backups(sidecar).erase(forgets)
