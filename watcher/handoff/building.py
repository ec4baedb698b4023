"""Build a conversation's handoff from the ledger. No model is called and no lock is taken."""

from collections.abc import Sequence
from typing import NamedTuple

from processors.digest.privacy import withheld_turns
from processors.handoff import Budget, Mode, Occasion, Past, compose
from processors.turns import DAY, HOUR, Item, Turn
from watcher import clock, frozen
from watcher.gateways.base import MANUAL_REASONS, Agent, Arrival, Reason
from watcher.ingest import resets
from watcher.ledger import episodes, items, turns
from watcher.ledger.episodes import Episode
from watcher.memory.batch import BATCH_TURNS, display_name, extract_others, extract_owners, gather
from watcher.memory.ownership import Ownership
from watcher.notes.reconcile import places
from watcher.sidecar import Sidecar

FULL_FOR = 48 * HOUR
SUMMARY_EPISODES = 200


class Handoff(NamedTuple):
    text: str
    mode: Mode
    reason: Reason
    expires_at: int


def for_arrival(sidecar: Sidecar, agent: Agent, arrival: Arrival, is_caught_up: bool = True) -> Handoff:
    """The handoff for the episode that this turn belongs to."""
    ledger = sidecar.ledger
    current = episodes.get(ledger, episodes.identify(agent.id, arrival.session_id, arrival.entry))
    start, stated = (current.started_at, current.reason) if current else (clock.now(), "unknown")
    earlier = [
        episode
        for episode in _remembered(sidecar, agent, arrival.key)
        if not current or (episode.id != current.id and episode.started_at <= start)
    ]
    if not earlier:
        return Handoff("", "none", stated, clock.now() + 7 * DAY)
    reset = resets.explain(agent, earlier, stated, start, sidecar.gateway.manual_resets(agent, arrival.key))
    mode = mode_for(sidecar, agent, reset.reason)
    if reset.clean_slate and mode != "none":
        # Unread talk may lie between the two resets that look like a wish for a clean slate.
        mode = "none" if is_caught_up else "notice"
    expires_at = clock.now() + 7 * DAY
    if mode in ("summary", "last_n"):
        mode, expires_at = (mode, start + FULL_FOR) if clock.now() < start + FULL_FOR else ("facts", expires_at)
    text = _compose(sidecar, agent, earlier, mode, Occasion(start, agent.zone, reset.reason), arrival.room)
    return Handoff(text, mode, reset.reason, expires_at)


def preview(sidecar: Sidecar, agent: Agent, key: str, reason: Reason, at: int, mode: Mode | None = None) -> Handoff:
    """What the conversation would be given if it were reset at that time."""
    earlier = [episode for episode in _remembered(sidecar, agent, key) if episode.started_at <= at]
    mode = mode or mode_for(sidecar, agent, reason)
    return Handoff(_compose(sidecar, agent, earlier, mode, Occasion(at, agent.zone, reason), None), mode, reason, at)


def notice(agent: Agent, room: int | None) -> str:
    budget = Budget() if room is None else Budget(max_chars=room)
    return compose("notice", Past((), (), (), 0, 0, ""), Occasion(clock.now(), agent.zone, "unknown"), budget)


def mode_for(sidecar: Sidecar, agent: Agent, reason: Reason) -> Mode:
    settings = sidecar.settings(agent).handoff
    return settings.manual_mode if reason in MANUAL_REASONS else settings.mode


def is_served(sidecar: Sidecar, agent: Agent, key: str) -> bool:
    return not agent.keeps_own_memory and sidecar.audience(agent, key).kind in ("direct", "group")


def past_of(sidecar: Sidecar, agent: Agent, earlier: Sequence[Episode]) -> Past:
    """Everything that these episodes hold. The last of them must have turns."""
    ledger, last = sidecar.ledger, earlier[-1]
    ownership = Ownership(sidecar, agent)
    unsaved, withheld = _digest_unsaved(ownership, earlier)
    stored = [item for item in items.of_episodes(ledger, (e.id for e in earlier)) if item.turn not in withheld]
    wanted = max(50, sidecar.settings(agent).handoff.last_messages)
    last_turns = turns.newest(ledger, last.id, wanted, f"{turns.VISIBLE} AND role != 'tool'")
    first_turn_at = ledger.value("SELECT min(at) FROM turns WHERE episode = ?", last.id)
    return Past(
        items=stored + unsaved,
        summaries=[summary for e in earlier[-SUMMARY_EPISODES:] for summary in turns.summaries(ledger, e.id)],
        last_turns=_named(ownership, last, last_turns),
        last_episode_start=first_turn_at or last.started_at,
        last_activity=max(episode.last_turn_at for episode in earlier),
        parent_session=last.session_id,
    )


def _remembered(sidecar: Sidecar, agent: Agent, key: str) -> list[Episode]:
    if not is_served(sidecar, agent, key):
        return []
    return [episode for episode in episodes.of_key(sidecar.ledger, agent.id, key) if not episode.deleted]


def _compose(
    sidecar: Sidecar, agent: Agent, earlier: Sequence[Episode], mode: Mode, occasion: Occasion, room: int | None
) -> str:
    spoken = [episode for episode in earlier if episode.last_turn_at]
    if mode == "none" or not spoken:
        return ""
    settings = sidecar.settings(agent).handoff
    past = past_of(sidecar, agent, spoken)
    occasion = occasion._replace(notes=_notes(sidecar, agent, spoken[-1]))
    max_chars = limit = settings.max_chars if room is None else min(room, settings.max_chars)
    while True:
        text = compose(mode, past, occasion, Budget(settings.max_tokens, max_chars, settings.last_messages))
        if frozen.width(text) <= limit or not text:
            return text
        max_chars = len(text) - (frozen.width(text) - limit)


def _digest_unsaved(ownership: Ownership, earlier: Sequence[Episode]) -> tuple[list[Item], set[str]]:
    """The newest unsaved turns; a backlog beyond them waits for the pass."""
    found: list[Item] = []
    withheld: set[str] = set()
    room = BATCH_TURNS
    for episode in reversed(earlier):
        if episode.state not in ("pending", "failed") or room <= 0:
            continue
        if unsaved := turns.newest(ownership.sidecar.ledger, episode.id, room, "state = 'new'"):
            batch = gather(ownership, episode, unsaved)
            found += extract_owners(ownership, batch) + extract_others(batch)
            withheld |= batch.withheld
            room -= len(unsaved)
    return found, withheld


def _named(ownership: Ownership, episode: Episode, last_turns: list[Turn]) -> list[Turn]:
    withheld = withheld_turns(last_turns)
    others = {turn.id for turn in ownership.split(episode, last_turns, ())[1] if turn.role == "user"}
    return [
        turn._replace(sender_name=display_name(turn) if turn.id in others else "")
        for turn in last_turns
        if turn.id not in withheld
    ]


def _notes(sidecar: Sidecar, agent: Agent, last: Episode) -> list[str]:
    """Named only to a conversation whose own talk is in them."""
    ownership = Ownership(sidecar, agent)
    prompt = turns.newest(sidecar.ledger, last.id, 1, "role = 'user'")
    if ownership.why_no_notes(last) or not (ownership.is_listed(last) or ownership.split(last, prompt, ())[0]):
        return []
    daily, stand_in = places(f"memory/{clock.day(last.last_turn_at, agent.zone)}.md")
    names = [daily, stand_in] if (agent.workspace / stand_in).exists() else [daily]
    # Notes that are kept in our folder are not where the agent works.
    return [str(agent.workspace / name) for name in names] if agent.workspace == sidecar.home.path else names
