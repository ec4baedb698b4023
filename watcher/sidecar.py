"""What every job works with: one gateway, our folder beside it, the config and the ledger."""

from datetime import UTC, tzinfo
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from watcher.config import Config
from watcher.errors import ConfigError
from watcher.gateways.base import Agent, Audience
from watcher.gateways.gateway import Gateway
from watcher.home import Home
from watcher.settings import Settings

if TYPE_CHECKING:
    from watcher.ledger import Ledger


class Sidecar:
    """With `dry_run`, jobs work on a throwaway copy of the ledger and change no file."""

    def __init__(self, gateway: Gateway, dry_run: bool = False) -> None:
        self.gateway = gateway
        self.home = Home(gateway.state_dir)
        self.dry_run = dry_run
        self.is_watching = False  # the daemon started this pass
        self.model_patience: float | None = None  # seconds for the embedding model to load; with 0, it is not tried
        self._audiences: dict[tuple[str, str], Audience] = {}

    @cached_property
    def config(self) -> Config:
        return Config(self.home.config)

    @cached_property
    def agents(self) -> list[Agent]:
        return [self._in_its_workspace(agent) for agent in self.gateway.agents()]

    def _in_its_workspace(self, agent: Agent) -> Agent:
        if not (moved := self.settings(agent).workspace):
            return agent
        try:
            return agent._replace(workspace=self.home.path / Path(moved).expanduser())
        except RuntimeError as error:
            problem = f"{self.home.config}: the workspace {moved} is in the home of an unknown user"
            raise ConfigError(problem, "Give its full path.") from error

    @property
    def zone(self) -> tzinfo:
        return self.agents[0].zone if self.agents else UTC

    @cached_property
    def ledger(self) -> "Ledger":
        from watcher.ledger.journal import open_ledger

        return open_ledger(self.home, scratch=self.dry_run)

    def only_read(self) -> None:
        """For commands that only report: they must not create our folder."""
        self.dry_run = not self.home.ledger.exists()

    def close(self) -> None:
        if "ledger" in self.__dict__:
            self.__dict__.pop("ledger").close()

    def settings(self, agent: Agent) -> Settings:
        return self.config.for_agent(agent.id)

    def agent(self, agent_id: str) -> Agent:
        for agent in self.agents:
            if agent.id == agent_id:
                return agent
        known = ", ".join(agent.id for agent in self.agents)
        raise ConfigError(f"there is no agent {agent_id!r} in {self.gateway.state_dir}", f"The agents are: {known}.")

    def chosen(self, agent_id: str | None) -> list[Agent]:
        return [self.agent(agent_id)] if agent_id else self.agents

    def audience(self, agent: Agent, key: str) -> Audience:
        if not key:
            return Audience("unknown")
        if (agent.id, key) not in self._audiences:
            is_excluded = matches(key, self.settings(agent).exclude)
            self._audiences[agent.id, key] = Audience("excluded") if is_excluded else self.gateway.audience(agent, key)
        return self._audiences[agent.id, key]


def matches(key: str, patterns: tuple[str, ...]) -> bool:
    return any(key == pattern or fnmatchcase(key, pattern) for pattern in patterns)
