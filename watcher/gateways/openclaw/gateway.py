"""OpenClaw as a `Gateway`."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from watcher.errors import HoldoverError
from watcher.files import exists
from watcher.gateways.base import Agent, Arrival, Audience, Hook, Index, Position, Record, Source
from watcher.gateways.gateway import Gateway
from watcher.gateways.openclaw import folders
from watcher.gateways.openclaw.config import Config
from watcher.gateways.openclaw.sessions import keys
from watcher.gateways.openclaw.sessions.stores import Store, store_of

if TYPE_CHECKING:
    from watcher.gateways import capabilities
    from watcher.gateways.openclaw.messages.forwards import Forwards
    from watcher.gateways.openclaw.trust import TrustMark

TESTED_RELEASES = ("2026.3.13", "2026.7.35", "2026.9.6")


class OpenClaw(Gateway):
    name = "openclaw"
    read_seconds = 0.9  # its hook gives up after two seconds, and asks again next turn
    programs = ("openclaw", "node")
    word_variables = ("OPENCLAW_PROFILE",)
    path_variables = (
        *("OPENCLAW_HOME", "OPENCLAW_STATE_DIR", "OPENCLAW_CONFIG_PATH", "OPENCLAW_WORKSPACE_DIR"),
        *("OPENCLAW_AGENT_DIR", "CLAWDBOT_STATE_DIR"),
    )
    owns = staticmethod(folders.is_state_dir)
    _config: Config | None = None

    @staticmethod
    def usual_folder() -> Path | None:
        folder = folders.default_state_dir()
        # A folder that the environment names is meant even if it is missing.
        return folder if folders.is_state_dir(folder) or folder != Path("~/.openclaw").expanduser() else None

    @staticmethod
    def sent(request: object, folder: Path | None) -> bool:
        return isinstance(request, dict) and "sessionKey" in request

    @property
    def config(self) -> Config:
        if self._config is None or not self._config.is_current():
            self._config = Config(self.state_dir)
        return self._config

    @property
    def hook(self) -> Hook:
        from watcher.gateways.openclaw.hook import OpenClawHook

        return OpenClawHook(self.state_dir, folders.config_path(self.state_dir))

    @cached_property
    def _forwards(self) -> Forwards:
        from watcher.gateways.openclaw.messages.forwards import Forwards

        return Forwards(self.state_dir)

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
                yield from rows.read_source(opened, source.name, cursor, store.folders[-1] / "cold", self._forwards)
        elif exists(path := self.state_dir / source.name):
            yield from files.read_transcript(path, cursor, forwards=self._forwards)
        else:
            yield Position("")

    def read_file(self, path: Path) -> Iterator[Record]:
        from watcher.gateways.openclaw.transcripts.files import read_named

        return read_named(path, self._forwards)

    def index(self, agent: Agent, unbound: Mapping[str, int | None]) -> Index:
        from watcher.gateways.openclaw.index import build_index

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

    def trust_marks(self, agent: Agent) -> dict[str, TrustMark]:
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

    def release(self, command: str) -> tuple[str, bool]:
        from watcher.gateways.openclaw.hook.enabling import release

        number = ".".join(map(str, release(self.config, command) or ()))
        return f"OpenClaw {number or 'of an unknown release'}", number in TESTED_RELEASES

    def completer(self, command: str) -> capabilities.Completer:
        from watcher.gateways.openclaw.completion import OpenClawCompleter

        return OpenClawCompleter(self, command)

    def turn_taker(self, command: str) -> capabilities.TurnTaker:
        from watcher.gateways.openclaw.completion.agent_turn import OpenClawTurnTaker

        return OpenClawTurnTaker(self, command)

    def memory_flush(self, agent: Agent) -> capabilities.MemoryFlush:
        from watcher.gateways.openclaw.completion.settings import memory_flush

        return memory_flush(self.state_dir, agent)

    def plugin(self) -> capabilities.Plugin:
        from watcher.gateways.openclaw.plugin import OpenClawPlugin

        return OpenClawPlugin(self.state_dir)

    def injector(self, command: str) -> capabilities.Injector:
        from watcher.gateways.openclaw.inject import OpenClawInjector

        return OpenClawInjector(self.state_dir, command)

    def repairer(self) -> capabilities.Repairer:
        from watcher.gateways.openclaw.repair import OpenClawRepairer

        return OpenClawRepairer()

    def tidier(self) -> capabilities.Tidier:
        from watcher.gateways.openclaw.tidy import OpenClawTidier

        return OpenClawTidier(self.state_dir, self.agents, self.store)

    def indexer(self) -> capabilities.MemoryIndexer:
        from watcher.gateways.openclaw.memory_index import OpenClawIndexer

        return OpenClawIndexer(self.state_dir)

    def slug_reader(self) -> capabilities.SlugReader:
        from watcher.gateways.openclaw.slugs import OpenClawSlugReader

        return OpenClawSlugReader(self.state_dir)
