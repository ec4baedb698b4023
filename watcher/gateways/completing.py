"""The optional protocol of a gateway that can ask its own model."""

from typing import Protocol

from watcher.gateways.base import Agent


class Completer(Protocol):
    max_prompt_bytes: int

    def complete(self, agent: Agent, prompt: str, model: str, timeout_seconds: float) -> str:
        """One answer from the agent's own model, or from `model`, with no tools. Raises `HoldoverError`."""
