"""What the model has in front of it already, at the turn that asks."""

from collections.abc import Sequence
from typing import NamedTuple

from processors.turns import MINUTE, Turn
from watcher import frozen
from watcher.gateways.base import Ask
from watcher.ingest import resets
from watcher.ledger import episodes, exchanges
from watcher.ledger.episodes import Episode
from watcher.memory.view import Memory

_FOLLOWS_WITHIN = 60 * MINUTE


class Situation(NamedTuple):
    at: int
    handoff: str = ""
    episode: Episode | None = None  # the open one, if the ledger has it yet
    visible_since: int = 0  # in that episode; compaction has hidden what came before
    last_turns: Sequence[Turn] = ()  # what a follow-up would follow
    is_clean_slate: bool = False
    last_handoff: str = ""  # where the gateway asks before the new one is built, which will be much like it


def of_turn(memory: Memory, ask: Ask, at: int) -> Situation:
    sidecar, agent = memory.sidecar, memory.agent
    own = episodes.latest_of_key(sidecar.ledger, agent.id, ask.key)
    logged = sidecar.gateway.manual_resets(agent, ask.key)
    logged = logged if ask.reset == "unknown" else [*logged, at]
    current = _open_episode(memory, ask, own, logged, at) if ask.reset == "unknown" else None
    earlier = [episode for episode in own if episode is not current]
    stated, start = (current.reason, current.started_at) if current else (ask.reset, at)
    is_clean_slate = bool(earlier) and resets.explain(agent, earlier, stated, start, logged).clean_slate
    # A handoff that was frozen for an episode which is over is not what the model has now.
    ended = {(episode.session_id, episode.entry) for episode in earlier}
    handoff = frozen.latest(sidecar.home, agent.id, ask.key, ended)
    if not current:
        last = "" if handoff else frozen.latest(sidecar.home, agent.id, ask.key, ())
        return Situation(at, handoff, is_clean_slate=is_clean_slate, last_handoff=last)
    recent = [turn for turn in memory.last_said(current, 6) if at - turn.at < _FOLLOWS_WITHIN and turn.text != ask.text]
    return Situation(at, handoff, current, exchanges.compacted_at(sidecar.ledger, current.id), recent, is_clean_slate)


def _open_episode(memory: Memory, ask: Ask, own: Sequence[Episode], logged: Sequence[int], at: int) -> Episode | None:
    """A gateway may ask before it carries out a reset that is due, and before we have read of one."""
    named = [episode for episode in own if ask.session_id in ("", episode.session_id)]
    if not named or named[-1].ended_at is not None:
        return None
    latest = named[-1]
    used_at = max(latest.started_at, latest.last_human_at)
    is_reset = any(time > max(used_at, latest.started_at + resets.SAME_RESET) for time in logged)
    is_due = resets.by_schedule(memory.agent, latest._replace(started_at=used_at), at) != "unknown"
    return None if is_reset or is_due else latest
