"""Hermes behind the `Gateway` protocol. Imports are late so that answering the hook loads little."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from watcher.errors import ConfigError, HoldoverError
from watcher.files import exists
from watcher.gateways.base import Agent, Arrival, Audience, Hook, Index, Position, Record, Source
from watcher.gateways.hermes import homes, keys

if TYPE_CHECKING:
    from watcher.gateways.hermes.sessions import Session


class Hermes:
    name = "hermes"

    def __init__(self, state_dir: Path) -> None:
        self.state_dir = state_dir.absolute()
        self.database = self.state_dir / homes.DATABASE

    @property
    def hook(self) -> Hook:
        from watcher.gateways.hermes.hook import HermesHook

        return HermesHook(self.state_dir)

    def agents(self) -> list[Agent]:
        from watcher.gateways.hermes import config

        return [config.agent(self.state_dir)]

    def sources(self, agent: Agent) -> Iterator[Source | Exception]:
        try:
            yield from (session.as_source() for session in self._sessions())
        except HoldoverError as error:
            yield error

    def read(self, agent: Agent, source: Source, cursor: str) -> Iterator[Record]:
        from watcher.gateways.common.database import connect
        from watcher.gateways.hermes import reading, sessions

        with connect(self.database) as database:
            session = sessions.containing(database, source.session_id)
            yield from reading.read(database, session, cursor) if session else [Position("")]

    def read_file(self, path: Path) -> Iterator[Record]:
        raise ConfigError(
            f"cannot read {path} as a transcript: Hermes keeps its sessions in {self.database}",
            "Name a session instead; `holdover status --episodes` lists them.",
        )

    def index(self, agent: Agent, unbound: Mapping[str, int | None]) -> Index:
        found = sorted(self._sessions(), key=lambda session: session.active_at)
        current = {session.key: session.id for session in found if not session.ended_at}
        return Index(current, {session.id: session.key for session in found})

    def forgotten(self, agent: Agent) -> set[str]:
        return set()  # a row that the user deleted looks the same as one that Hermes pruned

    def audience(self, agent: Agent, key: str) -> Audience:
        return keys.audience(key)

    def manual_resets(self, agent: Agent, key: str) -> list[int]:
        return []

    def locate(self, request: Mapping[str, Any]) -> Arrival | None:
        from watcher.gateways.hermes.arrivals import locate

        return locate(self.state_dir, request)

    def objection(self, agent: Agent, path: Path, added_bytes: int) -> str:
        return ""

    def watched(self) -> list[Path]:
        return [self.state_dir] if self.state_dir.is_dir() else []

    def wakes(self, path: Path) -> bool:
        return path.name in (homes.DATABASE, f"{homes.DATABASE}-wal", homes.CONFIG)

    def _sessions(self) -> "list[Session]":
        from watcher.gateways.common.database import connect
        from watcher.gateways.hermes import sessions

        if not exists(self.database):
            return []
        with connect(self.database) as database:
            return sessions.every(database) if sessions.has_sessions(database) else []
