"""What holdover needs from a gateway, and what a gateway may offer besides."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from watcher.gateways.base import Agent, Arrival, Audience, Hook, Index, Record, Source

if TYPE_CHECKING:
    from watcher.gateways import capabilities


class Gateway(ABC):
    """Methods raise `HoldoverError` for what they cannot read, and never write the gateway's stores.

    The hook loads a gateway on every turn, so its methods import what they need late.
    """

    name: str
    must_be_named = False  # only --state-dir chooses it
    read_seconds = 0.9  # how long the hook's command may spend on reading transcripts
    # Set if the gateway runs the hook's command itself, with no handler of ours to keep time and leave receipts.
    direct_call_seconds = 0.0
    # What a service must inherit from the shell. A variable that may hold a secret is never listed.
    programs: tuple[str, ...] = ()
    word_variables: tuple[str, ...] = ()
    path_variables: tuple[str, ...] = ()

    def __init__(self, state_dir: Path) -> None:
        self.state_dir = state_dir.absolute()

    @staticmethod
    @abstractmethod
    def owns(folder: Path) -> bool:
        """Whether this is a state folder of such a gateway."""

    @staticmethod
    def usual_folder() -> Path | None:
        """The state folder that such a gateway would use on this machine, if there is one."""
        return None

    @staticmethod
    def sent(request: object, folder: Path | None) -> bool:
        """Whether a hook request comes from such a gateway. It may be junk, and the folder may be missing."""
        return False

    @property
    @abstractmethod
    def hook(self) -> Hook: ...

    @abstractmethod
    def agents(self) -> list[Agent]: ...

    @abstractmethod
    def sources(self, agent: Agent) -> Iterator[Source | Exception]:
        """List transcripts without opening one. A store that cannot be listed yields its error."""

    @abstractmethod
    def read(self, agent: Agent, source: Source, cursor: str) -> Iterator[Record]:
        """Stream what follows `cursor`, or everything if it is empty or no longer fits."""

    @abstractmethod
    def read_file(self, path: Path) -> Iterator[Record]:
        """Stream a transcript file that the user named."""

    @abstractmethod
    def index(self, agent: Agent, unbound: Mapping[str, int | None]) -> Index:
        """May be slow. Looks harder for the keys of `unbound`: session id -> when it was archived."""

    @abstractmethod
    def audience(self, agent: Agent, key: str) -> Audience: ...

    @abstractmethod
    def watched(self) -> list[Path]:
        """Existing folders in which a change may mean work. Subfolders are not watched."""

    @abstractmethod
    def wakes(self, path: Path) -> bool:
        """Whether a change to this path in a watched folder may mean work."""

    def forgotten(self, agent: Agent) -> set[str]:
        """Ids of the sessions that the user told the gateway to forget."""
        return set()

    def manual_resets(self, agent: Agent, key: str) -> list[int]:
        """When the user reset this conversation, oldest first, where transcripts do not say."""
        return []

    def locate(self, request: Mapping[str, Any]) -> Arrival | None:
        """Resolve a hook request in a few milliseconds. None means that this turn gets nothing."""
        return None

    def objection(self, agent: Agent, path: Path, added_bytes: int) -> str:
        """Why changing this memory file now would do harm; empty if it would not."""
        return ""

    def release(self, command: str) -> tuple[str, bool]:
        """Its name, and whether holdover's tests run against it."""
        return self.name, False

    def one_time_room(self) -> int | None:
        """The characters that a handoff may have, if it is sent once and not with every turn."""
        return None

    # The capabilities. `command` names the gateway's executable, and is empty for the usual one.

    def plugin(self) -> capabilities.Plugin | None:
        return None

    def carrier(self) -> capabilities.Carrier | None:
        return None

    def completer(self, command: str) -> capabilities.Completer | None:
        return None

    def turn_taker(self, command: str) -> capabilities.TurnTaker | None:
        return None

    def memory_flush(self, agent: Agent) -> capabilities.MemoryFlush | None:
        return None

    def injector(self, command: str) -> capabilities.Injector | None:
        return None

    def repairer(self) -> capabilities.Repairer | None:
        return None

    def tidier(self) -> capabilities.Tidier | None:
        return None

    def indexer(self) -> capabilities.MemoryIndexer | None:
        return None

    def slug_reader(self) -> capabilities.SlugReader | None:
        return None

    def own_memory(self) -> capabilities.OwnMemory | None:
        return None
