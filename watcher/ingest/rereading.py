"""Correct the stored turns while their transcripts are read again under newer rules. A turn keeps its id."""

import re
from collections.abc import Sequence

from processors.turns import Summary, Turn
from watcher.gateways.base import Agent, Source
from watcher.ingest.erasures import cut_turn, needle_of
from watcher.ledger import Ledger, episodes, items, journal, senders, summaries, transcripts, turns
from watcher.ledger.turns import Only

EDITION = 2  # raise it when a transcript would be read, cleaned or redacted differently
MISREAD = "misread:"  # in `meta`, before the id of a noted item that no person said


def is_outdated(ledger: Ledger, agent: Agent) -> bool:
    """Ask before reading anything, since it gives a new ledger today's edition."""
    name = f"edition:{agent.id}"
    if ledger.get(name) is None and not episodes.count(ledger, agent=agent.id):
        ledger.put(name, EDITION)
    return awaits_renewal(ledger, agent)


def awaits_renewal(ledger: Ledger, agent: Agent) -> bool:
    return bool((ledger.get(f"edition:{agent.id}") or 1) < EDITION)


class Rereading:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._forgets = [record for record in journal.records(ledger, "forget") if "digest" in record]
        self._cut = {turn_id for record in self._forgets for turn_id in record["turns"]}
        self._seen: dict[str, set[str]] = {}
        self._spans: dict[str, list[tuple[int, int]]] = {}

    def correct(self, episode_id: str, run: Sequence[Turn], source: Source) -> list[Turn]:
        """Returns the turns that are not stored yet."""
        self._seen.setdefault(episode_id, set()).update(turn.id for turn in run)
        if run:
            self._spans.setdefault(episode_id, []).append((run[0].at, source.changed_at))
        unknown: list[Turn] = []
        for turn in run:
            stored = turns.get(self._ledger, episode_id, turn.id)
            if not stored:
                unknown += filter(None, [self._less_forgotten(turn)])
            elif stored._replace(at=turn.at) != turn:
                self._revise(episode_id, stored, turn)
        return unknown

    def correct_summary(self, episode_id: str, summary: Summary) -> None:
        if not self._forgets:  # forgotten words may be unrecognisable in the new text
            summaries.reword(self._ledger, episode_id, summary.id, summary.text)

    def finish(self) -> None:
        """Set aside what the transcripts still span but no longer give as talk, and list the senders anew."""
        ledger = self._ledger
        for episode_id, spans in self._spans.items():
            with ledger.transaction():
                start, end = min(start for start, _ in spans), max(end for _, end in spans)
                stored = turns.latest(ledger, episode_id, -1, Only.VISIBLE, Only.TALK, since=start, until=end)
                for turn in () if transcripts.is_damaged(ledger, episode_id) else stored:
                    if turn.id not in self._seen[episode_id]:
                        self._disown_items(episode_id, turn, "")
                        turns.set_active(ledger, episode_id, turn.id, False)
                senders.list_anew(ledger, episode_id)

    def _revise(self, episode_id: str, stored: Turn, turn: Turn) -> None:
        kept = self._less_forgotten(turn) if stored.text and turn.id not in self._cut else None
        if kept is None:  # what was erased or cut stays so
            kept = stored._replace(sender=turn.sender, is_owner=turn.is_owner)
        turns.revise(self._ledger, episode_id, kept)
        if kept.text != stored.text:
            self._disown_items(episode_id, stored, kept.text)

    def _less_forgotten(self, turn: Turn) -> Turn | None:
        """A forget lists the turns that held its words then. The new rules may find them in others."""
        kept: Turn | None = turn
        for record in self._forgets:
            if kept and turn.at <= record["until"]:
                kept = cut_turn(needle_of(record), kept) if needle_of(record).is_in(kept.text) else kept
        return kept

    def _disown_items(self, episode_id: str, stored: Turn, text: str) -> None:
        kept = _words(text)
        lost = _words(stored.text) - kept
        for entry in items.find(self._ledger, episode=episode_id, turn=stored.id):
            words = _words(entry.item.text)
            if text and len(words & lost) <= len(words & kept):
                continue
            if entry.block:
                self._ledger.put(MISREAD + entry.item.id, True)
            else:
                items.delete(self._ledger, [entry])


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
