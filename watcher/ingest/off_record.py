"""A compaction summary retells its whole episode in other words, so none is kept after talk off the record."""

from processors.digest.privacy import withheld_turns
from watcher.ledger import Ledger, journal, summaries, turns
from watcher.ledger.turns import Only

_CONTEXT_TURNS = 20


def drop_summaries(ledger: Ledger, episode_id: str, since: int = 0) -> None:
    """`since` is the time of the first turn or summary that has not been looked at yet."""
    name = f"off_record:{episode_id}"
    if not (times := summaries.times(ledger, episode_id)):
        return
    if (first := ledger.get(name)) is None:
        # A summary that is still here shows that all before it was on the record.
        checked = max((at for at in times if at < since), default=0)
        if (first := _first_withheld(ledger, episode_id, checked if max(times) >= since else since)) is None:
            return
        ledger.put(name, first)
    summaries.delete(ledger, episode_id, since=first)


def _first_withheld(ledger: Ledger, episode_id: str, since: int) -> int | None:
    said = turns.latest(ledger, episode_id, _CONTEXT_TURNS, Only.PROMPTS, until=since - 1)
    said += turns.latest(ledger, episode_id, -1, Only.PROMPTS, since=since)
    # Saving erases a withheld turn. So does a forget, but that cuts its own words out of summaries.
    forgotten = {turn_id for record in journal.records(ledger, "forget") for turn_id in record.get("turns", ())}
    erased = {turn.id for turn in turns.latest(ledger, episode_id, -1, Only.ERASED, since=since)}
    withheld = withheld_turns(said) | (erased - forgotten)
    return min((turn.at for turn in said if turn.id in withheld), default=None)
