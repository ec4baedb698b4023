"""The gateways that holdover can run beside."""

from pathlib import Path
from typing import TYPE_CHECKING

from watcher.errors import ConfigError, explain

if TYPE_CHECKING:
    from watcher.gateways.base import Gateway

_NEXT_STEP = (
    "Pass --state-dir with the folder that holds openclaw.json (usually ~/.openclaw), "
    "Hermes's home (usually ~/.hermes), or aish's history folder."
)


def open_gateway(state_dir: Path | None) -> "Gateway":
    """The gateway that owns this state folder; with none, the folder that OpenClaw, or else Hermes, would use."""
    try:
        folder = _default_folder() if state_dir is None else state_dir.expanduser().absolute()
        if not folder.exists():
            raise ConfigError(f"the state folder {folder} does not exist", _NEXT_STEP)
        gateway = _recognise(folder) or (_recognise_aish(folder) if state_dir else None)
    except OSError as error:
        raise explain(error, "open", error.filename or state_dir) from error
    if gateway is None:
        raise ConfigError(f"{folder} is not a gateway's state folder: it has no config and no agents", _NEXT_STEP)
    return gateway


def _default_folder() -> Path:
    from watcher.gateways.openclaw import folders

    folder = folders.default_state_dir()
    # A folder that the environment names is meant even if it is missing.
    if folders.is_state_dir(folder) or folder != Path("~/.openclaw").expanduser():
        return folder
    from watcher.gateways.hermes import homes

    return home if homes.is_home(home := homes.default_home()) else folder


def _recognise(folder: Path) -> "Gateway | None":
    from watcher.gateways.hermes import Hermes, homes

    if homes.is_home(folder) and not (folder / "openclaw.json").exists():
        return Hermes(folder)
    from watcher.gateways.openclaw import OpenClaw, folders

    return OpenClaw(folder) if folders.is_state_dir(folder) else None


def _recognise_aish(folder: Path) -> "Gateway | None":
    from watcher.gateways.aish import Aish, logs

    return Aish(folder) if logs.is_history_folder(folder) else None
