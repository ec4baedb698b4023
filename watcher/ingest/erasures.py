"""What forgets and pauses keep out of the ledger, however often a transcript is read again."""

from typing import NamedTuple

from processors.memory import notes
from processors.needle import FIRST_FORM, Needle
from processors.turns import Summary, Turn
from watcher import clock
from watcher.ledger import Ledger, episodes, journal
from watcher.ledger.blocks import Block
from watcher.ledger.episodes import Episode

FOREVER = 2**62


class Forget(NamedTuple):
    """With a needle: text said up to `until`. Without: what `agent`'s `session` (or its `entry`) said by then."""

    record: journal.Record
    needle: Needle | None


def needle_of(record: journal.Record) -> Needle:
    return Needle(
        record["salt"],
        record["length"],
        record["digest"],
        "",
        record.get("form", FIRST_FORM),
        record.get("whole_words", False),
    )


def covers(record: journal.Record, episode: Episode) -> bool:
    """Whether this is a forget of the episode, or of its whole session."""
    same_session = (record.get("agent"), record.get("session")) == (episode.agent, episode.session_id)
    return same_session and record.get("entry", episode.entry) == episode.entry


def unforgotten(ledger: Ledger, block: Block, body: str) -> str:
    """What the forgets leave of a copy of this block, which may be older than they are."""
    own = episodes.find(ledger, id=block.episode)
    for record in journal.records(ledger, "forget"):
        if block.first_at > record["until"]:
            continue
        if "digest" in record:
            body = notes.without_needle(body, needle_of(record))
        elif any(covers(record, episode) for episode in own):
            return ""
    return body


def pauses(ledger: Ledger) -> list[tuple[int, int]]:
    """Each record ends the pause before it, so `resume` is a pause of no length."""
    records = journal.records(ledger, "pause")
    next_starts = [record["at"] for record in records[1:]] + [FOREVER]
    return [(record["at"], min(record["until"], end)) for record, end in zip(records, next_starts, strict=False)]


def paused_until(ledger: Ledger) -> int | None:
    return next((end for start, end in pauses(ledger) if start <= clock.now() < end), None)


class Erasures:
    def __init__(self, ledger: Ledger, episode: Episode) -> None:
        records = journal.records(ledger, "forget")
        self._started_at = episode.started_at
        self._matches = [record for record in records if "digest" in record]
        self._periods = [(-FOREVER, record["until"] + 1) for record in records if covers(record, episode)]
        self._periods += [(start, end) for start, end in pauses(ledger) if end > start]

    def turns(self, turns: list[Turn]) -> list[Turn]:
        for start, end in self._periods:
            turns = [turn for turn in turns if not start <= turn.at < end]
        for record in self._matches:
            needle, listed = needle_of(record), set(record["turns"])
            kept = (cut_turn(needle, turn) if turn.id in listed else turn for turn in turns)
            turns = [turn for turn in kept if turn is not None]
        return turns

    def summary(self, summary: Summary) -> Summary | None:
        """A summary retells its whole episode, so even a later one is held to an earlier forget."""
        if any(start <= summary.at and end > min(self._started_at, summary.at) for start, end in self._periods):
            return None
        text = summary.text
        for record in self._matches:
            if self._started_at <= record["until"]:
                text = needle_of(record).cut_from(text)
        return summary._replace(text=text) if text else None


def cut_turn(needle: Needle, turn: Turn) -> Turn | None:
    if needle.is_in(turn.path):
        return None
    text = needle.cut_from(turn.text)
    return turn._replace(text=text, sender_name=needle.cut_from(turn.sender_name)) if text else None
