"""One gateway's units under one manager: put them in place, start them, take them out again."""

import os
from contextlib import suppress
from pathlib import Path

from watcher.errors import HoldoverError
from watcher.files import publish
from watcher.service import environment, unit_files
from watcher.service.manager import Manager, managers
from watcher.service.unit_files import COMMANDS, DROP_IN, MAINTAIN, TIMER, WATCH
from watcher.sidecar import Sidecar

LINGER = "loginctl enable-linger"


class Instance:
    def __init__(self, manager: Manager, state_dir: Path) -> None:
        self.manager = manager
        self._name = unit_files.instance(state_dir)
        self.watch, self.maintain, self.timer = map(self._unit, (WATCH, MAINTAIN, TIMER))

    def drop_in(self, template: str) -> Path:
        return self.manager.folder / f"{self._unit(template)}.d" / DROP_IN

    def is_installed(self) -> bool:
        return os.path.exists(self.drop_in(WATCH))  # noqa: PTH110 - a forbidden path is absent too

    def is_enabled(self, unit: str) -> bool:
        return bool(self._links(unit))

    def log_command(self, unit: str) -> str:
        return self.manager.spell("journalctl", "--unit", unit)

    def write(self, sidecar: Sidecar) -> None:
        folder, scope = self.manager.folder, self.manager.scope
        files = {self.drop_in(name): unit_files.drop_in(name, scope, sidecar).encode() for name in COMMANDS}
        files |= {folder / name: text for name, text in unit_files.templates(scope).items()}
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            publish(path, text, 0o644)

    def install(self, sidecar: Sidecar, with_timer: bool) -> list[str]:
        verb = "Restarted" if self.is_installed() else "Started"
        self.write(sidecar)
        self.manager.run("daemon-reload")
        self.manager.run("enable", self.watch)
        timer_steps = self._set_timer(with_timer)
        self.manager.run("stop", self.watch)
        if sidecar.home.daemon_is_running():
            self.manager.run("start", "--no-block", self.watch)
            steps = [f"Enabled {self.watch}. It takes over once you stop the `holdover watch` that is running."]
        else:
            self._start(sidecar.gateway.state_dir)
            steps = [f"{verb} the {self.manager.scope} service {self.watch}."]
        steps += [f"Its log: {self.log_command(self.watch)}", *timer_steps]
        if self.manager.ends_at_logout():
            steps.append(f"The service runs only while you are logged in. To keep it running: `{LINGER}`.")
        return steps

    def uninstall(self) -> list[str]:
        answers = self.manager.answers()
        units = (self.timer, self.maintain, self.watch)
        for unit in units:
            if answers and self.manager.show(unit, "ActiveState") != "inactive":
                self.manager.run("stop", unit)
                with suppress(HoldoverError):  # refused unless the unit had failed
                    self.manager.run("reset-failed", unit)
        for path in (*self._links(self.timer), *self._links(self.watch), *map(self.drop_in, (MAINTAIN, WATCH))):
            path.unlink(missing_ok=True)
            with suppress(OSError):
                path.parent.rmdir()
        self._remove_unused_templates()
        if not answers:
            stop = self.manager.spell("systemctl", "stop", self.watch, self.timer)
            return [f"Removed {self.watch}, but its manager does not answer. If it still runs: `{stop}`."]
        self.manager.run("daemon-reload")
        return [f"Stopped and removed {self.watch}."]

    def users_drop_ins(self) -> list[Path]:
        units = (self.watch, self.maintain, self.timer)
        found = (path for unit in units for path in (self.manager.folder / f"{unit}.d").glob("*.conf"))
        return sorted(path for path in found if path.name != DROP_IN)

    def _unit(self, template: str) -> str:
        return template.replace("@", f"@{self._name}")

    def _links(self, unit: str) -> list[Path]:
        return list(self.manager.folder.glob(f"*.wants/{unit}"))

    def _start(self, state_dir: Path) -> None:
        try:
            self.manager.run("start", self.watch)
        except HoldoverError as error:
            raise HoldoverError(
                f"{self.watch} is installed but did not start",
                f"`{self.log_command(self.watch)}` says why, and systemd keeps trying. "
                f"If it lacks a variable of your shell, put that in {environment.secrets_file(state_dir)}.",
            ) from error

    def _set_timer(self, wanted: bool) -> list[str]:
        if wanted:
            self.manager.run("enable", "--now", self.timer)
            return [f"`holdover maintain` runs daily, from {self.timer}."]
        if not self.is_enabled(self.timer):
            return []
        self.manager.run("disable", "--now", self.timer)
        return [f"Turned off {self.timer}."]

    def _remove_unused_templates(self) -> None:
        folder = self.manager.folder
        signs = (f"holdover@?*.service.d/{DROP_IN}", "*.wants/holdover@*", "*.wants/holdover-maintain@*")
        if not any(list(folder.glob(sign)) for sign in signs):
            for template in (WATCH, MAINTAIN, TIMER):
                (folder / template).unlink(missing_ok=True)


def installed(state_dir: Path) -> list[Instance]:
    instances = (Instance(manager, state_dir) for manager in managers())
    return [instance for instance in instances if instance.is_installed()]


def choose(state_dir: Path) -> Instance | None:
    """A gateway stays with the manager that has it, so that it never gets two services."""
    candidates = installed(state_dir) or [Instance(manager, state_dir) for manager in managers()]
    return next((instance for instance in candidates if instance.manager.is_usable()), None)
