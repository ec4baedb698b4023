"""aish as a `Gateway`. It has no hook, and loads its own memory file when it starts."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from watcher import files
from watcher.errors import explain
from watcher.gateways.aish import logs
from watcher.gateways.aish.memory import Memory
from watcher.gateways.base import Agent, Audience, Hook, HookState, Index, Record, Source
from watcher.gateways.gateway import Gateway
from watcher.gateways.zones import zone_named


class NoHook:
    def state(self) -> HookState:
        return HookState(installed=False)

    def install(self, command: Sequence[str]) -> list[str]:
        return [f"aish has no hook, so it gets no handoff. Its sessions add items to {logs.MEMORY} instead."]

    def uninstall(self) -> list[str]:
        return [f"aish has no hook to remove. The items in {logs.MEMORY} stay."]

    def reply(self, text: str) -> dict[str, Any]:
        return {}


class Aish(Gateway):
    name = "aish"
    must_be_named = True
    owns = staticmethod(logs.is_history_folder)

    @property
    def sessions(self) -> Path:
        return self.state_dir / "sessions"

    @property
    def hook(self) -> Hook:
        return NoHook()

    def agents(self) -> list[Agent]:
        return [Agent("main", self.state_dir / "holdover", zone_named(""), keeps_own_memory=True)]

    def sources(self, agent: Agent) -> Iterator[Source | Exception]:
        try:
            paths = [path for path in self.sessions.iterdir() if path.suffix == ".jsonl" and path.is_file()]
            for path, status in ((path, path.stat()) for path in paths):
                changed_at = status.st_mtime_ns // 1_000_000
                yield Source(f"sessions/{path.name}", files.stamp(status), changed_at, path.stem, status.st_size)
        except OSError as error:
            if not isinstance(error, FileNotFoundError) or self.sessions.exists():
                yield explain(error, "list", self.sessions)

    def read(self, agent: Agent, source: Source, cursor: str) -> Iterator[Record]:
        return logs.read(self.state_dir / source.name)

    def read_file(self, path: Path) -> Iterator[Record]:
        return logs.read(path)

    def index(self, agent: Agent, unbound: Mapping[str, int | None]) -> Index:
        found = sorted(source.session_id for source in self.sources(agent) if isinstance(source, Source))
        return Index({logs.KEY: found[-1]} if found else {}, dict.fromkeys(found, logs.KEY))

    def audience(self, agent: Agent, key: str) -> Audience:
        return Audience("direct")

    def watched(self) -> list[Path]:
        return [folder for folder in (self.state_dir, self.sessions) if folder.is_dir()]

    def wakes(self, path: Path) -> bool:
        return self.sessions in (path, path.parent)

    def own_memory(self) -> Memory:
        return Memory(self.state_dir)
