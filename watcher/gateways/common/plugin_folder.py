"""The folder from which a gateway loads our plugin: its code, and the settings that `install` gives it."""

import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from watcher.files import publish
from watcher.gateways.common.agent_tools import TOOLS

SETTINGS = "settings.json"
REINSTALL = "Run `holdover install`, then restart the gateway."


class PluginFolder:
    def __init__(self, path: Path, files: Mapping[str, bytes]) -> None:
        """`files` are written in their order."""
        self.path = path
        self._files = files

    def is_installed(self) -> bool:
        return (self.path / SETTINGS).exists()

    def write(self, command: Sequence[str]) -> list[str]:
        self.path.parent.mkdir(mode=0o755, exist_ok=True)
        self.path.mkdir(mode=0o755, exist_ok=True)
        settings = {"command": list(command), "tools": [tool.declared() for tool in TOOLS]}
        files = {SETTINGS: json.dumps(settings, indent=2).encode() + b"\n", **self._files}
        stale = {name: data for name, data in files.items() if not self._holds(name, data)}
        for name, data in stale.items():
            publish(self.path / name, data, 0o644)
        return [f"Wrote the plugin to {self.path}."] if stale else []

    def silence(self) -> None:
        """With no settings the plugin does nothing, even in a gateway that has loaded it."""
        (self.path / SETTINGS).unlink(missing_ok=True)

    def remove(self) -> list[str]:
        if not self.path.exists():
            return []
        for name in (SETTINGS, *self._files):
            (self.path / name).unlink(missing_ok=True)
        shutil.rmtree(self.path / "__pycache__", ignore_errors=True)
        with suppress(OSError):
            self.path.rmdir()
            self.path.parent.rmdir()
        left = [f"Left {self.path}, which holds files that are not ours."] if self.path.exists() else []
        return [f"Removed the plugin from {self.path}.", *left]

    def problems(self) -> Iterator[tuple[str, str]]:
        for name, data in self._files.items():
            if not self._holds(name, data):
                yield f"{self.path / name} is missing, outdated or was edited", REINSTALL
        try:
            settings = json.loads((self.path / SETTINGS).read_bytes())
            if settings["tools"] != [tool.declared() for tool in TOOLS]:
                yield f"the tools in {self.path / SETTINGS} are outdated", REINSTALL
            if not shutil.which(program := settings["command"][0]):
                yield f"the plugin's command is gone: {program}", REINSTALL
        except (ValueError, LookupError, TypeError):
            yield f"{self.path / SETTINGS} is damaged", REINSTALL

    def _holds(self, name: str, data: bytes) -> bool:
        return (self.path / name).exists() and (self.path / name).read_bytes() == data
