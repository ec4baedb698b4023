"""A systemd manager, the user's or the system's, and the folder that holds its units."""

import os
import shlex
import subprocess
from pathlib import Path
from typing import Literal, NamedTuple

from watcher.errors import HoldoverError

PATIENCE_SECONDS = 200  # systemd allows a stop and a start 90 seconds each


class Manager(NamedTuple):
    scope: Literal["user", "system"]
    folder: Path

    def run(self, *arguments: str) -> str:
        try:
            done = _capture(self._command("systemctl", *arguments))
            if done.returncode == 0:
                return done.stdout.strip()
            cause = done.stderr.strip().partition("\n")[0] or f"exit code {done.returncode}"
        except (OSError, subprocess.TimeoutExpired) as error:
            cause = str(error)
        raise HoldoverError(f"`{self.spell('systemctl', *arguments)}` failed: {cause}", "Mend that, and try again.")

    def is_usable(self) -> bool:
        if self.scope == "system" and os.geteuid() != 0:
            return False
        return self.answers()

    def answers(self) -> bool:
        # In a chroot, or with SYSTEMD_OFFLINE=1, systemctl succeeds and prints nothing.
        try:
            return bool(self.run("show", "--property=Version", "--value"))
        except HoldoverError:
            return False

    def show(self, unit: str, name: str) -> str:
        return self.run("show", f"--property={name}", "--value", unit)

    def ends_at_logout(self) -> bool:
        if self.scope == "system":
            return False
        try:
            return _capture(["loginctl", "show-user", str(os.getuid()), "--property=Linger"]).stdout != "Linger=yes\n"
        except (OSError, subprocess.TimeoutExpired):
            return True

    def spell(self, program: str, *arguments: str) -> str:
        """The command as the user would type it."""
        return shlex.join(self._command(program, *arguments))

    def _command(self, program: str, *arguments: str) -> list[str]:
        return [program, *(["--user"] if self.scope == "user" else []), *arguments]


def managers() -> list[Manager]:
    """In order of preference."""
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    return [Manager("user", config / "systemd/user"), Manager("system", Path("/etc/systemd/system"))]


def _capture(command: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", timeout=PATIENCE_SECONDS
    )
