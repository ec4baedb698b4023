"""Why a conversation was reset, where the transcript does not say."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from processors.turns import MINUTE
from watcher import clock
from watcher.gateways.base import MANUAL_REASONS, Agent, Reason
from watcher.ledger.episodes import Episode

# A reset is logged, the old file renamed and the new one begun within moments, in no fixed order.
SAME_RESET = 10_000


class Reset(NamedTuple):
    reason: Reason
    clean_slate: bool = False


def explain(agent: Agent, earlier: Sequence[Episode], stated: Reason, at: int, logged: Sequence[int]) -> Reset:
    """`earlier` are the conversation's episodes before the one that starts `at`; `logged` its manual resets."""
    previous = earlier[-1]
    last_talk = max(episode.last_human_at for episode in earlier)
    unanswered = [time for time in logged if last_talk < time <= at + SAME_RESET]
    ended_at = previous.ended_at or previous.last_change
    reason = stated
    if reason == "unknown" and any(time > max(previous.started_at, ended_at - SAME_RESET) for time in unanswered):
        reason = "reset"
    if reason not in MANUAL_REASONS:
        return Reset(reason if reason != "unknown" else by_schedule(agent, previous, at))
    left_unused = previous.reason in MANUAL_REASONS and not previous.last_human_at
    return Reset(reason, clean_slate=left_unused or len(unanswered) > 1)


def by_schedule(agent: Agent, previous: Episode, at: int) -> Reason:
    last_activity = max(previous.last_turn_at, previous.started_at)
    if agent.daily_reset_hour is not None:
        now = clock.local(at, agent.zone)
        boundary = now.replace(hour=agent.daily_reset_hour % 24, minute=0, second=0, microsecond=0)
        if previous.started_at < clock.millis(boundary - timedelta(days=boundary > now), agent.zone):
            return "daily"
    if agent.idle_reset_minutes and at - last_activity >= agent.idle_reset_minutes * MINUTE:
        return "idle"
    return "unknown"
