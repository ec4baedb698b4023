"""How far back passes reach. It never moves forward, so time spent down leaves no gap."""

from processors.turns import DAY, HOUR
from watcher import clock
from watcher.ledger import Ledger, journal, turns
from watcher.ledger.turns import Only

FIRST_RUN_DAYS = 7


def current(ledger: Ledger) -> int:
    # In this order, since another process's first pass may settle it between the two reads.
    known = [] if is_settled(ledger) else [clock.now() - FIRST_RUN_DAYS * DAY]
    return int(min(known + [record["since"] for record in journal.records(ledger, "horizon")]))


def is_settled(ledger: Ledger) -> bool:
    """False before the first pass, and if that ran under a clock that was ahead."""
    return any((r.get("at") or r["since"]) <= clock.now() + HOUR for r in journal.records(ledger, "horizon"))


def extend(ledger: Ledger, since: int | None) -> int:
    horizon = current(ledger)
    if not is_settled(ledger) or (since is not None and since < horizon):
        horizon = horizon if since is None else since
        journal.append(ledger, [{"kind": "horizon", "since": horizon, "at": clock.now()}])
    return current(ledger)


def start_in(ledger: Ledger, episode_id: str, horizon: int) -> int:
    """The time from which a pass saves this episode, or zero if it saves all of it.

    A sitting that runs across the horizon is taken whole, since its start may say what not to remember.
    """
    if not turns.exist(ledger, episode_id, Only.NEW, until=horizon - 1):
        return 0
    start = turns.first_at(ledger, episode_id, since=horizon)
    if start is None:
        return horizon
    while start > horizon - DAY and (
        earlier := turns.first_at(ledger, episode_id, since=start - HOUR, until=start - 1)
    ):
        start = earlier
    return start if turns.exist(ledger, episode_id, Only.NEW, until=start - 1) else 0


def has_only_older_work(ledger: Ledger, episode_id: str, horizon: int) -> bool:
    start = start_in(ledger, episode_id, horizon)
    return bool(start) and not turns.exist(ledger, episode_id, Only.NEW, since=start)
