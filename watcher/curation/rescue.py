"""Put back what an agent overwrote during a flush of ours. The copy is in the ledger, so it outlasts a crash."""

import re
from pathlib import Path

from processors.memory import blocks as markdown
from processors.memory import notes
from processors.turns import short_hash
from watcher import clock, shared_files
from watcher.encoding import decode
from watcher.gateways.base import Agent
from watcher.ledger import blocks, changes, snapshots, spend
from watcher.ledger.blocks import Block
from watcher.notes import audit, reconcile
from watcher.report import Report
from watcher.sidecar import Sidecar

_MARKER = re.compile(r"<!-- /?holdover ")


def take_snapshot(sidecar: Sidecar, agent: Agent, call: int) -> None:
    """Call it in the transaction that reserves the call."""
    snapshots.add(sidecar.ledger, agent.id, call, _memory(agent))


def restore_after_crash(sidecar: Sidecar, agent: Agent, report: Report) -> None:
    ledger = sidecar.ledger
    if snapshots.exist(ledger, agent.id) and not spend.is_calling(ledger, agent.id):
        restore(sidecar, agent, report)


def restore(sidecar: Sidecar, agent: Agent, report: Report) -> list[str]:
    """Returns the lines that are new in the memory files."""
    ledger = sidecar.ledger
    with ledger.lock():
        before, now = snapshots.of_agent(ledger, agent.id), _memory(agent)
        with ledger.transaction(durable=True):
            for name, text, open_until in before:
                # After a crash, what changed once the turn had to be over is not the turn's doing.
                if _changed_at(agent.workspace / name) <= open_until:
                    _mend_our_blocks(sidecar, agent, name)
                    _plan_return(sidecar, agent, name, _lost(text, now.get(name, "")), report)
            snapshots.delete(ledger, agent.id)
        reconcile.reconcile(sidecar, agent, report)
    said_before = {name: set(map(notes.unmarked, text.splitlines())) for name, text, _ in before}
    lines = ((name, notes.unmarked(line)) for name, text in now.items() for line in text.splitlines())
    return [line for name, line in lines if line and line not in said_before.get(name, ())]


def _memory(agent: Agent) -> dict[str, str]:
    """The text of the workspace's Markdown and memory files, less our blocks, which the ledger has already."""
    paths = (path for path in (*agent.workspace.glob("*.md"), *agent.notes.glob("*.md")) if path.is_file())
    return {path.relative_to(agent.workspace).as_posix(): _others_text(path) for path in paths}


def _others_text(path: Path) -> str:
    data = decode(shared_files.read(path)).encode()
    for found in reversed(markdown.find_all(data)):
        data = data[: found.start] + data[found.end :]
    return "\n".join(line for line in data.decode().splitlines() if not _MARKER.search(line)).strip("\n")


def _changed_at(path: Path) -> int:
    return (path if path.exists() else next(filter(Path.exists, path.parents))).stat().st_mtime_ns // 1_000_000


def _lost(before: str, now: str) -> str:
    # An append to a file with no final newline lengthens its last line.
    if now.startswith(before):
        return ""
    left = {line.strip() for line in now.splitlines()} - {""}
    lost = "\n".join(line for line in before.splitlines() if line.strip() not in left)
    return re.sub(r"\n\s*\n", "\n\n", lost).strip("\n") if lost.strip() else ""


def _mend_our_blocks(sidecar: Sidecar, agent: Agent, name: str) -> None:
    """Left to the audit, a block that is old, or that alone is gone, would count as deleted on purpose."""
    ledger, text = sidecar.ledger, decode(shared_files.read(agent.workspace / name))
    for block in blocks.find(ledger, agent=agent.id, placed=name, state="written"):
        if not markdown.find(text.encode(), block.id):
            audit.handle_missing(ledger, block._replace(restored=False, written_at=clock.now()), text, True, agent.zone)


def _plan_return(sidecar: Sidecar, agent: Agent, name: str, lost: str, report: Report) -> None:
    if not lost:
        return
    target = name
    if len(reconcile.places(name)) == 1 and sidecar.gateway.objection(agent, agent.workspace / name, 0):
        target = f"memory/{clock.day(clock.now(), agent.zone)}.md"
    summary = f"text that the agent overwrote in {name}" + (f", now in {target}" if target != name else "")
    change = changes.add(sidecar.ledger, agent.id, "rescue", summary)
    wanted = f"## Restored from {name}\n{lost}"
    blocks.save(sidecar.ledger, Block(short_hash(change, clock.now())[:12], change, agent.id, target, wanted=wanted))
    report.notices.append(f"Restored {summary}.")
