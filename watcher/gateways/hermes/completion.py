"""One answer from Hermes's own model and login, with no tools, hooks, plugins, rules or memory."""

import os
from pathlib import Path

from watcher.gateways.base import Agent, Gateway
from watcher.gateways.hermes import homes
from watcher.gateways.openclaw.completion_command import Command

# `context_engine` is a toolset that is empty without plugins. `tool` sessions are never remembered.
# -Q also keeps Hermes from expanding an @file or @url in the prompt.
_OPTIONS = ("-Q", "--toolsets=context_engine", "--ignore-rules", "--source=tool", "--max-turns=1")


class HermesCompleter:
    max_prompt_bytes = 128 * 1024 - 64  # Linux allows 128 KiB for one argument

    def __init__(self, gateway: Gateway, command: str) -> None:
        self._chat = _Chat(gateway.state_dir, command)

    def check(self, agent: Agent, model: str) -> None:
        self._chat.find()

    def complete(self, agent: Agent, prompt: str, model: str, timeout_seconds: float) -> str:
        query = prompt.replace("\0", "")  # no argument can hold one
        return self._chat.ask([*_OPTIONS, f"--query={query}", *[f"--model={model}"] * bool(model)], timeout_seconds)


class _Chat(Command):
    def __init__(self, home: Path, command: str) -> None:
        # Unless it is told otherwise, `hermes` turns from the main home to the active profile.
        profile = ["--profile=default"] if (home / homes.ACTIVE_PROFILE).exists() else []
        super().__init__(home, command or "hermes", *profile, "chat")
        self._name = "hermes chat"

    def find(self) -> str:
        return self._executable()

    def ask(self, options: list[str], timeout_seconds: float) -> str:
        if answer := self._run(options, timeout_seconds).strip():
            return answer
        raise self.failure("the model gave no answer")

    def _environment(self, executable: str) -> dict[str, str]:
        # A kanban worker's variables would give the run its tools back.
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("HERMES_KANBAN_")}
        return inherited | {"HERMES_HOME": str(self._state_dir), "HERMES_SAFE_MODE": "1", "NO_COLOR": "1"}
