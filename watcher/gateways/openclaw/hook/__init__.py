"""The hook that runs inside the gateway. Answering it is on every turn's path, so set-up code is imported late."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from watcher.gateways.base import HookState

if TYPE_CHECKING:
    from watcher.gateways.openclaw.hook.installer import Installer


class OpenClawHook:
    def __init__(self, state_dir: Path, config_path: Path) -> None:
        self.state_dir = state_dir
        self.config_path = config_path

    def state(self) -> HookState:
        return self._installer().state()

    def install(self, command: Sequence[str]) -> list[str]:
        return self._installer().install(command)

    def uninstall(self) -> list[str]:
        return self._installer().uninstall()

    def reply(self, text: str) -> dict[str, Any]:
        return {"version": 1, "text": text}

    def _installer(self) -> "Installer":
        from watcher.gateways.openclaw.hook.installer import Installer

        return Installer(self.state_dir, self.config_path)
