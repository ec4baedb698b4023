"""The summaries that the gateway wrote when it compacted an episode."""

from processors.turns import Summary
from watcher.ledger import Ledger, matching


def add(ledger: Ledger, episode_id: str, summary: Summary) -> None:
    ledger.execute("INSERT OR IGNORE INTO summaries (episode, id, at, text) VALUES (?, ?, ?, ?)", episode_id, *summary)


def active(ledger: Ledger, episode_id: str) -> list[Summary]:
    return [summary for _, summary in find(ledger, episode=episode_id, active=True)]


def find(ledger: Ledger, **columns: object) -> list[tuple[str, Summary]]:
    """Each with its episode, oldest first."""
    where, *values = matching(columns)
    rows = ledger.rows(f"SELECT episode, id, at, text FROM summaries WHERE {where} ORDER BY at", *values)
    return [(row[0], Summary._make(row[1:])) for row in rows]


def times(ledger: Ledger, episode_id: str) -> list[int]:
    return ledger.column("SELECT at FROM summaries WHERE episode = ?", episode_id)


def reword(ledger: Ledger, episode_id: str, summary_id: str, text: str) -> None:
    ledger.execute("UPDATE summaries SET text = ? WHERE episode = ? AND id = ?", text, episode_id, summary_id)


def delete(ledger: Ledger, episode_id: str, since: int | None = None) -> None:
    ledger.execute("DELETE FROM summaries WHERE episode = ? AND at >= ifnull(?, at)", episode_id, since)
