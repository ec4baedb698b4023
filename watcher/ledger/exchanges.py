"""Runs of an episode's turns, for the index and its readers. An erased turn is among them: it says who is answered."""

from contextlib import closing

from processors.turns import Item, Turn
from watcher.ledger import Ledger, items

Position = tuple[int, int]  # a turn's time and its row
START: Position = (-(1 << 62), 0)
TURN_CHARS = 200

_FROM = "FROM turns WHERE episode = ?1 AND state != 'abandoned' AND at >= ?2 AND (at > ?2 OR n >= ?3)"
_COLUMNS = ", ".join(Turn._fields)


def until(ledger: Ledger, episode_id: str, start: Position, last_at: int) -> list[tuple[int, Turn]]:
    """Each with its row."""
    rows = ledger.rows(f"SELECT n, {_COLUMNS} {_FROM} AND at <= ?4 ORDER BY at, n", episode_id, *start, last_at)
    return [(row[0], Turn._make(row[1:])) for row in rows]


def following(ledger: Ledger, episode_id: str, start: Position, count: int) -> list[Turn]:
    sql = f"SELECT {_COLUMNS} {_FROM} ORDER BY at, n LIMIT ?4"
    return list(map(Turn._make, ledger.rows(sql, episode_id, *start, count)))


def time_after(ledger: Ledger, episode_id: str, since: int, count: int) -> int | None:
    """When the turn was said that comes so many later, a long one counting as several. None if there is none."""
    sql = "SELECT at, 1 + length(text) / ? FROM turns WHERE episode = ? AND at >= ? ORDER BY at"
    with closing(ledger.execute(sql, TURN_CHARS, episode_id, since)) as rows:
        for at, size in rows:
            if (count := count - size) < 0:
                return int(at)
    return None


def times_of_turn(ledger: Ledger, episode_id: str, id_start: str) -> list[int]:
    sql = "SELECT at FROM turns WHERE episode = ?1 AND id >= ?2 AND id < ?2 || 'g'"
    return ledger.column(sql, episode_id, id_start)


def items_of(ledger: Ledger, episode_id: str, turns: list[Turn]) -> list[Item]:
    said = tuple(turn.id for turn in turns if turn.role != "tool")
    return [stored.item for stored in items.find(ledger, episode=episode_id, turn=said)]


def may_revise(ledger: Ledger, episode_id: str, start: Position, count: int, least: float) -> bool:
    """Whether one of these turns has an item that names an earlier one, or is that likely to put one out of date."""
    sql = f"""SELECT 1 FROM items WHERE episode = ?1 AND turn IN (SELECT id {_FROM} ORDER BY at, n LIMIT ?4)
              AND (revises >= ?5 OR supersedes != '' OR state != 'current')"""
    return bool(ledger.value(sql, episode_id, *start, count, least))


def senders(ledger: Ledger, agent_id: str, key: str) -> list[tuple[str, bool | None]]:
    """Everybody who has written in a conversation, and whether the gateway called them the owner."""
    return ledger.rows(
        """SELECT DISTINCT sender, nullif(is_owner, -1) FROM senders JOIN episodes ON episodes.id = episode
           WHERE agent = ? AND key = ?""",
        *(agent_id, key),
    )


def compacted_at(ledger: Ledger, episode_id: str) -> int:
    """0 if we know of no compaction."""
    kept = ledger.value("SELECT max(at) FROM summaries WHERE episode = ? AND active", episode_id)
    return int(kept or 0)
