"""What only some gateways can do. `Gateway` has a method for each, which gives None unless a gateway offers it."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, TypeVar, runtime_checkable

from processors.turns import Turn
from watcher.errors import ConfigError, HoldoverError
from watcher.gateways.base import Agent, Ask, HookState, Record, Source

if TYPE_CHECKING:
    from processors.memory.slugs import Slug

Capability = TypeVar("Capability")


def required(offered: Capability | None, problem: str, next_step: str) -> Capability:
    if offered is None:
        raise ConfigError(problem, next_step)
    return offered


class Busy(HoldoverError):
    """The gateway is using the file, so nothing was written."""


# Bringing earlier talk into a turn, unasked or by the agent's tools.


class Plugin(Protocol):
    chat_command: str  # what the owner types to steer memory

    def state(self) -> HookState: ...

    def install(self, command: Sequence[str]) -> list[str]:
        """As `Hook.install`."""

    def uninstall(self) -> list[str]:
        """Says nothing if it was not installed."""

    def ask(self, request: Mapping[str, Any]) -> Ask | None:
        """Who asks for what. None means that this request gets nothing."""

    def passable(self, text: str) -> str:
        """The same words, in a form that the gateway will pass on."""


class Carrier(Protocol):
    """The hook carries recall too."""

    def recall_for(self, hook_request: Mapping[str, Any], reply: dict[str, Any]) -> dict[str, Any] | None:
        """A request for `Plugin.ask`, with the `room` that the handoff in `reply` leaves."""

    def with_recalled(self, reply: dict[str, Any], text: str) -> dict[str, Any]: ...


# Asking the gateway's own model.


class Declined(HoldoverError):
    """The request was not served, so it cost nothing."""

    def __init__(self, problem: str, next_step: str, retry_after_seconds: float = 0) -> None:
        super().__init__(problem, next_step)
        self.retry_after_seconds = retry_after_seconds


class Completer(Protocol):
    max_prompt_bytes: int

    def complete(self, agent: Agent, prompt: str, model: str, timeout_seconds: float) -> str:
        """One answer from the agent's own model, or from `model`, with no tools. Raises `HoldoverError`."""


@runtime_checkable
class Checkable(Protocol):
    def check(self, agent: Agent, model: str) -> None:
        """Raise `ConfigError` if a call could not work or would do harm. It spends no tokens."""


class TurnTaker(Checkable, Protocol):
    def take_turn(self, agent: Agent, prompt: str, model: str, timeout_seconds: float) -> int | None:
        """A silent turn of the agent, with its tools, in a session of our own. Returns its tokens, if known."""

    def writes_are_trusted(self) -> bool:
        """Whether a file that the agent writes in such a turn keeps the gateway's trust."""


class MemoryFlush(NamedTuple):
    """The gateway's settings for its own flush before a compaction."""

    enabled: bool = True
    model: str = ""
    prompt: str = ""


# Putting a handoff into a live transcript, for when there is no hook.


class Live(Protocol):
    """A transcript as it was between two turns. Writing raises `Busy` if it has moved on since."""

    session_id: str
    was_injected: bool  # it holds an entry of ours, in force or not
    in_force: str  # the id of our entry whose handoff the model is sent, if any
    is_compacted_since: bool  # the gateway's own compaction is newer than any entry of ours

    def carries(self, handoff: str) -> bool: ...

    def inject(self, handoff: str) -> str:
        """Append an entry, and return its id. Call it under the lock on file changes."""

    def withdraw(self) -> None:
        """Append an entry after which the model is no longer sent our handoff."""


class Injector(Protocol):
    def check(self, agent: Agent) -> None:
        """Raise `ConfigError` unless writing this agent's transcripts is known to be safe."""

    def caveats(self) -> list[str]:
        """What the user should know about an entry of ours on this release."""

    def session_of(self, agent: Agent, key: str) -> str:
        """The conversation's live session id; empty if it has none."""

    def live(self, agent: Agent, key: str) -> Live: ...


# Mending a damaged transcript file.


class Finding(NamedTuple):
    """One piece of damage, and what the copy has in its place. It quotes no conversation text."""

    line: int  # in the original, from 1; 0 for the whole file
    kind: str
    detail: str
    lost: bool = False  # something that the original may have said is not in the copy


Note = Callable[[Finding], None]


class Repairer(Protocol):
    def copy_name(self, name: str) -> str:
        """A name that neither the gateway nor holdover takes for a conversation."""

    def mend(self, path: Path, note: Note) -> Iterator[bytes]:
        """Stream a sound form of the file: the same bytes every time. Raises `HoldoverError` if it is no transcript."""


# Tidying the files that the gateway leaves behind, and updating its own memory search.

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


# Reading the slug files that the gateway writes beside the daily notes.


class Talk(NamedTuple):
    turns: list[Turn]
    in_group: bool


class SlugReader(Protocol):
    def talk_in(self, slug: "Slug") -> Talk:
        """Cleaned as a transcript is."""

    def belongs_to(self, slug: "Slug", agent: Agent) -> bool: ...

    def is_named_by_the_minute(self, path: Path) -> bool:
        """The gateway will not use such a name again once that minute is over."""

    def untrusted(self, agent: Agent) -> set[str]:
        """The memory files that the gateway distrusts, by their paths within the workspace."""


# Adding items to a memory file of the gateway's own, in place of notes and a handoff.


class Entry(NamedTuple):
    id: object
    source: str
    content: str
    at: int


class SessionLog(NamedTuple):
    started_at: int
    changed_at: int
    messages: int
    is_summarised: bool  # by the gateway itself


class OwnMemory(Protocol):
    """The file as it was when first read. Writing raises `Busy` rather than wait for the gateway."""

    path: Path

    def exists(self) -> bool: ...

    def entries(self) -> list[Entry]:
        """Including those that were retracted."""

    def live(self) -> list[Entry]: ...

    def add(self, source: str, additions: Sequence[tuple[str, str]]) -> None:
        """Each addition is an item's kind and its text."""

    def retract(self, unwanted: Sequence[Entry]) -> None: ...

    def log_of(self, session_id: str) -> SessionLog | None: ...
