"""Which slug files there are, and what we remember about them."""

import os
import re
from pathlib import Path

from processors.turns import MINUTE, short_hash
from watcher import clock
from watcher.gateways.base import Agent, Opening
from watcher.ledger import blocks, changes, episodes, journal, workspace
from watcher.report import Report
from watcher.sidecar import Sidecar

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


def tally(report: Report, field: str, number: int) -> None:
    so_far = report.extras.get(field)
    report.extras[field] = number + (so_far if isinstance(so_far, int) else 0)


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
