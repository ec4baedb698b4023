"""Check, copy, verify and only then remove, a file at a time."""

import stat
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC
from pathlib import Path

from watcher import clock
from watcher.files import stamp, sync_folder
from watcher.gateways.tidying import Leftover
from watcher.jobs import store, store_file
from watcher.jobs.cleanup_checks import CHANGED, Checks
from watcher.jobs.erasures import FOREVER
from watcher.jobs.store_file import Label
from watcher.ledger import changes, episodes
from watcher.ledger.episodes import Episode


@dataclass
class Outcome:
    moved: list[str] = field(default_factory=list)
    left: dict[str, str] = field(default_factory=dict)  # path -> why
    purged: list[str] = field(default_factory=list)
    bytes_won: int = 0


class Sweep:
    """One agent's cleanup. Its files share a folder in the store, and one entry in the log."""

    def __init__(self, checks: Checks, outcome: Outcome, only: Collection[str] | None) -> None:
        self.checks, self.outcome, self.only = checks, outcome, only
        self.sidecar, self.agent, self.ledger, self.report = checks.sidecar, checks.agent, checks.ledger, checks.report
        self.batch = clock.local(clock.now(), UTC).strftime("%Y-%m-%dT%H-%M-%S.%f")[:-3] + "Z"
        self.change = 0
        self.gone: dict[Path, str] = {}  # path -> session id
        stored = store.listing(self.sidecar.home, self.report, self.agent.id)
        self.earlier = {(s.label.path, s.label.sha256): s.file for s in stored}

    def run(self, cutoff: int) -> None:
        tidier = self.checks.tidier
        if not self.sidecar.dry_run:
            with self.ledger.lock():
                store.remove_drafts(self.sidecar.home)
        transcripts = sorted(tidier.transcripts(self.agent), key=lambda leftover: leftover.source.changed_at)
        for done, leftover in enumerate(transcripts):
            self.report.progress(f"Cleaning up {self.agent.id}", done, len(transcripts))
            self._consider(leftover, cutoff, is_transcript=True)
        sessions = set(self.gone.values())
        for leftover in tidier.side_files(self.agent, self.gone):
            is_wanted_now = leftover.source.session_id in sessions
            self._consider(leftover, FOREVER if is_wanted_now else cutoff, is_transcript=False)

    def _consider(self, leftover: Leftover, cutoff: int, is_transcript: bool) -> None:
        name = leftover.source.name
        if self.only is not None and name not in self.only:
            return
        with self.report.attempt("store", leftover.path) as failure:
            why = self.checks.why_not_due(leftover, cutoff) or self._take(leftover, is_transcript)
        if failure or why:
            self.outcome.left[name] = "it could not be moved" if failure else why
        elif leftover.path in self.gone:
            self.outcome.moved.append(name)

    def _take(self, leftover: Leftover, is_transcript: bool) -> str:
        checks = self.checks
        with self.ledger.lock():
            if not leftover.path.exists():
                return ""  # another cleanup has it, or the gateway expired it
            if not is_transcript:
                found = episodes.select(
                    self.ledger, "agent = ? AND session_id = ?", self.agent.id, leftover.source.session_id
                )
                return checks.why_not_kept(leftover, found) or self._move(leftover, [], is_transcript)
            found, why = checks.episodes_in(leftover)
            why = why or checks.why_not_kept(leftover, found) or checks.why_unsaved(found)
            return why or self._move(leftover, found, is_transcript)

    def _move(self, leftover: Leftover, found: Sequence[Episode], is_transcript: bool) -> str:
        path, source = leftover.path, leftover.source
        label, original = self._label(leftover, found, is_transcript), store_file.chunks_of(path)
        if self.sidecar.dry_run:
            size = sum(map(len, store_file.packed(label, original)))
        elif not (size := self._replace_with_copy(leftover, label, original)):
            return CHANGED
        self.gone[path] = source.session_id
        self.outcome.bytes_won += source.size - size
        return ""

    def _label(self, leftover: Leftover, found: Sequence[Episode], is_transcript: bool) -> Label:
        status, source = leftover.path.stat(), leftover.source
        keys = {episode.key for episode in found}
        return Label(
            agent=self.agent.id,
            path=source.name,
            session=source.session_id,
            key=keys.pop() if len(keys) == 1 else "",
            is_transcript=is_transcript,
            episodes=[[episode.session_id, episode.entry] for episode in found],
            changed_at=source.changed_at,
            mode=stat.S_IMODE(status.st_mode),
            mtime_ns=status.st_mtime_ns,
        )

    def _replace_with_copy(self, leftover: Leftover, label: Label, original: Iterator[bytes]) -> int:
        """The size of the copy, or zero if the original had to stay."""
        path = leftover.path
        folder = store.make_folder(self.sidecar.home, self.agent.id, self.batch)
        file = folder / (path.name.removesuffix(".zst") + ".zst")
        if file.exists():
            return 0  # a namesake took its place; the next cleanup has a new folder
        stored = store_file.write(file, label, original)
        try:
            self._commit_ledger()
            if stamp(path.stat()) != leftover.source.stamp or self.checks.tidier.is_locked(path):
                return 0
            # A cleanup that was cut short may have stored these very bytes already.
            if twin := self.earlier.get((label.path, stored.label.sha256)):
                store.remove(twin)
            path.unlink()
            sync_folder(path.parent)
            return file.stat().st_size
        finally:
            if path.exists():
                store.remove(file)

    def _commit_ledger(self) -> None:
        """A durable commit also puts every earlier one on disk: the turns, and that their notes are written."""
        with self.ledger.transaction(durable=True):
            self.ledger.put("stored", f"{self.batch}:{len(self.gone)}")  # a commit that changes nothing syncs nothing
            if not self.change:
                summary = f"transcripts moved to store/{self.agent.id}/{self.batch}"
                self.change = changes.add(self.ledger, self.agent.id, "cleanup", summary, {"batch": self.batch})
