"""The `openclaw` command, pointed at one state folder."""

import os
from functools import partial
from pathlib import Path

from watcher.gateways.common.command import Command
from watcher.gateways.openclaw import folders


def openclaw(state_dir: Path, command: str, *words: str) -> Command:
    arguments = [command or "openclaw", *words]
    return Command(" ".join(["openclaw", *words]), arguments, partial(environment_for, state_dir))


def environment_for(state_dir: Path, executable: str) -> dict[str, str]:
    """Our own environment, pointed at this state folder and at no other gateway."""
    environment = dict(os.environ)
    if not folders.environment_applies(state_dir):
        environment = {name: value for name, value in environment.items() if not name.startswith("OPENCLAW_")}
        environment["OPENCLAW_HOME"] = str(folders.home_of(state_dir))
    return environment | {
        "OPENCLAW_STATE_DIR": str(state_dir),
        "OPENCLAW_CONFIG_PATH": str(folders.config_path(state_dir)),
        "NO_COLOR": "1",
        # A service has a short PATH, and version managers keep `node` beside the command.
        "PATH": os.pathsep.join([str(Path(executable).parent), environment.get("PATH", os.defpath)]),
    }
