"""OpenClaw behind the `Gateway` protocol. Imports are late so that answering the hook loads little."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from watcher.errors import HoldoverError
from watcher.files import exists
from watcher.gateways.base import Agent, Arrival, Audience, Hook, Index, Position, Record, Source
from watcher.gateways.openclaw import folders
from watcher.gateways.openclaw.config import Config
from watcher.gateways.openclaw.sessions import keys
from watcher.gateways.openclaw.sessions.stores import Store, store_of

if TYPE_CHECKING:
    from watcher.gateways.openclaw.trust import TrustMark


class OpenClaw:
    name = "openclaw"

    def __init__(self, state_dir: Path) -> None:
        self.state_dir = state_dir.absolute()
        self._config: Config | None = None

    @property
    def config(self) -> Config:
        if self._config is None or not self._config.is_current():
            self._config = Config(self.state_dir)
        return self._config

    @property
    def hook(self) -> Hook:
        from watcher.gateways.openclaw.hook import OpenClawHook

        return OpenClawHook(self.state_dir, folders.config_path(self.state_dir))

    def store(self, agent_id: str) -> Store:
        return store_of(self.config, agent_id)

    def agents(self) -> list[Agent]:
        from watcher.gateways.openclaw.agents import list_agents

        return list_agents(self.config)

    def sources(self, agent: Agent) -> Iterator[Source | Exception]:
        from watcher.gateways.openclaw.sessions.sources import file_sources

        store = self.store(agent.id)
        for folder in (*store.folders, store.imports):
            yield from file_sources(self.state_dir, folder)
        try:
            yield from self._database_sources(store, agent)
        except HoldoverError as error:
            yield error

    def _database_sources(self, store: Store, agent: Agent) -> list[Source]:
        if not exists(store.database):
            return []
        from watcher.gateways.common.database import connect
        from watcher.gateways.openclaw.sessions.schema import holds_sessions
        from watcher.gateways.openclaw.sessions.windows import database_sources

        with connect(store.database) as database:
            return list(database_sources(database, agent.id)) if holds_sessions(database) else []

    def read(self, agent: Agent, source: Source, cursor: str) -> Iterator[Record]:
        """A source that is empty, or gone since it was listed, gives only a `Position`."""
        from watcher.gateways.common import database
        from watcher.gateways.openclaw.sessions import windows
        from watcher.gateways.openclaw.transcripts import files, rows

        if source.name.startswith((windows.ROWS, windows.ARCHIVE)):
            store = self.store(agent.id)
            with database.connect(store.database) as opened:
                yield from rows.read_source(opened, source.name, cursor, store.folders[-1] / "cold")
        elif exists(path := self.state_dir / source.name):
            yield from files.read_transcript(path, cursor)
        else:
            yield Position("")

    def read_file(self, path: Path) -> Iterator[Record]:
        from watcher.gateways.openclaw.transcripts.files import read_named

        return read_named(path)

    def index(self, agent: Agent, unbound: Mapping[str, int | None]) -> Index:
        from watcher.gateways.openclaw.sessions.index import build_index

        return build_index(self.state_dir, self.store(agent.id), agent, unbound)

    def forgotten(self, agent: Agent) -> set[str]:
        from watcher.gateways.common import database
        from watcher.gateways.openclaw.sessions import windows

        if not exists(path := self.store(agent.id).database):
            return set()
        with database.connect(path) as opened:
            return windows.forgotten(opened)

    def audience(self, agent: Agent, key: str) -> Audience:
        config = self.config
        excluded = keys.exclusions(config)
        if any(excluded) and exists(path := store_of(config, agent.id).database):
            from watcher.gateways.common import database
            from watcher.gateways.openclaw.sessions import schema, windows

            with database.connect(path) as opened:
                if schema.holds_sessions(opened) and windows.is_excluded(opened, key, excluded):
                    return Audience("excluded")
        return keys.audience(config, key)

    def manual_resets(self, agent: Agent, key: str) -> list[int]:
        from watcher.gateways.openclaw.sessions.resets import manual_resets

        return manual_resets(self.state_dir, key)

    def locate(self, request: Mapping[str, Any]) -> Arrival | None:
        from watcher.gateways.openclaw.sessions.arrivals import arrival_of, newest_reset

        arrival = arrival_of(request)
        if arrival and exists(path := self.store(arrival.agent_id).database):
            return arrival._replace(entry=newest_reset(path, arrival.session_id))
        return arrival

    def objection(self, agent: Agent, path: Path, added_bytes: int) -> str:
        from watcher.gateways.openclaw.trust import objection

        return objection(agent, path, added_bytes, self.trust_marks)

    def trust_marks(self, agent: Agent) -> "dict[str, TrustMark]":
        """The gateway's marks on this agent's memory files, by their paths within the workspace."""
        from watcher.gateways.openclaw.trust import trust_marks

        return trust_marks(self.state_dir, agent.workspace, (other.workspace for other in self.agents()))

    def watched(self) -> list[Path]:
        agents = self.state_dir / "agents"
        found = [self.state_dir, self.config.path.parent, agents]
        for agent in self.agents():
            store = self.store(agent.id)
            found += (agents / agent.id, *store.folders, store.database.parent)
        return [folder for folder in dict.fromkeys(found) if os.path.isdir(folder)]  # noqa: PTH112

    def wakes(self, path: Path) -> bool:
        from watcher.gateways.openclaw.sessions.names import parse_name

        name = path.name
        if parse_name(name) or name in ("agents", "agent", "sessions") or path.parent == self.state_dir / "agents":
            return True
        if name.endswith((".sqlite", ".sqlite-wal")):
            return "-lock." not in name
        return path == folders.config_path(self.state_dir)
