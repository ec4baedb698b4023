"""What may retell talk off the record in other words: a compaction summary, and what the agent stores by its tool."""

from collections.abc import Collection

from processors.digest.privacy import withheld_turns
from processors.turns import MINUTE
from watcher.ledger import Ledger, episodes, items, journal, summaries, turns
from watcher.ledger.episodes import Episode
from watcher.ledger.turns import Only

_CONTEXT_TURNS = 20
_LONGEST_TURN, _SAME_MOMENT = 10 * MINUTE, 2000


def is_going_on(ledger: Ledger, agent_id: str, key: str) -> bool:
    """Whether the conversation's latest message is withheld."""
    latest = episodes.latest_of_key(ledger, agent_id, key)[-1:]
    said = [turn for episode in latest for turn in turns.latest(ledger, episode.id, _CONTEXT_TURNS, Only.PROMPTS)]
    return bool(said) and said[-1].id in withheld_turns(said)


def added_by_agent(ledger: Ledger, episode: Episode, withheld: Collection[str]) -> list[items.Stored]:
    """In answer to these turns. "Don't remember that" comes when the agent has stored it already."""
    added = items.find(ledger, episode=items.added_episode(episode.agent), speaker="assistant") if withheld else []

    def is_an_answer(at: int) -> bool:
        """It was added while the answer was under way, and so not in another chat some minutes later."""
        asked = turns.latest(ledger, episode.id, 1, Only.PROMPTS, since=at - _LONGEST_TURN, until=at)
        later = turns.latest(ledger, episode.id, -1, since=at - _SAME_MOMENT, until=at + _LONGEST_TURN)
        return all(any(turn.id in withheld for turn in each[:1]) for each in (asked, later))

    return [stored for stored in added if is_an_answer(stored.item.at)]


def drop_summaries(ledger: Ledger, episode_id: str, since: int = 0) -> None:
    """None is kept after such talk. `since` is the time of the first turn or summary not yet looked at."""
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
