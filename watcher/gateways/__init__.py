"""The gateways that holdover can run beside. Nothing outside this file names one."""

from collections.abc import Iterator
from pathlib import Path

from watcher.errors import ConfigError, explain
from watcher.gateways.gateway import Gateway

_NEXT_STEP = (
    "Pass --state-dir with the folder that holds openclaw.json (usually ~/.openclaw), "
    "Hermes's home (usually ~/.hermes), or aish's history folder."
)


def kinds() -> Iterator[type[Gateway]]:
    """In the order in which they may claim a folder. Each is loaded only when reached, which keeps the hook quick."""
    from watcher.gateways.hermes import Hermes

    yield Hermes
    from watcher.gateways.openclaw import OpenClaw

    yield OpenClaw
    from watcher.gateways.aish import Aish

    yield Aish


def default_gateway() -> Gateway:
    """OpenClaw, whether or not it is on this machine."""
    from watcher.gateways.openclaw import OpenClaw, folders

    return OpenClaw(folders.default_state_dir())


def open_gateway(state_dir: Path | None) -> Gateway:
    """The gateway that owns this state folder; with none, the folder that OpenClaw, or else Hermes, would use."""
    try:
        folder = _default_folder() if state_dir is None else state_dir.expanduser().absolute()
        if not folder.exists():
            raise ConfigError(f"the state folder {folder} does not exist", _NEXT_STEP)
        eligible = (kind for kind in kinds() if state_dir or not kind.must_be_named)
        gateway = next((kind(folder) for kind in eligible if kind.owns(folder)), None)
    except OSError as error:
        raise explain(error, "open", error.filename or state_dir) from error
    if gateway is None:
        raise ConfigError(f"{folder} is not a gateway's state folder: it has no config and no agents", _NEXT_STEP)
    return gateway


def _default_folder() -> Path:
    default = default_gateway()
    return default.usual_folder() or next(filter(None, (kind.usual_folder() for kind in kinds())), default.state_dir)
