"""Episodes, and the keys that they belong to."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import orjson

from processors.turns import DAY, short_hash
from watcher import clock
from watcher.gateways.base import Opening, Reason
from watcher.ledger import Ledger, assigning, journal, matching

State = Literal["pending", "saved", "skipped", "failed"]
_OUR_OWN = "holdover-"


class Episode(NamedTuple):
    id: str
    agent: str
    session_id: str
    entry: str
    key: str
    reason: Reason
    started_at: int
    ended_at: int | None
    last_turn_at: int
    last_human_at: int
    orphaned: bool
    deleted: bool
    group_sign: bool
    automated_sign: bool
    state: State
    why: str
    flushed_at: int | None

    @property
    def is_over(self) -> bool:
        return self.ended_at is not None or bool(self.orphaned)

    @property
    def is_our_own(self) -> bool:
        """A model run of ours, which the gateway's index may not list."""
        return self.session_id.startswith(_OUR_OWN)

    @property
    def last_change(self) -> int:
        return max(self.started_at, self.last_turn_at, self.ended_at or 0)


def identify(agent_id: str, session_id: str, entry: str) -> str:
    return short_hash(agent_id, session_id, entry)[:12]


def _select(ledger: Ledger, where: str, *values: object) -> list[Episode]:
    sql = f"SELECT {', '.join(Episode._fields)} FROM episodes WHERE {where} ORDER BY started_at, id"
    return list(map(Episode._make, ledger.rows(sql, *values)))


def get(ledger: Ledger, episode_id: str) -> Episode | None:
    return next(iter(_select(ledger, "id = ?", episode_id)), None)


def of_agent(ledger: Ledger, agent_id: str) -> list[Episode]:
    return _select(ledger, "agent = ?", agent_id)


def alike_with_talk(ledger: Ledger, agent_id: str) -> list[tuple[Episode, list[str]]]:
    """One episode of each sort, with the ids of all that are like it in whatever decides who may see them.

    Every turn needs this list, and reading years of episodes one by one would be a third of its time.
    """
    sql = """SELECT json_group_array(id) FROM episodes WHERE +agent = ? AND last_turn_at GROUP BY
             key, deleted, group_sign, automated_sign AND NOT last_human_at, session_id GLOB ?"""
    groups = map(orjson.loads, ledger.column(sql, agent_id, f"{_OUR_OWN}*"))
    return [(episode, ids) for ids in groups if (episode := get(ledger, ids[0]))]


def oldest_first(ledger: Ledger, ids: list[str]) -> list[str]:
    sql = "SELECT id FROM episodes WHERE id IN (SELECT value FROM json_each(?)) ORDER BY started_at, id"
    return ledger.column(sql, orjson.dumps(ids).decode())


def latest_of_key(ledger: Ledger, agent_id: str, key: str) -> list[Episode]:
    """In the order of use, from the last but one in which somebody wrote."""
    own = "agent = ?1 AND key = ?2 AND NOT deleted"
    wrote = f"SELECT last_human_at FROM episodes WHERE {own} AND last_human_at <= ?3 ORDER BY 1 DESC LIMIT 1 OFFSET 1"
    where = f"{own} AND max(started_at, last_human_at) >= ifnull(({wrote}), 0)"
    return in_order_of_use(_select(ledger, where, agent_id, key, clock.now() + DAY))


def has_been_group(ledger: Ledger, agent_id: str, key: str) -> bool:
    return bool(ledger.value("SELECT 1 FROM episodes WHERE agent = ? AND key = ? AND group_sign", agent_id, key))


def recent_keys(ledger: Ledger, limit: int) -> list[str]:
    sql = "SELECT key FROM episodes WHERE key != '' GROUP BY key ORDER BY max(last_turn_at) DESC LIMIT ?"
    return ledger.column(sql, limit)


def of_key(ledger: Ledger, agent_id: str, key: str) -> list[Episode]:
    return in_order_of_use(_select(ledger, "agent = ? AND key = ?", agent_id, key))


def in_order_of_use(found: list[Episode]) -> list[Episode]:
    """A resumed session is the latest, although it started earlier. One dated in the future comes first."""
    limit = clock.now() + DAY

    def place(episode: Episode) -> tuple[bool, int]:
        used_at = max(episode.started_at, episode.last_human_at)
        return used_at <= limit, used_at

    return sorted(found, key=place)


def named(ledger: Ledger, name: str) -> list[Episode]:
    """The episode with this id, or all those of the session with it."""
    return _select(ledger, "id = ?1 OR session_id = ?1", name)


def open_episode(ledger: Ledger, agent_id: str, opening: Opening) -> Episode:
    episode_id = identify(agent_id, opening.session_id, opening.entry)
    ledger.execute(
        """INSERT INTO episodes (id, agent, session_id, entry, started_at, reason, key)
           VALUES (?1, ?2, ?3, ?4, ?5, ?6, ifnull((SELECT key FROM bindings WHERE agent = ?2 AND session_id = ?3), ''))
           ON CONFLICT DO UPDATE SET started_at = min(started_at, ?5), reason = iif(?6 = 'unknown', reason, ?6)""",
        *(episode_id, agent_id, opening.session_id, opening.entry, opening.at, opening.reason),
    )
    if opening.key:
        bind(ledger, agent_id, {opening.session_id: opening.key})
    return _select(ledger, "id = ?", episode_id)[0]


def bind(ledger: Ledger, agent_id: str, keys: Mapping[str, str]) -> None:
    """Record evidence that these sessions belong to these keys."""
    lookup = "SELECT key FROM bindings WHERE agent = ? AND session_id = ?"
    news = [
        {"kind": "bind", "agent": agent_id, "session": session_id, "key": key}
        for session_id, key in keys.items()
        if ledger.value(lookup, agent_id, session_id) != key
    ]
    journal.append(ledger, news)


def update(ledger: Ledger, episode_id: str, **columns: object) -> None:
    ledger.execute(f"UPDATE episodes SET {assigning(columns)} WHERE id = ?", *columns.values(), episode_id)


def find(ledger: Ledger, **columns: object) -> list[Episode]:
    return _select(ledger, *matching(columns))


def count(ledger: Ledger, **columns: object) -> int:
    where, *values = matching(columns)
    return int(ledger.value(f"SELECT count(*) FROM episodes WHERE {where}", *values))


def values_of(ledger: Ledger, agent_id: str, column: Literal["id", "session_id", "key"]) -> set[str]:
    return set(ledger.column(f"SELECT {column} FROM episodes WHERE agent = ?", agent_id))


def latest(ledger: Ledger, agent_id: str, column: Literal["last_turn_at", "last_human_at"]) -> int:
    return int(ledger.value(f"SELECT max({column}) FROM episodes WHERE agent = ?", agent_id) or 0)


def last_turn_before(ledger: Ledger, agent_id: str, key: str, at: int) -> int:
    """Of the key's episodes that were silent by then."""
    sql = "SELECT max(last_turn_at) FROM episodes WHERE agent = ? AND key = ? AND last_turn_at < ?"
    return int(ledger.value(sql, agent_id, key, at) or 0)


def bound_sessions(ledger: Ledger, agent_id: str) -> list[str]:
    return ledger.column("SELECT session_id FROM bindings WHERE agent = ?", agent_id)


def not_ended(ledger: Ledger, agent_id: str) -> list[tuple[str, str, bool]]:
    """The id and session of each, and whether it is orphaned."""
    return ledger.rows("SELECT id, session_id, orphaned FROM episodes WHERE agent = ? AND ended_at IS NULL", agent_id)


def with_assumed_key(ledger: Ledger, agent_id: str) -> list[Episode]:
    where = "agent = ?1 AND key != '' AND session_id NOT IN (SELECT session_id FROM bindings WHERE agent = ?1)"
    return _select(ledger, where, agent_id)


def pending_or_skipped_as(ledger: Ledger, agent_id: str, why: str) -> list[Episode]:
    return _select(ledger, "agent = ? AND (state = 'pending' OR why = ?)", agent_id, why)


def bound_spans(ledger: Ledger, agent_id: str, key: str) -> list[tuple[int, int]]:
    """The start and last message of each episode that is known to be this key's, in order."""
    sql = """SELECT started_at, last_human_at FROM episodes JOIN bindings USING (agent, session_id, key)
             WHERE agent = ? AND key = ? ORDER BY started_at"""
    return ledger.rows(sql, agent_id, key)


def awaiting_injection(ledger: Ledger, agent_id: str, started_after: int) -> list[Episode]:
    where = """agent = ? AND key != '' AND ended_at IS NULL AND NOT orphaned AND NOT deleted AND started_at > ?
        AND NOT EXISTS (SELECT 1 FROM meta WHERE name = 'injected:' || episodes.id)
        AND EXISTS (SELECT 1 FROM episodes AS earlier WHERE earlier.agent = episodes.agent AND earlier.last_turn_at
                    AND earlier.key = episodes.key AND earlier.started_at < episodes.started_at)"""
    return _select(ledger, where, agent_id, started_after)


def saved_and_undecided(ledger: Ledger, prefix: str, final: str, terms: object) -> list[Episode]:
    """Those whose verdict, kept under `prefix` and their id, is neither `final` nor for this last turn and terms."""
    where = """state = 'saved' AND NOT EXISTS (SELECT 1 FROM meta
        WHERE name = ? || episodes.id AND value IN (?, last_turn_at || ' ' || ?))"""
    return _select(ledger, where, prefix, final, terms)


def stretch_to(ledger: Ledger, episode_id: str, last_turn_at: int, last_human_at: int) -> None:
    """Let it span talk that only the notes tell of."""
    sql = """UPDATE episodes SET last_turn_at = max(last_turn_at, ?1), last_human_at = max(last_human_at, ?2),
             state = iif(last_turn_at, state, 'saved') WHERE id = ?3"""
    ledger.execute(sql, last_turn_at, last_human_at, episode_id)


def erase_until(ledger: Ledger, episode_id: str, until: int) -> None:
    for table in ("turns", "items"):
        ledger.execute(f"DELETE FROM {table} WHERE episode = ? AND at <= ?", episode_id, until)
