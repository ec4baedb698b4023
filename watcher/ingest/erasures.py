"""What forgets and pauses keep out of the ledger, however often a transcript is read again."""

from itertools import takewhile
from typing import NamedTuple

from processors.memory import notes
from processors.needle import FIRST_FORM, Needle
from processors.turns import Summary, Turn
from watcher import clock
from watcher.ledger import Ledger, episodes, journal, turns
from watcher.ledger.blocks import Block
from watcher.ledger.episodes import Episode
from watcher.ledger.turns import Only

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
        self._ledger, self._episode_id, self._started_at = ledger, episode.id, episode.started_at
        self._pauses = [(start, end) for start, end in pauses(ledger) if end > start]
        self._matches = [record for record in records if "digest" in record]
        self._periods = [(-FOREVER, record["until"] + 1) for record in records if covers(record, episode)]
        self._periods += self._pauses

    def turns(self, run: list[Turn]) -> list[Turn]:
        for start, end in self._pauses:
            run = self._without_late_replies(run, start, end)
        for start, end in self._periods:
            run = [turn for turn in run if not start <= turn.at < end]
        for record in self._matches:
            needle, listed = needle_of(record), set(record["turns"])
            kept = (cut_turn(needle, turn) if turn.id in listed else turn for turn in run)
            run = [turn for turn in kept if turn is not None]
        return run

    def _without_late_replies(self, run: list[Turn], start: int, end: int) -> list[Turn]:
        """Until the first message after a pause, the agent may be answering what was said during it."""
        was_spoken_in = f"paused:{self._episode_id}:{start}"  # the reply may be read in a later pass
        if any(turn.role == "user" and start <= turn.at < end for turn in run):
            self._ledger.put(was_spoken_in, True)
        late = list(takewhile(lambda turn: turn.role != "user", (turn for turn in run if turn.at >= end)))
        if not late or not self._ledger.get(was_spoken_in):
            return run
        is_asked = turns.latest(self._ledger, self._episode_id, 1, Only.PROMPTS, since=end, until=late[0].at)
        return run if is_asked else [turn for turn in run if turn not in late]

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
