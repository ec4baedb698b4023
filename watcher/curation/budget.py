"""The token caps. Both count a day in the agent's time zone."""

from datetime import timedelta
from typing import NamedTuple

from watcher import clock
from watcher.gateways.base import Agent
from watcher.ledger import Ledger, drafts, spend
from watcher.ledger.episodes import Episode
from watcher.settings import FlushSettings

_BACKFILL_SHARE = 0.75  # of the daily cap; the rest is kept for the day's own talk


class Job(NamedTuple):
    """What a call is charged to."""

    id: str  # an episode's, or a name
    is_backfill: bool


def is_backfill(episode: Episode) -> bool:
    return episode.last_turn_at < clock.now() - drafts.UPGRADE_WITHIN


class Budget:
    def __init__(self, ledger: Ledger, agent: Agent, settings: FlushSettings, is_by_hand: bool) -> None:
        self._ledger, self._agent, self._settings, self._is_by_hand = ledger, agent, settings, is_by_hand

    @property
    def today(self) -> str:
        return clock.day(clock.now(), self._agent.zone)

    @property
    def renews_at(self) -> int:
        tomorrow = clock.local(clock.now(), self._agent.zone) + timedelta(days=1)
        return clock.millis(tomorrow.replace(hour=0, minute=0, second=0, microsecond=0), self._agent.zone)

    def could_ever_pay(self, tokens: int) -> bool:
        return tokens <= min(self._settings.daily_token_cap, self._settings.episode_token_cap)

    def admits(self, job: Job, tokens: int) -> bool:
        settings, agent_id = self._settings, self._agent.id
        spent = spend.on_day(self._ledger, agent_id, self.today)
        is_limited = job.is_backfill and spent and not self._is_by_hand
        if not self.could_ever_pay(tokens):
            self._refuse(job.id)
        elif spent + tokens > settings.daily_token_cap * (_BACKFILL_SHARE if is_limited else 1):
            self._refuse("backfill" if is_limited else job.id)
        elif spend.on_day(self._ledger, agent_id, self.today, job.id) + tokens > settings.episode_token_cap:
            self._refuse(job.id)
        else:
            return True
        return False

    def has_refused(self, episode: Episode) -> bool:
        """So that work which waits for tomorrow costs the day's other passes nothing."""
        scopes = (episode.id, "backfill") if is_backfill(episode) else (episode.id,)
        return any(self._ledger.get(f"capped:{self._agent.id}:{scope}") == self._terms for scope in scopes)

    @property
    def _terms(self) -> str:
        return f"{self.today} {self._settings.daily_token_cap} {self._settings.episode_token_cap}"

    def _refuse(self, scope: str) -> None:
        prefix = f"capped:{self._agent.id}:"
        self._ledger.drop_starting_with(prefix, but_value=self._terms)
        self._ledger.put(prefix + scope, self._terms)
