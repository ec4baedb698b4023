"""Find the notes that hold a secret or that the owner never said, and take them out of our blocks."""

from pathlib import Path
from typing import NamedTuple

from processors.memory import notes
from processors.redact import redact
from watcher import frozen, shared_files
from watcher.encoding import decode
from watcher.gateways.base import Agent
from watcher.ingest.rereading import MISREAD
from watcher.jobs import forget
from watcher.ledger import blocks, episodes, items, turns
from watcher.ledger.turns import Only
from watcher.memory.ownership import Ownership
from watcher.notes import derived, noting, reconcile
from watcher.report import Report
from watcher.sidecar import Sidecar


class Faults(NamedTuple):
    secrets: dict[Path, list[int]]  # line numbers, in our blocks
    foreign_secrets: dict[Path, list[int]]  # in other people's text, which we never change
    misattributed: dict[Path, list[items.Stored]]


def find(sidecar: Sidecar, agent: Agent) -> Faults:
    faults, ledger = Faults({}, {}, {}), sidecar.ledger
    live = blocks.find(ledger, agent=agent.id, state=("planned", "written"))
    ours = {line.strip() for block in live for line in block.seen.split("\n")}
    # A password that was given bare is known only by the redaction that is planned for its line.
    being_redacted = {
        line.strip()
        for block in live
        if block.wanted.count("[redacted") > block.written.count("[redacted")
        for line in set(block.written.split("\n")) - set(block.wanted.split("\n"))
    }
    for path in sorted([*agent.workspace.glob("MEMORY.md"), *agent.notes.rglob("*.md")]):
        for number, line in enumerate(decode(shared_files.read(path)).split("\n") if path.is_file() else (), 1):
            if line.strip() in being_redacted or redact(line).count("[redacted") > line.count("[redacted"):
                (faults.secrets if line.strip() in ours else faults.foreign_secrets).setdefault(path, []).append(number)
    by_id = {block.id: block for block in live}
    for stored in _misattributed(sidecar, agent):
        block = by_id.get(stored.block or "")
        if block and any(notes.shows(line, stored.item) for line in notes.bullets(f"{block.seen}\n{block.wanted}")):
            faults.misattributed.setdefault(agent.workspace / (block.placed or block.name), []).append(stored)
    return faults


def mend(sidecar: Sidecar, agent: Agent, faults: Faults, report: Report) -> None:
    ledger = sidecar.ledger
    agreed = {stored.item.id for found in faults.misattributed.values() for stored in found}
    with ledger.lock():
        with ledger.transaction(durable=True):
            wrong = [stored for stored in _misattributed(sidecar, agent) if stored.item.id in agreed]
            noting.take_back(ledger, wrong, urgent=True)
            for stored in wrong:
                _hold(sidecar, stored)
            for block in blocks.find(ledger, agent=agent.id, state="written"):
                if (wanted := str(redact(block.seen))) != block.seen:
                    blocks.revise(ledger, block._replace(written=block.seen, urgent=True), wanted)
            ledger.put("scrub", True)
        frozen.thaw(sidecar.home)
        reconcile.reconcile(sidecar, agent, report)
        if wrong:
            derived.erase(sidecar, (), report)
        forget.finish(sidecar, report)


def _hold(sidecar: Sidecar, stored: items.Stored) -> None:
    """If the sender is listed as an owner after all, held talk is noted again."""
    ledger = sidecar.ledger
    if not ledger.drop(MISREAD + stored.item.id):
        turns.mark(ledger, stored.episode, [stored.item.turn], "held")
        episodes.update(ledger, stored.episode, state="pending")


def _misattributed(sidecar: Sidecar, agent: Agent) -> list[items.Stored]:
    ledger, ownership = sidecar.ledger, Ownership(sidecar, agent)
    misread = {name.removeprefix(MISREAD) for name in ledger.starting_with(MISREAD)}
    found = []
    for episode in episodes.find(ledger, agent=agent.id):
        if not (noted := [stored for stored in items.find(ledger, episode=episode.id) if stored.block is not None]):
            continue
        said = list(turns.stream(ledger, episode.id, Only.NOT_ABANDONED))
        others = {turn.id for turn in ownership.split(episode, said, ())[1]}
        # In a listed group, other people are noted under their names, and so are the replies to them.
        as_owners = ("",) if ownership.is_listed(episode) else ("", "assistant")
        found += [s for s in noted if s.item.id in misread or (s.item.turn in others and s.item.speaker in as_owners)]
    return found
