"""The optional protocols of a gateway that leaves transcript files behind, or indexes its memory files."""

from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

from watcher.gateways.base import Agent, Gateway, Record, Source

IndexOutcome = Literal["updated", "no_embedding_key", "no_command"]


class Leftover(NamedTuple):
    """A transcript, or a side file that the gateway writes beside one."""

    path: Path
    source: Source
    in_use: str = ""  # why it has to stay where it is
    key: str = ""  # of a side file


class Tidier(Protocol):
    def transcripts(self, agent: Agent) -> list[Leftover]:
        """Every transcript file. Raises `HoldoverError` unless it can tell which are in use."""

    def side_files(self, agent: Agent, leaving: Collection[Path]) -> list[Leftover]:
        """Those that no transcript needs once `leaving` are gone."""

    def is_locked(self, path: Path) -> bool: ...

    def read_finished(self, path: Path) -> Iterator[Record]:
        """Read a transcript to which nothing more will be added, so that a torn last line counts as lost."""

    def lines(self, path: Path) -> Iterator[bytes]:
        """The lines of a plain or compressed file, as UTF-8."""

    def lines_without(
        self, path: Path, episodes: Collection[tuple[str, str]], is_unwanted: Callable[[str], bool]
    ) -> Iterator[bytes]:
        """As `lines`, with an empty one for each that says something unwanted or is of such a (session, entry)."""


class MemoryIndexer(Protocol):
    def index_memory(self, agent: Agent, command: str) -> IndexOutcome:
        """Update the gateway's own memory search. `command` is its executable, if that is not on PATH."""

    def memory_files(self, agent: Agent) -> Sequence[Path]: ...


def tidier_for(gateway: Gateway) -> Tidier | None:
    if gateway.name != "openclaw":
        return None
    from watcher.gateways.openclaw.tidy import OpenClawTidier

    return OpenClawTidier(gateway.state_dir)


def indexer_for(gateway: Gateway) -> MemoryIndexer | None:
    if gateway.name != "openclaw":
        return None
    from watcher.gateways.openclaw.memory_index import OpenClawIndexer

    return OpenClawIndexer(gateway.state_dir)
