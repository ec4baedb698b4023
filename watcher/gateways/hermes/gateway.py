"""Hermes as a `Gateway`. It names no forgotten session: a row that the user deleted looks like one that it pruned."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from watcher.errors import ConfigError, HoldoverError
from watcher.files import exists
from watcher.gateways.base import Agent, Arrival, Audience, Hook, Index, Position, Record, Source
from watcher.gateways.gateway import Gateway
from watcher.gateways.hermes import homes, keys

if TYPE_CHECKING:
    from watcher.gateways import capabilities
    from watcher.gateways.hermes.plugin import HermesPlugin
    from watcher.gateways.hermes.sessions import Session


class Hermes(Gateway):
    name = "hermes"
    # Hermes waits for us with its turn held, gives up after ten seconds, and asks only once.
    read_seconds, direct_call_seconds = 3.0, 5.0
    programs = ("hermes",)
    word_variables = ("HERMES_TIMEZONE",)
    path_variables = ("HERMES_HOME",)

    @staticmethod
    def owns(folder: Path) -> bool:
        return homes.is_home(folder) and not (folder / "openclaw.json").exists()

    @staticmethod
    def usual_folder() -> Path | None:
        return home if homes.is_home(home := homes.default_home()) else None

    @staticmethod
    def sent(request: object, folder: Path | None) -> bool:
        if isinstance(request, dict):
            return "hook_event_name" in request
        with suppress(OSError):
            return folder is not None and homes.is_home(folder)
        return False

    @property
    def database(self) -> Path:
        return self.state_dir / homes.DATABASE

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

    def audience(self, agent: Agent, key: str) -> Audience:
        return keys.audience(key)

    def locate(self, request: Mapping[str, Any]) -> Arrival | None:
        from watcher.gateways.hermes.arrivals import locate

        return locate(self.state_dir, request)

    def watched(self) -> list[Path]:
        return [self.state_dir] if self.state_dir.is_dir() else []

    def wakes(self, path: Path) -> bool:
        return path.name in (homes.DATABASE, f"{homes.DATABASE}-wal", homes.CONFIG)

    def release(self, command: str) -> tuple[str, bool]:
        return self.name, True  # it is judged by its schema when its store is read

    def one_time_room(self) -> int:
        from watcher.gateways.hermes import config

        return config.context_chars(config.load(self.state_dir))

    def plugin(self) -> HermesPlugin:
        from watcher.gateways.hermes.plugin import HermesPlugin

        return HermesPlugin(self.state_dir)

    def carrier(self) -> capabilities.Carrier:
        return self.plugin()

    def completer(self, command: str) -> capabilities.Completer:
        from watcher.gateways.hermes.completion import HermesCompleter

        return HermesCompleter(self, command)

    def _sessions(self) -> list[Session]:
        from watcher.gateways.common.database import connect
        from watcher.gateways.hermes import sessions

        if not exists(self.database):
            return []
        with connect(self.database) as database:
            return sessions.every(database) if sessions.has_sessions(database) else []
