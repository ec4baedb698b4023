"""Why a file may not go to our store yet."""

from collections.abc import Sequence

from watcher.gateways.base import Opening, Position
from watcher.gateways.capabilities import Leftover, Tidier
from watcher.ingest import bind
from watcher.ingest.erasures import covers, needle_of
from watcher.ledger import blocks, episodes, journal, transcripts, turns
from watcher.ledger.episodes import Episode
from watcher.ledger.turns import Only
from watcher.memory.ownership import Ownership
from watcher.notes import saving
from watcher.report import Report

TOO_NEW = "not old enough"
CHANGED = "it changed while we looked"
DELETED = "deleted in the gateway, so we keep no copy"
FORGOTTEN = "it holds forgotten talk, so we keep no copy"
DAMAGED = "it has damaged lines (`holdover repair` writes a sound copy)"


class Checks:
    """Each `why_` method gives the reason to leave a file, or nothing."""

    def __init__(self, ownership: Ownership, tidier: Tidier, report: Report) -> None:
        self.ownership, self.tidier, self.report = ownership, tidier, report
        self.sidecar, self.agent, self.ledger = ownership.sidecar, ownership.agent, ownership.sidecar.ledger

    def why_not_due(self, leftover: Leftover, cutoff: int) -> str:
        if leftover.in_use:
            return leftover.in_use
        if leftover.source.deleted:
            return DELETED
        if leftover.source.changed_at > cutoff:
            return TOO_NEW
        if (self.ledger.get(f"restored:{leftover.source.name}") or 0) > cutoff:
            return "restored lately"
        return "locked" if self.tidier.is_locked(leftover.path) else ""

    def episodes_in(self, leftover: Leftover) -> tuple[list[Episode], str]:
        """The transcript's episodes, or why we cannot be sure that the ledger has all of it."""
        source = leftover.source
        read = transcripts.get(self.ledger, self.agent.id, source.name)
        if read.error or read.lost_lines or read.stamp != source.stamp:
            return [], "it cannot be read" if read.error else DAMAGED if read.lost_lines else CHANGED
        # The ledger knows only a file's last session, and waits for a torn last line to be finished.
        ids: dict[str, None] = {}
        for record in self.tidier.read_finished(leftover.path):
            if isinstance(record, Opening):
                ids[episodes.identify(self.agent.id, record.session_id, record.entry)] = None
            elif isinstance(record, Position) and record.lost_lines:
                return [], DAMAGED
        found = [episode for episode_id in ids if (episode := episodes.get(self.ledger, episode_id))]
        if source.size and not ids:
            return [], "it holds no transcript"
        return found, CHANGED if len(found) < len(ids) else ""

    def why_not_kept(self, leftover: Leftover, found: Sequence[Episode]) -> str:
        """What must stay out of our folder. Ask under the lock, or a forget may come in between."""
        keys = {leftover.key, *(episode.key for episode in found)}
        if any(episode.deleted for episode in found):
            return DELETED
        if any(self.sidecar.audience(self.agent, key).kind == "excluded" for key in keys):
            return "excluded, so we keep no copy"
        return FORGOTTEN if self._holds_forgotten_talk(leftover, found) else ""

    def why_unsaved(self, found: Sequence[Episode]) -> str:
        """Flushes the episodes first."""
        for episode in found:
            if not episode.is_over or (not episode.key and bind.may_yet_be_indexed(episode)):
                return "it may still be in use"
            if episode.state in ("pending", "failed"):
                saving.flush_episode(self.ownership, episode, self.report)
            if why := self._why_notes_wait(episode):
                return f"its notes are not written: {why}"
        return ""

    def _why_notes_wait(self, episode: Episode) -> str:
        ledger, ownership = self.ledger, self.ownership
        if ownership.why_not_remembered(episode) or not episode.last_turn_at:
            return ""
        if turns.exist(ledger, episode.id, Only.NEW):
            return "it has unsaved turns"
        wants_notes = ownership.settings.flush.via != "off"
        if wants_notes and ownership.agent_refusal and turns.exist(ledger, episode.id, Only.HELD):
            return ownership.agent_refusal
        planned = blocks.find(ledger, episode=episode.id, state="planned")
        return f"cannot write {planned[0].name} yet" if planned and not self.sidecar.dry_run else ""

    def _holds_forgotten_talk(self, leftover: Leftover, found: Sequence[Episode]) -> bool:
        journal.replay(self.ledger)
        started_at = min((episode.started_at for episode in found), default=0)
        needles = []
        for record in journal.records(self.ledger, "forget"):
            if any(covers(record, episode) or episode.id in record.get("episodes", ()) for episode in found):
                return True
            if (record.get("agent"), record.get("session")) == (self.agent.id, leftover.source.session_id):
                return True
            if "digest" in record and started_at <= record["until"]:
                needles.append(needle_of(record))
        # The text may be in a tool's result, which the ledger never held.
        lines = self.tidier.lines_without(leftover.path, (), lambda text: any(n.is_in(text) for n in needles))
        return bool(needles) and not all(lines)
