"""Who spoke in each episode. The owner flag is 1, 0, or -1 where the gateway did not say."""

from watcher.ledger import Ledger, matching

_JOINED = "senders JOIN episodes ON episodes.id = episode"


def of_episodes(ledger: Ledger, **columns: object) -> list[tuple[str, int]]:
    """Each sender and owner flag in the episodes with these values."""
    where, *values = matching(columns)
    return ledger.rows(f"SELECT DISTINCT sender, is_owner FROM {_JOINED} WHERE {where}", *values)


def outside_groups(ledger: Ledger, agent_id: str, but: str) -> list[tuple[str, str, int]]:
    """Each key, sender and owner flag."""
    sql = f"SELECT DISTINCT key, sender, is_owner FROM {_JOINED} WHERE agent = ? AND NOT group_sign AND sender != ?"
    return ledger.rows(sql, agent_id, but)


def not_in_notes(ledger: Ledger, episode_id: str) -> list[tuple[str, bool | None, str, int]]:
    """Each sender, owner flag (None where not said) and name, with the number of messages that no notes cover."""
    sql = """SELECT sender, is_owner, max(sender_name), count(*) FROM turns
             WHERE episode = ? AND role = 'user' AND state IN ('new', 'held') GROUP BY sender, is_owner"""
    return ledger.rows(sql, episode_id)


def delete(ledger: Ledger, episode_id: str) -> None:
    ledger.execute("DELETE FROM senders WHERE episode = ?", episode_id)


def delete_unless_alone(ledger: Ledger, episode_id: str) -> None:
    sql = "DELETE FROM senders WHERE episode = ?1 AND EXISTS (SELECT 1 FROM senders WHERE episode != ?1)"
    ledger.execute(sql, episode_id)


def list_anew(ledger: Ledger, episode_id: str) -> None:
    delete(ledger, episode_id)
    sql = """INSERT OR IGNORE INTO senders SELECT episode, sender, ifnull(is_owner, -1) FROM turns
             WHERE episode = ? AND role = 'user' AND state != 'abandoned'"""
    ledger.execute(sql, episode_id)
