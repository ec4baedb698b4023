"""The optional protocols of a gateway that can ask its own model."""

from typing import NamedTuple, Protocol, runtime_checkable

from watcher.errors import ConfigError, HoldoverError
from watcher.gateways.base import Agent, Gateway

_OTHER_ROUTES = 'Set flush.via to "openai", "anthropic" or "extract".'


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


def completer_for(gateway: Gateway, command: str) -> Completer:
    """`command` names the gateway's executable; empty for the usual one."""
    from importlib import import_module

    classes = {"openclaw": "OpenClawCompleter", "hermes": "HermesCompleter"}
    if gateway.name not in classes:
        raise ConfigError(f'flush.via = "gateway" cannot work: {gateway.name} has no model to lend', _OTHER_ROUTES)
    module = import_module(f"watcher.gateways.{gateway.name}.completion")
    completer: Completer = getattr(module, classes[gateway.name])(gateway, command)
    return completer


def turn_taker_for(gateway: Gateway, command: str) -> TurnTaker:
    if gateway.name != "openclaw":
        raise ConfigError(f'flush.via = "agent" needs OpenClaw, and this is {gateway.name}', _OTHER_ROUTES)
    from watcher.gateways.openclaw.completion.agent_turn import OpenClawTurnTaker

    return OpenClawTurnTaker(gateway, command)


def memory_flush_of(gateway: Gateway, agent: Agent) -> MemoryFlush:
    if gateway.name != "openclaw":
        return MemoryFlush()
    from watcher.gateways.openclaw.completion.settings import memory_flush

    return memory_flush(gateway.state_dir, agent)
