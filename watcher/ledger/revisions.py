"""What has changed among the turns, for those who keep a copy in step. Triggers record every change but an addition."""

from typing import NamedTuple

from watcher.ledger import Ledger


class Mark(NamedTuple):
    turn: int
    revision: int


def identity(ledger: Ledger) -> str:
    """Marks mean nothing in a ledger with another."""
    return str(ledger.value("SELECT name FROM identity"))


def latest(ledger: Ledger) -> Mark:
    counters = dict(ledger.rows("SELECT name, seq FROM sqlite_sequence"))
    return Mark(counters.get("turns", 0), counters.get("revisions", 0))


def discard(ledger: Ledger, until: int) -> None:
    """The index has taken these in."""
    if ledger.value("SELECT 1 FROM revisions WHERE n <= ?", until):
        ledger.execute("DELETE FROM revisions WHERE n <= ?", until)


def since(ledger: Ledger, mark: Mark) -> list[tuple[int, str]]:
    """The time of the earliest turn that was added, changed or removed in an episode, and that episode."""
    return ledger.rows(
        """SELECT min(at), episode FROM (SELECT at, episode FROM turns WHERE n > ?
           UNION ALL SELECT at, episode FROM revisions WHERE n > ?) GROUP BY episode""",
        *mark,
    )
