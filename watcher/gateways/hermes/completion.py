"""One answer from Hermes's own model and login, with no tools, hooks, plugins, rules or memory."""

import os

from watcher.gateways.base import Agent
from watcher.gateways.common.command import Command
from watcher.gateways.gateway import Gateway
from watcher.gateways.hermes import homes

# `context_engine` is a toolset that is empty without plugins. `tool` sessions are never remembered.
# -Q also keeps Hermes from expanding an @file or @url in the prompt.
_OPTIONS = ("-Q", "--toolsets=context_engine", "--ignore-rules", "--source=tool", "--max-turns=1")


class HermesCompleter:
    max_prompt_bytes = 128 * 1024 - 64  # Linux allows 128 KiB for one argument

    def __init__(self, gateway: Gateway, command: str) -> None:
        self._home = gateway.state_dir
        # Unless it is told otherwise, `hermes` turns from the main home to the active profile.
        profile = ["--profile=default"] if (self._home / homes.ACTIVE_PROFILE).exists() else []
        self._chat = Command("hermes chat", [command or "hermes", *profile, "chat"], self._environment)

    def check(self, agent: Agent, model: str) -> None:
        self._chat.executable()

    def complete(self, agent: Agent, prompt: str, model: str, timeout_seconds: float) -> str:
        query = prompt.replace("\0", "")  # no argument can hold one
        options = [*_OPTIONS, f"--query={query}", *([f"--model={model}"] if model else [])]
        if answer := self._chat.run(options, timeout_seconds).strip():
            return answer
        raise self._chat.failure("the model gave no answer")

    def _environment(self, executable: str) -> dict[str, str]:
        # A kanban worker's variables would give the run its tools back.
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("HERMES_KANBAN_")}
        return inherited | {"HERMES_HOME": str(self._home), "HERMES_SAFE_MODE": "1", "NO_COLOR": "1"}
