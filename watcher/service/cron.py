"""Crontab lines, for where there is no service."""

import os
import shlex
import shutil
from pathlib import Path

from watcher import invocation
from watcher.gateways import kinds
from watcher.service import environment

SCHEDULES = {"run": "*/5 * * * *", "maintain": "30 4 * * *"}


def line(name: str, state_dir: Path) -> str:
    variables = environment.inherited() | {"PATH": _short_path()}
    settings = [f"{variable}={shlex.quote(value)}" for variable, value in variables.items()]
    command = " ".join([*settings, shlex.join(invocation.command(name, state_dir))])
    quiet = " >/dev/null" if name == "run" else ""  # `maintain` prints only what is worth a mail
    # cron ends the command at a bare %, even in quotes.
    return f"{SCHEDULES[name]} {command}{quiet}".replace("%", r"\%")


def _short_path() -> str:
    """cron takes only about 1,000 characters a line, which a shell's PATH alone may pass."""
    programs = (shutil.which(name) for kind in kinds() for name in kind.programs)
    found = {str(Path(program).parent) for program in programs if program}
    needed = [folder for folder in os.get_exec_path() if folder.startswith("/") and str(Path(folder)) in found]
    return os.pathsep.join(dict.fromkeys([*needed, "/usr/bin", "/bin"]))
