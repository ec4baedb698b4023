"""Which of OpenClaw's transcript files it no longer needs."""

import os
import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from watcher.files import stamp
from watcher.gateways.base import Agent, Record, Source
from watcher.gateways.capabilities import Leftover
from watcher.gateways.common.values import as_id, as_text
from watcher.gateways.openclaw.sessions.names import parse_name
from watcher.gateways.openclaw.sessions.sources import file_sources, source_name
from watcher.gateways.openclaw.sessions.stores import Store, listing
from watcher.gateways.openclaw.tidy import lines as tidy_lines
from watcher.gateways.openclaw.tidy.references import References, references
from watcher.gateways.openclaw.transcripts.files import first_entry, read_transcript

_SIDE_FILE = re.compile(r"(.+)\.trajectory(?:\.jsonl|-path\.json)")


class OpenClawTidier:
    lines = staticmethod(tidy_lines.lines)
    lines_without = staticmethod(tidy_lines.lines_without)

    def __init__(self, state_dir: Path, agents: Callable[[], list[Agent]], store: Callable[[str], Store]) -> None:
        self.state_dir, self._agents, self._store = state_dir, agents, store

    def transcripts(self, agent: Agent) -> list[Leftover]:
        store = self._store(agent.id)
        wanted, shared = references(store), self._folders_of_others(agent)
        found = [self._leftover(source, "the gateway's rollback copy") for source in self._sources(store.imports)]
        for folder in store.folders:
            refusal = "its folder is shared with another agent" if folder.resolve() in shared else ""
            found += [self._leftover(s, refusal or self._why_in_use(s, wanted)) for s in self._sources(folder)]
        return found

    def side_files(self, agent: Agent, leaving: Collection[Path]) -> list[Leftover]:
        store = self._store(agent.id)
        wanted, shared = references(store), self._folders_of_others(agent)
        staying = (source for folder in store.folders for source in self._sources(folder))
        needed = {source.session_id for source in staying if self.state_dir / source.name not in leaving}
        needed |= wanted.sessions | {name.session_id for name in map(parse_name, wanted.files) if name}
        found = []
        for entry in (entry for folder in store.folders if folder.resolve() not in shared for entry in listing(folder)):
            match = _SIDE_FILE.fullmatch(entry.name)
            name = parse_name(f"{match[1]}.jsonl") if match and entry.name.isprintable() else None
            if match and name and name.session_id not in needed and entry.is_file(follow_symlinks=False):
                path, status = Path(entry.path), entry.stat()
                changed_at = status.st_mtime_ns // 1_000_000
                source = Source(source_name(self.state_dir, path), stamp(status), changed_at, name.session_id)
                key = as_text(first_entry(path.with_name(f"{match[1]}.trajectory.jsonl")).get("sessionKey"))
                found.append(Leftover(path, source._replace(size=status.st_size), key=key))
        return found

    def is_locked(self, path: Path) -> bool:
        return os.path.lexists(f"{path}.lock")

    def read_finished(self, path: Path) -> Iterator[Record]:
        if "type" in first_entry(path):
            yield from read_transcript(path, name=path.name.removesuffix(".zst") + ".zst")  # no such file is live

    def _sources(self, folder: Path) -> Iterator[Source]:
        for source in file_sources(self.state_dir, folder):
            if isinstance(source, Exception):
                raise source
            yield source

    def _leftover(self, source: Source, in_use: str) -> Leftover:
        return Leftover(self.state_dir / source.name, source, in_use)

    def _folders_of_others(self, agent: Agent) -> set[Path]:
        others = (other for other in self._agents() if other.id != agent.id)
        return {folder.resolve() for other in others for folder in self._store(other.id).folders}

    def _why_in_use(self, source: Source, wanted: References) -> str:
        path = self.state_dir / source.name
        name = parse_name(path.name)
        is_archive = bool(name and name.fate)
        if ".imported-" in path.name:
            return "the gateway's rollback copy"
        if path.name in wanted.files or (not is_archive and _session_ids(path, source) & wanted.sessions):
            return "the gateway still refers to it"
        if not is_archive and not wanted.has_index:
            return "the gateway's session index is missing, so it may not be an orphan"
        return "a symbolic link" if path.is_symlink() else ""


def _session_ids(path: Path, source: Source) -> set[str]:
    header = first_entry(path)
    ids = {source.session_id, path.name.rpartition(".jsonl")[0]}
    return ids | {as_id(header.get("id"))} if header.get("type") == "session" else ids
