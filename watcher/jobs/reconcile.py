"""Make files show the blocks that the ledger wants. Every step can be repeated after a crash."""

import re
from functools import partial
from pathlib import Path

from processors.memory import blocks as markdown
from processors.memory import notes
from watcher import clock, shared_files
from watcher.encoding import is_wide
from watcher.errors import HoldoverError
from watcher.gateways.base import Agent
from watcher.jobs import audit
from watcher.jobs.report import Report
from watcher.ledger import blocks
from watcher.ledger.blocks import Block
from watcher.sidecar import Sidecar

_DAILY_NAME = re.compile(r"memory/\d{4}-\d\d-\d\d\.md")


def places(name: str) -> list[str]:
    """A block's own file, then the one that stands in while writing a daily file would do harm."""
    return [name, name.removesuffix(".md") + "-holdover.md"] if _DAILY_NAME.fullmatch(name) else [name]


def reconcile(sidecar: Sidecar, agent: Agent, report: Report, episode_id: str | None = None) -> None:
    if sidecar.dry_run:
        return
    ledger = sidecar.ledger
    where = "agent = ?1 AND state = 'planned' AND (?2 IS NULL OR episode = ?2)"
    tried: set[str] = set()
    # Writing a block can uncover an overwrite, which plans another.
    while waiting := [
        block.id for block in blocks.select(ledger, where, agent.id, episode_id) if block.id not in tried
    ]:
        for block_id in waiting:
            tried.add(block_id)
            with ledger.lock():
                if (block := blocks.get(ledger, block_id)) and block.state == "planned":
                    _attempt(_Files(sidecar, agent, report), block)


def fold(sidecar: Sidecar, agent: Agent, report: Report) -> None:
    """Move blocks from stand-in files to their own, once that is safe."""
    if sidecar.dry_run:
        return
    files, blocked = _Files(sidecar, agent, report), set()
    for block in blocks.select(sidecar.ledger, "agent = ? AND state = 'written' AND placed != name", agent.id):
        if block.name in blocked:
            continue
        with sidecar.ledger.lock(), report.attempt("write", agent.workspace / block.name):
            if blocks.get(sidecar.ledger, block.id) != block or not files.move_home(block):
                blocked.add(block.name)


def _attempt(files: "_Files", block: Block) -> None:
    with files.report.attempt("write", files.agent.workspace / block.name) as failure:
        files.settle(block)
    if failure:
        files.ledger.execute("UPDATE blocks SET error = ? WHERE id = ?", failure[0], block.id)


class _Files:
    def __init__(self, sidecar: Sidecar, agent: Agent, report: Report) -> None:
        self.sidecar, self.agent, self.report = sidecar, agent, report
        self.ledger = sidecar.ledger

    def settle(self, block: Block) -> None:
        copies = [name for name in places(block.name) if markdown.find(self._read(name), block.id)]
        for spare in copies[1:]:
            self._splice(spare, block, partial(_removed, block._replace(lead=1)))
        if copies:
            self._revise(block._replace(placed=copies[0]))
        elif block.written:
            self._give_up(block)
        else:
            self._write_new(block)

    def move_home(self, block: Block) -> bool:
        if self._objection(block.name, block, block.seen):
            return False
        found = markdown.find(self._read(block.placed), block.id)
        if found:
            self.settle(self._append(block._replace(state="planned"), block.name, found.body))
        return bool(found)

    def _write_new(self, block: Block) -> None:
        if block.placed:
            self._splice(block.placed, block, partial(_without_torn, block))
        if not block.wanted:
            self._finish(block, "removed", "")
            return
        objections = [self._objection(block.name, block, block.wanted), ""]
        name = next((name for name, why in zip(places(block.name), objections, strict=False) if not why), "")
        if name:
            self._finish(self._append(block, name, block.wanted), "written", block.wanted)
        else:
            self.report.notices.append(f"{self._path(block.name)} waits: {objections[0]}")

    def _revise(self, block: Block) -> None:
        found = markdown.find(self._read(block.placed), block.id)
        if found is None:
            return
        body = markdown.merge_lines(block.written, found.body, block.wanted)
        if body != found.body or not block.wanted:
            if not self._may_change(block):
                return
            if not block.wanted:
                self._pass_lead_on(block, found)
            self._splice(block.placed, block, partial(_revised if block.wanted else _removed, block))
        self._finish(block, "written" if block.wanted else "removed", body if block.wanted else "")

    def _pass_lead_on(self, block: Block, found: markdown.Found) -> None:
        """So that undoing blocks in any order gives back the same bytes."""
        data = self._read(block.placed)
        for other in markdown.find_all(data):
            if other.start >= found.end and not data[found.end : other.start].strip():
                self.ledger.execute("UPDATE blocks SET lead = ? WHERE id = ?", block.lead, other.id)

    def _give_up(self, block: Block) -> None:
        """Someone took the markers out. A forget still removes our bullets from what is left."""
        unwanted = set(notes.bullets(block.written)) - set(notes.bullets(block.wanted))
        if block.urgent and not self._may_change(block):
            return
        if block.urgent:
            self._splice(block.placed, block, lambda data: markdown.without_lines(data, unwanted))
        self._finish(block, "gone" if block.wanted else "removed", block.wanted)

    def _may_change(self, block: Block) -> bool:
        """A forget goes ahead in a daily file. Not in `MEMORY.md`, which the gateway would stop loading."""
        path = self._path(block.placed)
        why = self.sidecar.gateway.objection(self.agent, path, 0)
        if not why:
            return True
        if not block.urgent:
            self.report.notices.append(f"{path} will be changed once that is safe: {why}")
        elif block.name.startswith("memory/"):
            self.report.notices.append(f"{path} was changed all the same: {why}")
            return True
        else:
            self.report.notices.append(f"{path} still holds forgotten text: {why}. Ask the agent to remove it.")
            self._finish(block, "gone", block.wanted)
        return False

    def _objection(self, name: str, block: Block, body: str) -> str:
        data = self._read(name)
        if is_wide(data):
            return "it is saved as UTF-16"
        added = markdown.separator(data) + markdown.render(block.id, block.tags, body, markdown.newline_of(data))
        return self.sidecar.gateway.objection(self.agent, self._path(name), len(added))

    def _append(self, block: Block, name: str, body: str) -> Block:
        path, data = self._path(name), self._read(name)
        self._make_folder(path.parent)
        lead = markdown.separator(data)
        with self.ledger.transaction():
            block = blocks.save(self.ledger, block._replace(placed=name, lead=len(lead)))
            self.ledger.execute("INSERT OR IGNORE INTO files (agent, name) VALUES (?, ?)", self.agent.id, name)
            if not path.exists():
                self.ledger.execute("UPDATE files SET created = 1 WHERE agent = ? AND name = ?", self.agent.id, name)
        shared_files.append(path, lead + markdown.render(block.id, block.tags, body, markdown.newline_of(data)))
        return block

    def _make_folder(self, folder: Path) -> None:
        workspace = self.agent.workspace
        if not workspace.exists() and not workspace.is_relative_to(self.sidecar.gateway.state_dir):
            raise HoldoverError(
                f"cannot write notes for agent {self.agent.id}: its workspace {workspace} does not exist",
                f"If it has another path here, set `workspace` under [agents.{self.agent.id}] in config.toml.",
            )
        folder.mkdir(parents=True, exist_ok=True)

    def _splice(self, name: str, block: Block, edit: shared_files.Edit) -> None:
        if not self._path(name).exists():
            return
        created = self.ledger.value("SELECT created FROM files WHERE agent = ? AND name = ?", self.agent.id, name)
        is_ours = bool(created) or name != block.name
        shared_files.splice(
            self._path(name), partial(_unless_blank, edit) if is_ours else edit, remove_if_empty=is_ours
        )

    def _finish(self, block: Block, state: blocks.State, seen: str) -> None:
        written_at = block.written_at if block.written else clock.now()
        done = block._replace(
            state=state, written=block.wanted, seen=seen, written_at=written_at, urgent=False, error=""
        )
        blocks.save(self.ledger, done)
        if block.placed:
            audit.audit_file(self.sidecar, self.agent, block.placed)

    def _path(self, name: str) -> Path:
        return self.agent.workspace / name

    def _read(self, name: str) -> bytes:
        return shared_files.read(self._path(name))


def _unless_blank(edit: shared_files.Edit, data: bytes) -> bytes:
    edited = edit(data)
    return edited if edited.strip() else b""


def _without_torn(block: Block, data: bytes) -> bytes:
    rendered = markdown.render(block.id, block.tags, block.wanted, markdown.newline_of(data))
    return markdown.without_torn(data, rendered, block.lead)


def _revised(block: Block, data: bytes) -> bytes:
    if not (found := markdown.find(data, block.id)):
        return data
    body = markdown.merge_lines(block.written, found.body, block.wanted)
    return (
        data[: found.start] + markdown.render(block.id, block.tags, body, markdown.newline_of(data)) + data[found.end :]
    )


def _removed(block: Block, data: bytes) -> bytes:
    """Lines that others wrote inside the block stay, unless it is a spare copy."""
    if not (found := markdown.find(data, block.id)):
        return data
    theirs = "" if block.wanted else markdown.merge_lines(block.written or found.body, found.body, "")
    if theirs:
        return data[: found.start] + markdown.encode(theirs, markdown.newline_of(data)) + data[found.end :]
    return markdown.cut(data, found.start, found.end, block.lead)
