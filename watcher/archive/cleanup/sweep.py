"""Check, copy, verify and only then remove, a file at a time."""

import stat
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC
from pathlib import Path

from watcher import clock
from watcher.archive import vault
from watcher.archive.cleanup.checks import CHANGED, Checks
from watcher.archive.vault import packed
from watcher.archive.vault.packed import Label
from watcher.files import stamp, sync_folder
from watcher.gateways.capabilities import Leftover
from watcher.ingest.erasures import FOREVER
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
        self.saved: dict[Path, tuple[str, list[Episode]]] = {}  # path -> its stamp then, and its episodes
        self.gone: dict[Path, str] = {}  # path -> session id
        stored = vault.listing(self.sidecar.home, self.report, self.agent.id)
        self.earlier = {(s.label.path, s.label.sha256): s.file for s in stored}

    def run(self, cutoff: int) -> None:
        tidier = self.checks.tidier
        if not self.sidecar.dry_run:
            with self.ledger.lock():
                vault.remove_drafts(self.sidecar.home)
        self._each("Saving", tidier.transcripts(self.agent), cutoff, self._save)
        if self.saved:
            # Saving can take long, so the gateway is asked again what it uses.
            saved = [leftover for leftover in tidier.transcripts(self.agent) if leftover.path in self.saved]
            self._each("Storing", saved, cutoff, self._store_transcript)
        sessions, side_files = set(self.gone.values()), tidier.side_files(self.agent, self.gone)
        following = [leftover for leftover in side_files if leftover.source.session_id in sessions]
        strays = [leftover for leftover in side_files if leftover.source.session_id not in sessions]
        self._each("Storing", following, FOREVER, self._store_side_file)
        self._each("Storing", strays, cutoff, self._store_side_file)

    def _each(self, what: str, leftovers: Sequence[Leftover], cutoff: int, step: Callable[[Leftover], str]) -> None:
        """`step` gives the reason to leave a file, or nothing."""
        chosen = [leftover for leftover in leftovers if self.only is None or leftover.source.name in self.only]
        for done, leftover in enumerate(sorted(chosen, key=lambda leftover: leftover.source.changed_at)):
            self.report.progress(f"{what} {self.agent.id}", done, len(chosen))
            with self.report.attempt("store", leftover.path) as failure:
                if not (why := self.checks.why_not_due(leftover, cutoff)):
                    with self.ledger.lock():
                        # Another cleanup may have it by now, or the gateway may have expired it.
                        why = step(leftover) if leftover.path.exists() else ""
            if failure or why:
                self.outcome.left[leftover.source.name] = "it could not be moved" if failure else why

    def _save(self, leftover: Leftover) -> str:
        found, why = self.checks.episodes_in(leftover)
        if not (why := why or self.checks.why_unsaved(found)):
            self.saved[leftover.path] = (leftover.source.stamp, found)
        return why

    def _store_transcript(self, leftover: Leftover) -> str:
        saved_stamp, found = self.saved[leftover.path]
        if leftover.source.stamp != saved_stamp:
            return CHANGED
        return self.checks.why_not_kept(leftover, found) or self._move(leftover, found, is_transcript=True)

    def _store_side_file(self, leftover: Leftover) -> str:
        found = episodes.find(self.ledger, agent=self.agent.id, session_id=leftover.source.session_id)
        return self.checks.why_not_kept(leftover, found) or self._move(leftover, [], is_transcript=False)

    def _move(self, leftover: Leftover, found: Sequence[Episode], is_transcript: bool) -> str:
        path, source = leftover.path, leftover.source
        label, original = self._label(leftover, found, is_transcript), packed.chunks_of(path)
        if self.sidecar.dry_run:
            size = sum(map(len, packed.packed(label, original)))
        elif not (size := self._replace_with_copy(leftover, label, original)):
            return CHANGED
        self.gone[path] = source.session_id
        self.outcome.moved.append(source.name)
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
        folder = vault.make_folder(self.sidecar.home, self.agent.id, self.batch)
        file = folder / (path.name.removesuffix(".zst") + ".zst")
        if file.exists():
            return 0  # a namesake took its place; the next cleanup has a new folder
        stored = packed.write(file, label, original)
        try:
            self._commit_ledger()
            if stamp(path.stat()) != leftover.source.stamp or self.checks.tidier.is_locked(path):
                return 0
            # A cleanup that was cut short may have stored these very bytes already.
            if twin := self.earlier.get((label.path, stored.label.sha256)):
                vault.remove(twin)
            path.unlink()
            sync_folder(path.parent)
            return file.stat().st_size
        finally:
            if path.exists():
                vault.remove(file)

    def _commit_ledger(self) -> None:
        """A durable commit also puts every earlier one on disk: the turns, and that their notes are written."""
        with self.ledger.transaction(durable=True):
            self.ledger.put("stored", f"{self.batch}:{len(self.gone)}")  # a commit that changes nothing syncs nothing
            if not self.change:
                summary = f"transcripts moved to store/{self.agent.id}/{self.batch}"
                self.change = changes.add(self.ledger, self.agent.id, "cleanup", summary, {"batch": self.batch})
