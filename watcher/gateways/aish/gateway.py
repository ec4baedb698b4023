"""aish behind the `Gateway` protocol. It has no hook, and loads its own memory file when it starts."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from watcher import files
from watcher.errors import explain
from watcher.gateways.aish import logs
from watcher.gateways.base import Agent, Arrival, Audience, Hook, HookState, Index, Record, Source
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


class Aish:
    name = "aish"

    def __init__(self, state_dir: Path) -> None:
        self.state_dir = state_dir.absolute()
        self.sessions = self.state_dir / "sessions"

    @property
    def hook(self) -> Hook:
        return NoHook()

    def log_of(self, session_id: str) -> Path:
        return self.sessions / f"{session_id}.jsonl"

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

    def forgotten(self, agent: Agent) -> set[str]:
        return set()

    def audience(self, agent: Agent, key: str) -> Audience:
        return Audience("direct")

    def manual_resets(self, agent: Agent, key: str) -> list[int]:
        return []

    def locate(self, request: Mapping[str, Any]) -> Arrival | None:
        return None

    def objection(self, agent: Agent, path: Path, added_bytes: int) -> str:
        return ""

    def watched(self) -> list[Path]:
        return [folder for folder in (self.state_dir, self.sessions) if folder.is_dir()]

    def wakes(self, path: Path) -> bool:
        return self.sessions in (path, path.parent)
