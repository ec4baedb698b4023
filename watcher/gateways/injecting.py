"""The optional protocol of a gateway whose live transcripts can take a handoff, for when there is no hook."""

from typing import Protocol

from watcher.errors import ConfigError, HoldoverError
from watcher.gateways.base import Agent, Gateway


class Busy(HoldoverError):
    """The transcript is not between turns, so nothing was written."""

    def __init__(self, key: str, cause: str) -> None:
        super().__init__(f"cannot write to the transcript of {key} now: {cause}", "Try again after its next reply.")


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


def injector(gateway: Gateway, command: str = "") -> Injector:
    """`command` is the gateway's executable, which tells its release."""
    if gateway.name != "openclaw":
        raise ConfigError(f"{gateway.name} has no transcript to inject into", "`holdover install` sets up its handoff.")
    from watcher.gateways.openclaw.inject import OpenClawInjector

    return OpenClawInjector(gateway.state_dir, command)
