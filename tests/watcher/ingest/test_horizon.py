from contextlib import closing

from processors.turns import DAY
from watcher import clock
from watcher.home import Home
from watcher.ingest import horizon
from watcher.ledger import Ledger, journal


def test_a_first_pass_that_ends_between_two_reads_is_no_error(tmp_path, monkeypatch):
    since, records = clock.now() - 30 * DAY, journal.records

    def then_the_pass_ends(ledger, kind):
        found = records(ledger, kind)
        journal.append(ledger, [{"kind": "horizon", "since": since, "at": clock.now()}])
        return found

    monkeypatch.setattr(journal, "records", then_the_pass_ends)
    with closing(Ledger(Home(tmp_path))) as ledger:
        assert horizon.current(ledger) == since
