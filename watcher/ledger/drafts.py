"""Stretches of talk that got extractive notes in place of a model's, and may yet be upgraded."""

from fnmatch import fnmatchcase
from typing import NamedTuple

from processors.turns import HOUR, short_hash
from watcher import clock
from watcher.ledger import Ledger, blocks
from watcher.ledger.blocks import Block

UPGRADE_WITHIN = 48 * HOUR
_DAILY = "memory/????-??-??.md"


class Draft(NamedTuple):
    n: int
    agent: str
    episode: str
    first_at: int
    last_at: int
    written_at: int
    notes_hash: str
    bad_answers: int


def add(ledger: Ledger, agent_id: str, episode_id: str, first_at: int, last_at: int, bad_answers: int) -> None:
    notes_hash = _notes_hash(ledger, episode_id, first_at, last_at)
    row = (agent_id, episode_id, first_at, last_at, clock.now(), notes_hash, bad_answers)
    ledger.execute("INSERT INTO drafts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", *row)


def of_agent(ledger: Ledger, agent_id: str) -> list[Draft]:
    """One that the model stumbles over comes last, so that it cannot keep the others waiting."""
    rows = ledger.rows("SELECT * FROM drafts WHERE agent = ? ORDER BY bad_answers, first_at", agent_id)
    return list(map(Draft._make, rows))


def is_any_work_left(ledger: Ledger) -> bool:
    """Whether there is a draft, or anything that a model's call left behind."""
    sql = "SELECT 1 FROM drafts UNION ALL SELECT 1 FROM pieces UNION ALL SELECT 1 FROM snapshots LIMIT 1"
    return bool(ledger.value(sql))


def is_untouched(ledger: Ledger, draft: Draft) -> bool:
    """False once its notes were edited, undone or upgraded."""
    is_listed = ledger.value("SELECT 1 FROM drafts WHERE n = ? AND episode = ?", draft.n, draft.episode)
    return bool(is_listed) and draft.notes_hash == _notes_hash(ledger, draft.episode, draft.first_at, draft.last_at)


def count_bad_answer(ledger: Ledger, draft: Draft) -> None:
    ledger.execute("UPDATE drafts SET bad_answers = bad_answers + 1 WHERE n = ?", draft.n)


def drop(ledger: Ledger, episode_id: str, first_at: int, last_at: int) -> None:
    within = "episode = ? AND first_at >= ? AND last_at <= ?"
    ledger.execute(f"DELETE FROM drafts WHERE {within}", episode_id, first_at, last_at)


def blocks_over(ledger: Ledger, episode_id: str, first_at: int, last_at: int) -> list[Block]:
    """The daily notes that stand for any of this stretch."""
    daily = (block for block in blocks.find(ledger, episode=episode_id) if fnmatchcase(block.name, _DAILY))
    return [block for block in daily if block.first_at <= last_at and block.last_at >= first_at]


def _notes_hash(ledger: Ledger, episode_id: str, first_at: int, last_at: int) -> str:
    found = blocks_over(ledger, episode_id, first_at, last_at)
    return short_hash(*(b.wanted if b.state == "planned" else b.seen if b.state == "written" else "" for b in found))
