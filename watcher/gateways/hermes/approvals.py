"""`shell-hooks-allowlist.json`. Hermes silently skips a hook whose exact command is not in it."""

import fcntl
import json
from contextlib import ExitStack
from pathlib import Path

from watcher import shared_files
from watcher.encoding import decode
from watcher.errors import ConfigError
from watcher.files import publish
from watcher.gateways.common.values import Json

FILE = "shell-hooks-allowlist.json"


def load(home: Path) -> Json:
    text = decode(shared_files.read(home / FILE))
    try:
        allowlist = json.loads(text.strip() or "{}")
        if isinstance(allowlist.setdefault("approvals", []), list):
            return dict(allowlist)
    except (ValueError, AttributeError, RecursionError):
        pass
    raise ConfigError(f"{home / FILE} is not a JSON object with a list of approvals", "Correct it, or remove it.")


def replace(home: Path, unwanted: list[Json], wanted: list[Json]) -> None:
    """Written as Hermes writes it, and under its lock. A file with nothing left in it is removed."""
    path, lock = (home / FILE).resolve(), home / f"{FILE}.lock"
    with ExitStack() as stack:
        if lock.exists():
            fcntl.flock(stack.enter_context(lock.open()), fcntl.LOCK_EX)
        allowlist = load(home)
        allowlist["approvals"] = [entry for entry in allowlist["approvals"] if entry not in unwanted] + wanted
        if allowlist == {"approvals": []} and not (home / FILE).is_symlink():
            path.unlink(missing_ok=True)
        else:
            mode = path.stat().st_mode & 0o777 if path.exists() else 0o600
            publish(path, json.dumps(allowlist, indent=2, sort_keys=True).encode(), mode)
