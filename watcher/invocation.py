"""How the hook, the daemon and the service start holdover."""

import sys
from pathlib import Path


def command(name: str, state_dir: Path, *options: str) -> list[str]:
    # -P keeps the working folder, which may be the agent's workspace, off the import path.
    return [sys.executable, "-P", "-m", "watcher", name, "--state-dir", str(state_dir), *options]


def worker(state_dir: Path) -> list[str]:
    return [sys.executable, "-P", "-m", "watcher.delivery.worker", str(state_dir)]
