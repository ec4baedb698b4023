"""Make files show the blocks that the ledger wants. Every step can be repeated after a crash."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import groupby
from pathlib import Path

from processors.language.sentences import sentences
from processors.memory import blocks as markdown
from processors.memory import layout, notes
from watcher import clock, shared_files
from watcher.encoding import is_wide
from watcher.errors import HoldoverError
from watcher.gateways.base import Agent
from watcher.ingest import erasures
from watcher.ledger import Ledger, blocks, workspace
from watcher.ledger.blocks import Block
from watcher.notes import audit, whereabouts
from watcher.report import Report
from watcher.sidecar import Sidecar

_DAILY_NAME = re.compile(r"memory/\d{4}-\d\d-\d\d\.md")


def places(name: str) -> list[str]:
    """A block's own file, then the one that stands in while writing a daily file would do harm."""
    return [name, name.removesuffix(".md") + "-holdover.md"] if _DAILY_NAME.fullmatch(name) else [name]


def reconcile(sidecar: Sidecar, agent: Agent, report: Report, *episode_ids: str) -> None:
    """Write the planned blocks: all of them, or those of these episodes."""
    if sidecar.dry_run:
        return
    ledger = sidecar.ledger
    only = {"episode": episode_ids} if episode_ids else {}
    tried: set[str] = set()
    files = _Files(sidecar, agent, report)
    # Writing a block can uncover an overwrite, which plans another.
    while waiting := [
        block for block in blocks.find(ledger, agent=agent.id, state="planned", **only) if block.id not in tried
    ]:
        tried.update(block.id for block in waiting)
        for _, run in groupby(waiting, lambda block: block.name if _is_new(block) else block.id):
            with ledger.lock():
                ids = [block.id for block in run]
                if files.are_new_to_their_file(planned := list(_still_planned(ledger, ids))):
                    _attempt(files, files.write_new, *planned)
                else:
                    for block in _still_planned(ledger, ids):
                        _attempt(files, files.settle, block)


def fold(sidecar: Sidecar, agent: Agent, report: Report) -> None:
    """Move blocks from stand-in files to their own, once that is safe."""
    if sidecar.dry_run:
        return
    files, blocked = _Files(sidecar, agent, report), set()
    for block in blocks.displaced(sidecar.ledger, agent.id, state="written"):
        if block.name in blocked:
            continue
        with sidecar.ledger.lock(), report.attempt("write", agent.workspace / block.name):
            if blocks.get(sidecar.ledger, block.id) != block or not files.move_home(block):
                blocked.add(block.name)


def _is_new(block: Block) -> bool:
    return bool(block.wanted) and not block.placed and not block.written


def _still_planned(ledger: Ledger, ids: list[str]) -> Iterator[Block]:
    return (block for block_id in ids if (block := blocks.get(ledger, block_id)) and block.state == "planned")


def _attempt(files: "_Files", write: Callable[..., None], *planned: Block) -> None:
    with files.report.attempt("write", files.agent.workspace / planned[0].name) as failure:
        write(*planned)
    for block in planned if failure else ():
        blocks.update(files.ledger, block.id, error=failure[0])


class _Files:
    def __init__(self, sidecar: Sidecar, agent: Agent, report: Report) -> None:
        self.sidecar, self.agent, self.report = sidecar, agent, report
        self.ledger = sidecar.ledger

    @cached_property
    def _whereabouts(self) -> dict[str, list[str]]:
        return whereabouts.of_blocks(self.agent)

    def are_new_to_their_file(self, planned: list[Block]) -> bool:
        """A power cut may have left a block in the file that the ledger knows only as planned."""
        if len(planned) < 2 or not all(map(_is_new, planned)):
            return False
        try:
            there = b"\n".join(map(self._read, places(planned[0].name)))
        except OSError:
            return False
        return markdown.opened_ids(there).isdisjoint(block.id for block in planned)

    def settle(self, block: Block) -> None:
        copies = [name for name in places(block.name) if markdown.find(self._read(name), block.id)]
        if block.placed and (block.urgent or block.written and not block.wanted and not copies):
            self._revise_strays(block)
        for spare in copies[1:]:
            self._splice(spare, block, partial(_rewritten, block._replace(lead=1, wanted=""), lambda body: ""))
        if copies:
            self._revise(block._replace(placed=copies[0]))
        elif block.written:
            self._give_up(block)
        else:
            if block.placed:
                self._splice(block.placed, block, partial(_without_torn, block))
            if block.wanted:
                self.write_new(block)
            else:
                self._finish(block, "removed", "")

    def move_home(self, block: Block) -> bool:
        data = self._read(block.name)
        added = markdown.separator(data) + markdown.render(block.id, block.tags, block.seen, markdown.newline_of(data))
        if self._objection(block.name, data, len(added)):
            return False
        found = markdown.find(self._read(block.placed), block.id)
        if found:
            [moved], _ = self._append(block.name, [(block._replace(state="planned"), found.body)])
            self.settle(moved)
        return bool(found)

    def write_new(self, *new: Block) -> None:
        """Append blocks that belong in one file, with one write to it and one to its stand-in."""
        home, *stand_in = places(new[0].name)
        data, size = self._read(home), 0
        placed: dict[str, list[tuple[Block, str]]] = {}
        newline = markdown.newline_of(data)
        lengths = [len(markdown.render(block.id, block.tags, block.wanted, newline)) for block in new]
        first_lead = len(markdown.separator(data))
        all_fit = not self._objection(home, data, first_lead + sum(lengths) + len(newline) * (len(new) - 1))
        for block, length in zip(new, lengths, strict=True):
            grown = size + (len(newline) if size else first_lead) + length
            if not (why := "" if all_fit else self._objection(home, data, grown)):
                size = grown
            elif not stand_in:
                self.report.notices.append(f"{self._path(home)} waits: {why}")
                continue
            placed.setdefault(stand_in[0] if why else home, []).append((block, block.wanted))
        for name, bodies in placed.items():
            audited = audit.if_unchanged(self.sidecar, self.agent, name) if len(new) > 1 else None
            appended, text = self._append(name, bodies)
            with self.ledger.transaction():
                for block in appended:
                    self._record(block, "written", block.wanted)
            audit.audit_file(self.sidecar, self.agent, name, expected=audited and audited + text)

    def _revise(self, block: Block) -> None:
        found = markdown.find(self._read(block.placed), block.id)
        if found is None:
            return
        body, edit = self._next_body(block, found.body), self._edit(block)
        data = self._read(block.placed)
        if not block.wanted or body != found.body or block.urgent and edit(data) != data:
            if not self._may_change(block):
                return
            if not block.wanted:
                self._pass_lead_on(block, found)
            self._splice(block.placed, block, edit)
        self._finish(block, "written" if block.wanted else "removed", body if block.wanted else "")

    def _next_body(self, block: Block, body: str) -> str:
        """Lines that others wrote inside the block stay, unless they are forgotten."""
        merged = markdown.merge_lines(block.written or ("" if block.wanted else body), body, block.wanted)
        if not block.urgent or merged == block.wanted:
            return merged or markdown.conflict_marks(body)
        return erasures.unforgotten(self.ledger, block, merged) or markdown.conflict_marks(body)

    def _edit(self, block: Block) -> shared_files.Edit:
        """Change each copy of the block in a file, and for a forget its lines outside the markers too."""
        inside = partial(_rewritten, block, partial(self._next_body, block))
        return (lambda data: _without_loose_lines(block, inside(data))) if block.urgent else inside

    def _revise_strays(self, block: Block) -> None:
        """The block may have been moved or copied to another file."""
        for name in self._whereabouts.get(block.id, ()):
            path = self._path(name)
            if name in places(block.name) or not path.exists():
                continue
            why = "it is saved as UTF-16" if is_wide(self._read(name)) else ""
            if not (block.urgent and name.startswith("memory/")):
                why = why or self.sidecar.gateway.objection(self.agent, path, 0) or ""
            if why:
                self.report.notices.append(f"{path} holds a copy of our notes, and was not changed: {why}")
            elif block.written:
                shared_files.splice(path, self._edit(block._replace(lead=1)))
            else:
                unforgotten = partial(erasures.unforgotten, self.ledger, block)
                shared_files.splice(path, partial(_rewritten, block._replace(lead=1), unforgotten))

    def _pass_lead_on(self, block: Block, found: markdown.Found) -> None:
        """So that undoing blocks in any order gives back the same bytes."""
        data = self._read(block.placed)
        for other in markdown.find_all(data):
            if other.start >= found.end and not data[found.end : other.start].strip():
                blocks.update(self.ledger, other.id, lead=block.lead)

    def _give_up(self, block: Block) -> None:
        """Someone took the markers out. Bullets that we no longer want still go from what is left."""
        whereabouts.require_reach(self.agent, block.placed)
        data = self._read(block.placed)
        if (block.urgent or block.last_at) and _without_loose_lines(block, data) != data:
            if not self._may_change(block):
                return
            self._splice(block.placed, block, partial(_without_loose_lines, block))
        elif block.urgent and not self._path(block.placed).exists() and block.id not in self._whereabouts:
            self.report.notices.append(
                f"{self._path(block.placed)} was not found. If you moved it out of the workspace, it is out of reach."
            )
        # The file may come back just as it was, and must be looked at then.
        workspace.update(self.ledger, self.agent.id, block.placed, stamp="")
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

    def _objection(self, name: str, data: bytes, added: int) -> str:
        if is_wide(data):
            return "it is saved as UTF-16"
        return self.sidecar.gateway.objection(self.agent, self._path(name), added)

    def _append(self, name: str, bodies: list[tuple[Block, str]]) -> tuple[list[Block], bytes]:
        """Returns the blocks as placed, and the bytes that were added."""
        path, data = self._path(name), self._read(name)
        self._make_folder(path.parent)
        lead, newline = markdown.separator(data), markdown.newline_of(data)
        appended, texts = [], []
        with self.ledger.transaction():
            for block, body in bodies:
                appended.append(blocks.save(self.ledger, block._replace(placed=name, lead=len(lead))))
                texts.append(lead + markdown.render(block.id, block.tags, body, newline))
                lead = newline
            workspace.add(self.ledger, self.agent.id, name)
            if not path.exists():
                workspace.update(self.ledger, self.agent.id, name, created=True)
        shared_files.append(path, text := b"".join(texts))
        return appended, text

    def _make_folder(self, folder: Path) -> None:
        workspace = self.agent.workspace
        if not workspace.exists() and not workspace.is_relative_to(self.sidecar.gateway.state_dir):
            raise HoldoverError(
                f"cannot write notes for agent {self.agent.id}: its workspace {workspace} does not exist",
                f"If it has another path here, set `workspace` under [agents.{self.agent.id}] in config.toml.",
            )
        if folder.is_symlink():
            whereabouts.require_reach(self.agent, str(folder))
        folder.mkdir(parents=True, exist_ok=True)

    def _splice(self, name: str, block: Block, edit: shared_files.Edit) -> None:
        if not self._path(name).exists():
            return
        created = workspace.get(self.ledger, self.agent.id, name).created
        is_ours = bool(created) or name != block.name
        shared_files.splice(
            self._path(name), partial(_unless_blank, edit) if is_ours else edit, remove_if_empty=is_ours
        )

    def _finish(self, block: Block, state: blocks.State, seen: str) -> None:
        self._record(block, state, seen)
        if block.placed:
            audit.audit_file(self.sidecar, self.agent, block.placed)

    def _record(self, block: Block, state: blocks.State, seen: str) -> None:
        written_at = block.written_at if block.written else clock.now()
        done = block._replace(
            state=state, written=block.wanted, seen=seen, written_at=written_at, urgent=False, error=""
        )
        blocks.save(self.ledger, done)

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


def _rewritten(block: Block, next_body: Callable[[str], str], data: bytes) -> bytes:
    newline = markdown.newline_of(data)
    for found in reversed([found for found in markdown.find_all(data) if found.id == block.id]):
        if body := next_body(found.body):
            text = (
                markdown.render(block.id, block.tags, body, newline) if block.wanted else markdown.encode(body, newline)
            )
            data = data[: found.start] + text + data[found.end :]
        else:
            data = markdown.cut(data, found.start, found.end, block.lead if _is_set_apart(data, found) else 0)
    return data


def _is_set_apart(data: bytes, found: markdown.Found) -> bool:
    """The line break after a conflict's mark is git's, not ours."""
    line_before = data[: found.start].removesuffix(b"\n").removesuffix(b"\r").rpartition(b"\n")[2]
    return not markdown.conflict_marks(line_before.decode("utf-8", "replace"))


def _without_loose_lines(block: Block, data: bytes) -> bytes:
    old, new = notes.bullets(block.written), notes.bullets(block.wanted)
    shortened = [line for line in new if line not in old]
    changes = {
        line: next((short for short in shortened if all(part in line for part in sentences(notes.unmarked(short)))), "")
        for line in old
        if line not in new
    }
    if block.last_at and not block.wanted:
        changes |= {line: "" for line in layout.entries(block.written)[:1] if line.startswith("## ")}
    return markdown.with_loose_lines(data, changes, "" if block.wanted else block.id)
