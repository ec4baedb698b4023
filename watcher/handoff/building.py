"""Build a conversation's handoff from the ledger. No model is called and no lock is taken."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from processors.handoff import Budget, Mode, Occasion, Past, compose
from processors.turns import DAY, HOUR
from watcher import clock, frozen
from watcher.errors import HoldoverError
from watcher.gateways.base import MANUAL_REASONS, Agent, Arrival, Reason
from watcher.ingest import resets
from watcher.ledger import episodes, turns
from watcher.ledger.episodes import Episode
from watcher.memory import links
from watcher.memory.view import Memory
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
    memory = Memory(sidecar, agent, arrival.key)
    current = episodes.get(sidecar.ledger, episodes.identify(agent.id, arrival.session_id, arrival.entry))
    start, stated = (current.started_at, current.reason) if current else (clock.now(), "unknown")
    earlier = [
        episode
        for episode in memory.episodes()
        if not current or (episode.id != current.id and episode.started_at <= start)
    ]
    if not earlier:
        return first(memory, stated, start, arrival.room)
    reset = resets.explain(agent, earlier, stated, start, sidecar.gateway.manual_resets(agent, arrival.key))
    mode = mode_for(sidecar, agent, reset.reason)
    if reset.clean_slate and mode != "none":
        # Unread talk may lie between the two resets that look like a wish for a clean slate.
        mode = "none" if is_caught_up else "notice"
    expires_at = clock.now() + 7 * DAY
    if mode in ("summary", "last_n"):
        mode, expires_at = (mode, start + FULL_FOR) if clock.now() < start + FULL_FOR else ("facts", expires_at)
    text = _compose(memory, earlier, mode, Occasion(start, agent.zone, reset.reason), arrival.room)
    return Handoff(text, mode, reset.reason, expires_at)


def first(memory: Memory, reason: Reason, at: int, room: int | None = None) -> Handoff:
    """A conversation with no past is told only what `remember` added."""
    text = _compose(
        memory, [], mode_for(memory.sidecar, memory.agent, reason), Occasion(at, memory.agent.zone, reason), room
    )
    return Handoff(text, "facts" if text else "none", reason, clock.now() + 7 * DAY)


def preview(sidecar: Sidecar, agent: Agent, key: str, reason: Reason, at: int, mode: Mode | None = None) -> Handoff:
    """What the conversation would be given if it were reset at that time."""
    memory = Memory(sidecar, agent, key)
    earlier = [episode for episode in memory.episodes() if episode.started_at <= at]
    mode = mode or mode_for(sidecar, agent, reason)
    return Handoff(_compose(memory, earlier, mode, Occasion(at, agent.zone, reason), None), mode, reason, at)


def notice(agent: Agent, room: int | None) -> str:
    budget = Budget() if room is None else Budget(max_chars=room)
    return compose("notice", Past((), (), (), 0, 0, ""), Occasion(clock.now(), agent.zone, "unknown"), budget)


def mode_for(sidecar: Sidecar, agent: Agent, reason: Reason) -> Mode:
    settings = sidecar.settings(agent).handoff
    return settings.manual_mode if reason in MANUAL_REASONS else settings.mode


def past_of(memory: Memory, earlier: Sequence[Episode]) -> Past:
    """Everything that these episodes hold, and what was added. The last of them must have turns."""
    if not earlier:
        return Past(memory.added(), (), (), 0, 0, "")
    last, found = earlier[-1], memory.items(earlier)
    said = memory.last_said(last, max(50, memory.sidecar.settings(memory.agent).handoff.last_messages))
    return Past(
        items=found + memory.added(),
        summaries=[summary for episode in earlier[-SUMMARY_EPISODES:] for summary in memory.summaries(episode)],
        last_turns=memory.less_ended(said, found),
        last_episode_start=turns.first_at(memory.sidecar.ledger, last.id) or last.started_at,
        last_activity=max(episode.last_turn_at for episode in earlier),
        parent_session=last.session_id,
        links=links.load(memory.sidecar, memory.agent, memory.key),
    )


def _compose(memory: Memory, earlier: Sequence[Episode], mode: Mode, occasion: Occasion, room: int | None) -> str:
    spoken = [episode for episode in earlier if episode.last_turn_at]
    has_added = not spoken and mode in ("facts", "summary") and any(i.state == "current" for i in memory.added())
    if mode == "none" or not (spoken or has_added):
        return ""
    settings = memory.sidecar.settings(memory.agent).handoff
    past = past_of(memory, spoken)
    notes = _notes(memory, spoken[-1]) if spoken else ()
    occasion = occasion._replace(notes=notes, has_tools=_has_tools(memory), is_first=not spoken)
    max_chars = limit = settings.max_chars if room is None else min(room, settings.max_chars)
    while True:
        text = compose(mode, past, occasion, Budget(settings.max_tokens, max_chars, settings.last_messages))
        if frozen.width(text) <= limit or not text:
            return text
        max_chars = len(text) - (frozen.width(text) - limit)


def _has_tools(memory: Memory) -> bool:
    plugin = memory.sidecar.gateway.plugin()
    with suppress(HoldoverError):  # `doctor` reports it, and the handoff must not fail for it
        return bool(plugin and memory.sidecar.settings(memory.agent).recall.enabled and plugin.state().installed)
    return False


def _notes(memory: Memory, last: Episode) -> list[str]:
    sidecar, agent = memory.sidecar, memory.agent
    if not memory.may_know_of_notes(last):
        return []
    daily, stand_in = places(f"memory/{clock.day(last.last_turn_at, agent.zone)}.md")
    names = [daily, stand_in] if (agent.workspace / stand_in).exists() else [daily]
    # Notes that are kept in our folder are not where the agent works.
    return [str(agent.workspace / name) for name in names] if agent.workspace == sidecar.home.path else names
