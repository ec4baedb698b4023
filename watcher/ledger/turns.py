"""Turns.

A turn is `new` until it is digested; then `saved`, or `held` if its items may reach a handoff but no notes.
One on an abandoned branch is `abandoned`. One that must not be remembered is `erased` and has no text.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

import orjson

from processors.turns import MINUTE, Turn
from watcher.ledger import Ledger

_COLUMNS = ", ".join(Turn._fields)
_SELECT = f"SELECT {_COLUMNS} FROM turns"
VISIBLE = "state IN ('new', 'saved', 'held')"
EVER = 2**63 - 1


class Only(StrEnum):
    """The ways to narrow down an episode's turns."""

    ANY = "1"
    VISIBLE = VISIBLE
    NEW = "state = 'new'"
    HELD = "state = 'held'"
    SAVED = "state = 'saved'"
    DIGESTED = "state IN ('saved', 'held')"
    ERASED = "state = 'erased'"
    NOT_ERASED = "state != 'erased'"
    NOT_ABANDONED = "state != 'abandoned'"
    TALK = "role != 'tool'"
    PROMPTS = "role = 'user'"
    WITH_TEXT = "text != ''"
    WITH_PATH = "path != ''"


class Count(NamedTuple):
    at: int
    state: str  # of the turns
    messages: int


def add(ledger: Ledger, episode_id: str, turns: Sequence[Turn]) -> int:
    # sqlite3 binds None and bools several times more slowly than integers.
    added = ledger.execute_many(
        f"INSERT OR IGNORE INTO turns ({_COLUMNS}, episode) VALUES (?, ?, ?, ?, ?, ?, nullif(?, -1), ?, ?, ?, ?)",
        [(*turn[:6], _owner_flag(turn), turn.tool, turn.path, int(turn.failed), episode_id) for turn in turns],
    )
    if added:
        human = [turn for turn in turns if turn.role == "user"]
        senders = {(episode_id, turn.sender, _owner_flag(turn)) for turn in human}
        ledger.execute_many("INSERT OR IGNORE INTO senders VALUES (?, ?, ?)", senders)
        ledger.execute(
            """UPDATE episodes SET state = 'pending', why = '', ended_at = iif(?2 > ended_at, NULL, ended_at),
               last_turn_at = max(last_turn_at, ?1), last_human_at = max(last_human_at, ?2) WHERE id = ?3""",
            *(max(turn.at for turn in turns), max((turn.at for turn in human), default=0), episode_id),
        )
    return added


def get(ledger: Ledger, episode_id: str, turn_id: str) -> Turn | None:
    return next(_turns(ledger.rows(f"{_SELECT} WHERE episode = ? AND id = ?", episode_id, turn_id)), None)


def revise(ledger: Ledger, episode_id: str, turn: Turn) -> None:
    ledger.execute(
        "UPDATE turns SET text = ?, sender = ?, sender_name = ?, is_owner = ?, path = ? WHERE episode = ? AND id = ?",
        *(turn.text, turn.sender, turn.sender_name, turn.is_owner, turn.path, episode_id, turn.id),
    )


def set_active(ledger: Ledger, episode_id: str, record_id: str, active: bool) -> None:
    where = "WHERE episode = ? AND id = ?"
    ledger.execute(f"UPDATE summaries SET active = ? {where}", active, episode_id, record_id)
    if not active:
        ledger.execute(f"UPDATE turns SET state = 'abandoned' {where} AND {VISIBLE}", episode_id, record_id)
        ledger.execute("DELETE FROM items WHERE episode = ? AND turn = ? AND block IS NULL", episode_id, record_id)
    elif ledger.execute(
        f"UPDATE turns SET state = 'new' {where} AND state = 'abandoned'", episode_id, record_id
    ).rowcount:
        ledger.execute("UPDATE episodes SET state = 'pending', why = '' WHERE id = ?", episode_id)


def unsaved(ledger: Ledger, episode_id: str, limit: int, since: int = 0) -> list[Turn]:
    where = "episode = ? AND at >= ? AND state = 'new' ORDER BY at, n LIMIT ?"
    return list(_turns(ledger.rows(f"{_SELECT} WHERE {where}", episode_id, since, limit)))


def latest(
    ledger: Ledger, episode_id: str, limit: int, *only: Only, since: int = -EVER, until: int = EVER
) -> list[Turn]:
    """The last of the turns, oldest first; all of them with a limit of -1."""
    sql = f"{_SELECT} {_within(only)} ORDER BY at DESC, n DESC LIMIT ?"
    return list(_turns(reversed(ledger.rows(sql, episode_id, since, until, limit))))


def stream(ledger: Ledger, episode_id: str, *only: Only) -> Iterator[Turn]:
    """The visible ones, unless told otherwise."""
    return _turns(
        ledger.execute(f"{_SELECT} {_within(only or [Only.VISIBLE])} ORDER BY at, n", episode_id, -EVER, EVER)
    )


def first_at(ledger: Ledger, episode_id: str, *only: Only, since: int = -EVER, until: int = EVER) -> int | None:
    at: int | None = ledger.value(f"SELECT min(at) FROM turns {_within(only)}", episode_id, since, until)
    return at


def exist(ledger: Ledger, episode_id: str, *only: Only, since: int = -EVER, until: int = EVER) -> bool:
    return first_at(ledger, episode_id, *only, since=since, until=until) is not None


def count(ledger: Ledger, episode_id: str) -> int:
    return int(ledger.value("SELECT count(*) FROM turns WHERE episode = ?", episode_id))


def last_read_at(ledger: Ledger, agent_id: str) -> int:
    """The time of the turn that was stored last."""
    sql = "SELECT at FROM turns CROSS JOIN episodes ON episodes.id = episode WHERE agent = ? ORDER BY n DESC LIMIT 1"
    return int(ledger.value(sql, agent_id) or 0)


def renew(ledger: Ledger, episode_id: str, only: Only, since: int = -EVER, until: int = EVER) -> int:
    """Have them digested again."""
    return ledger.execute(f"UPDATE turns SET state = 'new' {_within([only])}", episode_id, since, until).rowcount


def delete_unsaved(ledger: Ledger, episode_id: str) -> None:
    ledger.execute("DELETE FROM turns WHERE episode = ? AND state = 'new'", episode_id)


def messages(ledger: Ledger, episode_id: str) -> list[Turn]:
    """With the erased ones, which have no text but still say whom the next reply answers."""
    return list(stream(ledger, episode_id, Only.NOT_ABANDONED, Only.TALK))


def last_messages(ledger: Ledger, episode_id: str, limit: int) -> list[Turn]:
    return latest(ledger, episode_id, limit, Only.VISIBLE, Only.TALK)


def last_prompts(ledger: Ledger, episode_id: str, limit: int) -> list[Turn]:
    return latest(ledger, episode_id, limit, Only.PROMPTS)


def last_unsaved(ledger: Ledger, episode_id: str, limit: int) -> list[Turn]:
    return latest(ledger, episode_id, limit, Only.NEW)


def last_saved(ledger: Ledger, episode_id: str, limit: int, until: int) -> list[Turn]:
    return latest(ledger, episode_id, limit, Only.SAVED, Only.TALK, until=until)


def saved_with_path(ledger: Ledger, episode_id: str) -> list[Turn]:
    return list(stream(ledger, episode_id, Only.SAVED, Only.WITH_PATH))


def signatures(ledger: Ledger, agent_id: str) -> dict[str, str]:
    """For each episode with messages, a value that changes with them."""
    sql = f"""SELECT episode, count(*) || ':' || sum(at) || ':' || sum(length(text)) FROM turns
        WHERE episode IN (SELECT id FROM episodes WHERE agent = ?) AND {VISIBLE} AND role != 'tool' GROUP BY episode"""
    return dict(ledger.rows(sql, agent_id))


def prompt_counts(ledger: Ledger, agent_id: str) -> dict[str, list[Count]]:
    """By episode and quarter of an hour, since every zone's midnight falls between two of those."""
    sql = f"""SELECT episode, min(at), state, count(*) FROM turns
        WHERE episode IN (SELECT id FROM episodes WHERE agent = ?) AND role = 'user'
        AND {VISIBLE} GROUP BY episode, at / ?, state"""
    found: dict[str, list[Count]] = {}
    for episode_id, *fields in ledger.rows(sql, agent_id, 15 * MINUTE):
        found.setdefault(episode_id, []).append(Count(*fields))
    return found


def with_id_starts(ledger: Ledger, id_starts: Collection[str]) -> dict[str, tuple[str, str]]:
    """For each of these first eight digits, the ids of an episode and of its turn."""
    sql = "SELECT episode, id FROM turns WHERE substr(id, 1, 8) IN (SELECT value FROM json_each(?))"
    return {row[1][:8]: row for row in ledger.rows(sql, orjson.dumps(list(id_starts)).decode())} if id_starts else {}


def mark(ledger: Ledger, episode_id: str, turn_ids: Iterable[str], state: str) -> None:
    listed = "id IN (SELECT value FROM json_each(?))"
    sql = f"UPDATE turns SET state = ? WHERE episode = ? AND {listed} AND {VISIBLE}"
    if ids := list(turn_ids):
        ledger.execute(sql, state, episode_id, orjson.dumps(ids).decode())


def erase(ledger: Ledger, episode_id: str, turn_ids: Iterable[str]) -> None:
    """The row stays, so that reading the transcript again does not bring the text back."""
    ledger.execute_many(
        "UPDATE turns SET state = 'erased', text = '', path = '', sender_name = '' WHERE episode = ? AND id = ?",
        [(episode_id, turn_id) for turn_id in turn_ids],
    )


def _within(only: Sequence[Only]) -> str:
    return f"WHERE episode = ? AND at BETWEEN ? AND ? AND {' AND '.join(only) or Only.ANY}"


def _owner_flag(turn: Turn) -> int:
    return -1 if turn.is_owner is None else int(turn.is_owner)


def _turns(rows: Iterable[Sequence[object]]) -> Iterator[Turn]:
    # SQLite gives 0 and 1 for the flags; compare them by value, not with `is`.
    return map(Turn._make, rows)
