"""Episodes, and the keys that they belong to."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from processors.turns import DAY, short_hash
from watcher import clock
from watcher.gateways.base import Opening, Reason
from watcher.ledger import Ledger, journal

State = Literal["pending", "saved", "skipped", "failed"]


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
        return self.session_id.startswith("holdover-")

    @property
    def last_change(self) -> int:
        return max(self.started_at, self.last_turn_at, self.ended_at or 0)


def identify(agent_id: str, session_id: str, entry: str) -> str:
    return short_hash(agent_id, session_id, entry)[:12]


def select(ledger: Ledger, where: str, *values: object) -> list[Episode]:
    sql = f"SELECT {', '.join(Episode._fields)} FROM episodes WHERE {where} ORDER BY started_at, id"
    return list(map(Episode._make, ledger.rows(sql, *values)))


def get(ledger: Ledger, episode_id: str) -> Episode | None:
    return next(iter(select(ledger, "id = ?", episode_id)), None)


def of_agent(ledger: Ledger, agent_id: str) -> list[Episode]:
    return select(ledger, "agent = ?", agent_id)


def recent_keys(ledger: Ledger, limit: int) -> list[str]:
    sql = "SELECT key FROM episodes WHERE key != '' GROUP BY key ORDER BY max(last_turn_at) DESC LIMIT ?"
    return ledger.column(sql, limit)


def of_key(ledger: Ledger, agent_id: str, key: str) -> list[Episode]:
    return in_order_of_use(select(ledger, "agent = ? AND key = ?", agent_id, key))


def in_order_of_use(found: list[Episode]) -> list[Episode]:
    """A resumed session is the latest, although it started earlier. One dated in the future comes first."""
    limit = clock.now() + DAY

    def place(episode: Episode) -> tuple[bool, int]:
        used_at = max(episode.started_at, episode.last_human_at)
        return used_at <= limit, used_at

    return sorted(found, key=place)


def named(ledger: Ledger, name: str) -> list[Episode]:
    """The episode with this id, or all those of the session with it."""
    return select(ledger, "id = ?1 OR session_id = ?1", name)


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
    return select(ledger, "id = ?", episode_id)[0]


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
    assignments = ", ".join(f"{name} = ?" for name in columns)
    ledger.execute(f"UPDATE episodes SET {assignments} WHERE id = ?", *columns.values(), episode_id)
