"""Fold slug files into daily files: back up, plan a block, let the reconciler write it, remove the original."""

import os
import stat
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from processors.memory import blocks as markdown
from processors.memory import slugs
from processors.turns import DAY, short_hash
from watcher import clock, files, merge, shared_files
from watcher.encoding import decode, is_wide
from watcher.gateways.base import Agent
from watcher.ingest import horizon, sources
from watcher.ledger import blocks, changes, episodes, journal, transcripts
from watcher.ledger.blocks import Block
from watcher.memory.ownership import Ownership
from watcher.merge import wording
from watcher.merge.backups import Backups, identify
from watcher.merge.wording import Content, Left, slug_reader
from watcher.notes import reconcile, saving
from watcher.report import Report
from watcher.sidecar import Sidecar

NOT_THE_HOOKS = "the session-memory hook did not write it (--all takes it)"


class Outcome(NamedTuple):
    merged: list[dict[str, object]]
    left: list[dict[str, str]]


class SlugFile(NamedTuple):
    path: Path
    data: bytes
    id: str
    slug: slugs.Slug | None


class Merger:
    """All that one merger does is one change, so that one `undo` reverses it."""

    def __init__(self, sidecar: Sidecar, agent: Agent, report: Report, keep: bool = False) -> None:
        self.sidecar, self.agent, self.report, self.ledger = sidecar, agent, report, sidecar.ledger
        self.keep = keep or sidecar.settings(agent).merge.keep
        self.backups = Backups(sidecar)
        self.outcome = Outcome([], [])
        self._change = 0

    @cached_property
    def _ownership(self) -> Ownership:
        return Ownership(self.sidecar, self.agent)

    def read(self, found: dict[Path, os.stat_result]) -> list[SlugFile]:
        """The files that are not merged yet, or whose merge was cut short."""
        unmerged = []
        for path, status in found.items():
            if not stat.S_ISREG(status.st_mode):
                self.leave(path, "it is not a plain file")
            elif path.name.endswith("-progress.md"):
                self.leave(path, "it is a progress file")
            else:
                with self.report.attempt("read", path):
                    data = shared_files.read(path)
                    slug = slugs.parse(decode(data), self.agent.zone)
                    unmerged.append(SlugFile(path, data, identify(self.agent, path.name, data), slug))
        return [file for file in unmerged if not (self._block_of(file) and self.backups.records[file.id]["kept"])]

    def is_undone(self, file: SlugFile) -> bool:
        return bool(self.backups.records.get(file.id, {}).get("undone"))

    def is_begun(self, file: SlugFile) -> bool:
        return self._block_of(file) is not None

    def leave(self, path: Path, why: str) -> None:
        self.outcome.left.append({"file": str(path), "why": why})

    def merge(self, chosen: Sequence[SlugFile]) -> None:
        unread = self._read_transcripts({file.slug.session_id: file.slug.at for file in chosen if file.slug})
        for done, file in enumerate(sorted(chosen, key=lambda file: file.slug.at if file.slug else 0)):
            self.report.progress(f"Merging {self.agent.id}", done, len(chosen))
            with self.ledger.lock(), self.report.attempt("merge", file.path):
                try:
                    if file.slug and file.slug.session_id in unread:
                        raise Left("its transcript cannot be read, and may hold the same talk")
                    if file.path.exists() and file.path.read_bytes() == file.data:
                        self._finish(file, self._begun(file) or self._plan(file))
                except Left as why:
                    self.leave(file.path, str(why))

    def _read_transcripts(self, sessions: dict[str, int]) -> set[str]:
        """A file may be older than passes reach. Returns the sessions whose transcripts could not be read."""
        if not sessions:
            return set()
        if (earliest := min(sessions.values()) - 2 * DAY) < horizon.current(self.ledger):
            sources.ingest(self.sidecar, self.agent, reading := Report(self.report.progress), earliest)
            self.report.errors += [error for error in reading.errors if error not in self.report.errors]
        if any(isinstance(source, Exception) for source in self.sidecar.gateway.sources(self.agent)):
            return set(sessions)
        return {read.session_id for read in transcripts.of_agent(self.ledger, self.agent.id) if read.error}

    def _block_of(self, file: SlugFile) -> Block | None:
        block = blocks.get(self.ledger, file.id) if file.id in self.backups.records else None
        return block if block and block.wanted and not self.is_undone(file) else None

    def _begun(self, file: SlugFile) -> Block | None:
        """Another process may have merged the file since it was read."""
        if blocks.get(self.ledger, file.id):
            self.backups = Backups(self.sidecar)
        return self._block_of(file)

    def _plan(self, file: SlugFile) -> Block:
        content = self._content(file)
        episode_id = content.episode.id if content.episode else ""
        block = Block(file.id, 0, self.agent.id, f"memory/{content.day}.md", episode_id and f"e={episode_id}")
        block = block._replace(episode=episode_id, wanted=self._without_repeats(episode_id, content.body))
        kept = self.keep or content.holds_forgotten_text
        if why := self._objection(file, block, kept):
            raise Left(why)
        created = not (self.agent.workspace / block.name).exists()
        flushed = self._flush(content)
        session, key, at = (file.slug.session_id, file.slug.key, file.slug.at) if file.slug else ("", "", 0)
        record = {"kind": "merge", "id": file.id, "agent": self.agent.id, "session": session, "key": key, "at": at}
        self.backups.records[file.id] = record | {"kept": kept, "created": created, "undone": False}
        journal.append(self.ledger, [self.backups.records[file.id]])
        if not kept and not self.sidecar.dry_run:
            self.backups.store(file.id, file.path, file.data)
        with self.ledger.transaction(durable=True):
            merge.know_session(self.sidecar, self.agent, record)
            return blocks.save(self.ledger, block._replace(change=self._log(flushed)))

    def _content(self, file: SlugFile) -> Content:
        if why := self._ownership.agent_refusal:
            raise Left(why)
        if file.slug:
            return wording.of_session_file(self._ownership, file.path.name, decode(file.data), file.slug)
        return wording.of_own_file(self._ownership, file.path.name, decode(file.data))

    def _without_repeats(self, episode_id: str, body: str) -> str:
        """Two files may tell of one session, as when a kept file is edited."""
        others = blocks.find(self.ledger, episode=episode_id, last_at=0) if episode_id else []
        known = {line for other in others for line in other.wanted.split("\n")[2:]}
        return "\n".join(line for line in body.split("\n") if line not in known)

    def _objection(self, file: SlugFile, block: Block, kept: bool) -> str:
        if f"memory/{file.path.name}" in self._untrusted:
            return "the gateway marks it untrusted"
        if (earlier := blocks.get(self.ledger, block.id)) and earlier.state == "planned":
            return "its earlier block is still to be taken out"
        # A mark outlives its file, and would make the next file of that name untrusted.
        is_past = file.slug and file.slug.at + merge.SETTLE <= clock.now() and not merge.settles_at(file.path.stat())
        stays_unused = is_past and slug_reader(self.sidecar).is_named_by_the_minute(file.path)
        why = objection(self.sidecar, self.agent, block, block.wanted, self._unwritten(block))
        return why or ("" if kept or stays_unused else self.sidecar.gateway.objection(self.agent, file.path, 0))

    def _unwritten(self, block: Block) -> list[Block]:
        """In a dry run, the blocks that a real merge would have offered to this daily file by now."""
        if not self.sidecar.dry_run:
            return []
        found = blocks.displaced(self.ledger, self.agent.id, name=block.name, state=("planned", "written"))
        return [other for other in found if other.wanted]

    @cached_property
    def _untrusted(self) -> set[str]:
        return slug_reader(self.sidecar).untrusted(self.agent)

    def _flush(self, content: Content) -> list[int]:
        """Messages are left out only because the notes have their facts. Returns the changes that this took."""
        newest = changes.newest_id(self.ledger)
        for source in content.sources:
            episode = episodes.get(self.ledger, source.id)
            is_its_own = content.episode is not None and source.id == content.episode.id
            if episode and episode.state in ("pending", "failed") and (is_its_own or episode.is_over):
                saving.flush_episode(self._ownership, episode, self.report)
        return changes.flushes_after(self.ledger, newest)

    def _log(self, flushed: list[int]) -> int:
        self._change = self._change or changes.add(self.ledger, self.agent.id, "merge", "")
        for flush_id in flushed:
            changes.absorb(self.ledger, self._change, flush_id)
        number = blocks.count(self.ledger, change=self._change, last_at=0) + 1
        summary = "a slug file into its daily file" if number == 1 else f"{number:,} slug files into their daily files"
        changes.update(self.ledger, self._change, summary=summary)
        return self._change

    def _finish(self, file: SlugFile, block: Block) -> None:
        kept = self.backups.records[file.id]["kept"]
        if not self.sidecar.dry_run:
            reconcile.reconcile(self.sidecar, self.agent, self.report, block.episode)
            planned = blocks.find(self.ledger, episode=block.episode, state="planned")
            if any(block.episode or other.id == block.id for other in planned):
                raise Left("its notes are not written yet")
            if not kept:
                self._remove(file)
        target = self.agent.workspace / block.name
        self.outcome.merged.append({"file": str(file.path), "into": str(target), "kept": kept})

    def _remove(self, file: SlugFile) -> None:
        if not self.backups.find(file.id):
            raise Left("it is merged, but its backup is gone")
        if file.path.read_bytes() != file.data:
            raise Left("it changed while it was being merged")
        file.path.unlink()
        files.sync_folder(file.path.parent)


def objection(sidecar: Sidecar, agent: Agent, block: Block, body: str, earlier: Sequence[Block] = ()) -> str:
    """Why the reconciler would not put this block in its daily file, after those of `earlier` that it takes."""
    target = agent.workspace / block.name
    if is_wide(data := shared_files.read(target)):
        return f"{block.name} is saved as UTF-16"
    size, why = len(data), ""
    for each, text in [*((other, other.wanted) for other in earlier), (block, body)]:
        grown = data + markdown.separator(data) + markdown.render(each.id, each.tags, text, markdown.newline_of(data))
        if not (why := sidecar.gateway.objection(agent, target, len(grown) - size)):
            data = grown
    return why


def merge_new_files(
    sidecar: Sidecar, agent: Agent, found: dict[Path, os.stat_result], backlog: set[str], report: Report
) -> tuple[int, bool]:
    """Returns how many files of the backlog wait, and whether no new file is still changing."""
    merger, chosen, waiting, is_finished = Merger(sidecar, agent, report), [], 0, True
    for file in merger.read(found):
        if merger.is_begun(file):
            chosen.append(file)
        elif not file.slug or merger.is_undone(file):
            continue
        elif short_hash(file.path.name) in backlog:
            waiting += 1
        elif due_at := merge.settles_at(found[file.path]):
            report.due(due_at)
            is_finished = False
        else:
            chosen.append(file)
    merger.merge(chosen)
    if merged := merger.outcome.merged:
        merge.tally(report, "merged", len(merged))
        verb = "would be" if sidecar.dry_run else "was"
        report.notices += [f"A slug file {verb} merged into {entry['into']}." for entry in merged]
    return waiting, is_finished
