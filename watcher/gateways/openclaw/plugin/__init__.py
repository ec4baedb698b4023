"""The plugin that brings recall and the agent's tools. It is asked on every turn, so set-up code is imported late."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from watcher.gateways.base import Ask, HookState

# The gateway drops a whole system event in which one of these stands.
_DROPPED = re.compile(r"(?<=heartbeat) (?=poll|wake)|(?<=reason) (?=periodic)", re.IGNORECASE)


class OpenClawPlugin:
    chat_command = "/memory"

    def __init__(self, state_dir: Path) -> None:
        self.state_dir = state_dir

    def state(self) -> HookState:
        from watcher.gateways.openclaw.plugin import installer

        return installer.state(self.state_dir)

    def install(self, command: Sequence[str]) -> list[str]:
        from watcher.gateways.openclaw.plugin import installer

        return installer.install(self.state_dir, command)

    def uninstall(self) -> list[str]:
        from watcher.gateways.openclaw.plugin import installer

        return installer.uninstall(self.state_dir)

    def ask(self, request: Mapping[str, Any]) -> Ask | None:
        from watcher.gateways.openclaw.plugin.asks import ask_in

        return ask_in(request)

    def passable(self, text: str) -> str:
        return _DROPPED.sub("\N{NO-BREAK SPACE}", text)
