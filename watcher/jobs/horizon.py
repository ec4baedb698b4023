"""How far back passes reach. It never moves forward, so time spent down leaves no gap."""

from processors.turns import DAY
from watcher import clock
from watcher.ledger import Ledger, journal

FIRST_RUN_DAYS = 7


def current(ledger: Ledger) -> int:
    known = [record["since"] for record in journal.records(ledger, "horizon")]
    return int(min(known, default=clock.now() - FIRST_RUN_DAYS * DAY))


def extend(ledger: Ledger, since: int | None) -> int:
    horizon = current(ledger)
    if not journal.records(ledger, "horizon") or (since is not None and since < horizon):
        horizon = horizon if since is None else since
        journal.append(ledger, [{"kind": "horizon", "since": horizon}])
    return horizon
