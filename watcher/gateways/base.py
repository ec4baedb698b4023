"""The values that gateways and holdover exchange. All times are milliseconds since the epoch."""

from collections.abc import Mapping, Sequence
from datetime import tzinfo
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol

from processors.turns import Summary, Turn

Reason = Literal["new", "reset", "daily", "idle", "unknown"]
Op = Literal["recall", "search", "read", "remember", "done", "retire", "command"]
STEERING_OPS: frozenset[Op] = frozenset({"remember", "done", "retire", "command"})
MANUAL_REASONS = frozenset({"new", "reset"})

LONG_TERM_FILE = "MEMORY.md"
ANYONE = "*"


class Access(NamedTuple):
    """Who can write to an agent directly, by sender id."""

    allowlists: tuple[frozenset[str], ...] = ()  # one for each channel account; an open one holds ANYONE
    links: tuple[tuple[str, frozenset[str]], ...] = ()  # a name that session keys use, and that person's ids
    consoles: frozenset[str] = frozenset()  # the ids under which the terminal and the control UI write


class Agent(NamedTuple):
    id: str
    workspace: Path  # notes go to its `memory` folder
    zone: tzinfo
    read_only: str = ""  # why the gateway's config forbids writing the workspace
    owners: frozenset[str] = frozenset()  # sender ids that the gateway's config calls the owner
    open_to_others: bool = False  # its config lets groups or other people talk to it
    daily_reset_hour: int | None = None
    idle_reset_minutes: int | None = None
    policy: str = ""  # differs whenever `Gateway.audience` may answer differently
    keeps_own_memory: bool = False  # it takes no notes and no handoff from us, only items for a memory file of its own
    access: Access = Access()

    @property
    def notes(self) -> Path:
        return self.workspace / "memory"


class Source(NamedTuple):
    """A transcript file or a run of database rows, described without reading it."""

    name: str  # unique within the agent; for a file, its path from the state folder
    stamp: str  # differs whenever there may be more to read
    changed_at: int  # the last write, or the reset that archived it
    session_id: str  # going by the name alone
    size: int = 0  # bytes, where that is cheap to know
    deleted: bool = False  # the user deleted the session: read it only when asked by name


class Audience(NamedTuple):
    """Who is in a conversation. `unknown` is a key that says nothing about that; `api` is an HTTP API's user."""

    kind: Literal["direct", "group", "automated", "excluded", "unknown", "api"]
    peer: str = ""  # the one sender that a direct or API key names


class Opening(NamedTuple):
    """The records that follow belong to this episode. Every read starts with one; repeating it adds detail."""

    session_id: str
    entry: str  # the reset entry that opened the episode; empty for a session's first
    at: int
    reason: Reason = "unknown"
    key: str = ""


class Closing(NamedTuple):
    """The episode was reset or archived."""

    at: int


class Sign(NamedTuple):
    """The content shows a group chat, or a prompt that a machine sent."""

    kind: Literal["group", "automated"]


class Branch(NamedTuple):
    """Whether a turn or summary is on the active branch. Sent only for transcripts that branch."""

    id: str
    active: bool


class Position(NamedTuple):
    """Where to resume once the records before it are stored. Every read ends with one."""

    cursor: str  # holds no conversation text
    lost_lines: int = 0  # in the whole source so far


Record = Turn | Summary | Opening | Closing | Sign | Branch | Position


class Index(NamedTuple):
    """The gateway's own knowledge of which session belongs to which key."""

    current: Mapping[str, str]  # session key -> its live session id
    keys: Mapping[str, str]  # session id -> session key


class Arrival(NamedTuple):
    """A turn that is about to start, and the episode that it belongs to."""

    agent_id: str
    key: str
    session_id: str
    entry: str  # as in `Opening`
    room: int | None = None  # characters that the gateway will pass on whole


class Ask(NamedTuple):
    """A request for earlier talk, or to steer memory. Who asks is the gateway's word, never the model's."""

    op: Op
    agent_id: str
    key: str
    text: str  # the message, a tool's one argument, or what follows the chat command
    sender: str = ""
    is_owner: bool | None = None  # None where the gateway does not say
    is_group: bool = False
    session_id: str = ""
    shown: str = ""  # recalled earlier, and still before the model because the gateway replays it
    handoff_at: int = 0  # when the session had its handoff, on a gateway that takes it only once
    reset: Reason = "unknown"  # the one that the message itself asks for, as "/new where is the key?" does


class HookState(NamedTuple):
    installed: bool
    problems: Sequence[tuple[str, str]] = ()  # (what keeps it from working, the fix)


class Hook(Protocol):
    def state(self) -> HookState: ...

    def install(self, command: Sequence[str]) -> list[str]:
        """Set the hook up to run `command`. Returns what was done and what the user has still to do."""

    def uninstall(self) -> list[str]: ...

    def reply(self, text: str) -> dict[str, Any]:
        """The JSON that carries a handoff back to the hook."""
