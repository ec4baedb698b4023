"""The gateways that holdover can run beside."""

from pathlib import Path
from typing import TYPE_CHECKING

from watcher.errors import ConfigError, explain

if TYPE_CHECKING:
    from watcher.gateways.base import Gateway

_NEXT_STEP = "Pass --state-dir with the folder that holds the gateway's openclaw.json, usually ~/.openclaw."


def open_gateway(state_dir: Path | None) -> "Gateway":
    """The gateway that owns this state folder; with none, the folder that the gateway itself would use."""
    from watcher.gateways.openclaw import OpenClaw, folders

    folder = folders.default_state_dir() if state_dir is None else state_dir.expanduser().absolute()
    try:
        if not folder.exists():
            raise ConfigError(f"the state folder {folder} does not exist", _NEXT_STEP)
        if not folders.is_state_dir(folder):
            raise ConfigError(f"{folder} is not a gateway's state folder: it has no config and no agents", _NEXT_STEP)
    except OSError as error:
        raise explain(error, "open", folder) from error
    return OpenClaw(folder)
