"""The `pre_llm_call` hook. Answering it is on every turn's path, so set-up code is imported late."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from watcher.gateways.base import HookState

# After an automatic reset, Hermes follows our text with a note of its own.
STILL_HOLDS = "\n\nIf a note below says that there is no prior context, this handoff still holds."


class HermesHook:
    def __init__(self, home: Path) -> None:
        self.home = home

    def state(self) -> HookState:
        from watcher.gateways.hermes import installer

        return installer.state(self.home)

    def install(self, command: Sequence[str]) -> list[str]:
        from watcher.gateways.hermes import installer

        return installer.install(self.home, command)

    def uninstall(self) -> list[str]:
        from watcher.gateways.hermes import installer

        return installer.uninstall(self.home)

    def reply(self, text: str) -> dict[str, Any]:
        return {"context": text + STILL_HOLDS} if text else {}
