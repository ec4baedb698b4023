"""Where the gateway keeps its state folder and its config."""

import os
from pathlib import Path

_CONFIG_NAMES = ("openclaw.json", "clawdbot.json", "moltbot.json", "moldbot.json")
_STATE_NAMES = (".openclaw", ".clawdbot", ".moltbot", ".moldbot")


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def _home() -> Path:
    return Path(_variable("OPENCLAW_HOME") or "~").expanduser().absolute()


def expand(text: str, home: Path, base: Path) -> Path:
    path = home / text[2:] if text == "~" or text.startswith("~/") else base / text
    return Path(os.path.normpath(path))


def default_state_dir() -> Path:
    home = _home()
    if named := _variable("OPENCLAW_STATE_DIR") or _variable("CLAWDBOT_STATE_DIR"):
        return expand(named, home, Path.cwd())
    profile = _variable("OPENCLAW_PROFILE")
    if profile and profile.lower() != "default":
        return home / f".openclaw-{profile}"
    return next((home / name for name in _STATE_NAMES if os.path.isdir(home / name)), home / ".openclaw")  # noqa: PTH112


def environment_applies(state_dir: Path) -> bool:
    """The environment describes one gateway; a different folder must not inherit its paths."""
    return os.path.realpath(state_dir) == os.path.realpath(default_state_dir())


def override(state_dir: Path, name: str) -> Path | None:
    text = _variable(name)
    return expand(text, _home(), Path.cwd()) if text and environment_applies(state_dir) else None


def home_of(state_dir: Path) -> Path:
    """What `~` means in this gateway's config, which may belong to another user."""
    if environment_applies(state_dir):
        return _home()
    return state_dir.parent if state_dir.name.startswith(_STATE_NAMES) else Path.home()


def config_path(state_dir: Path) -> Path:
    existing = (state_dir / name for name in _CONFIG_NAMES if (state_dir / name).exists())
    return override(state_dir, "OPENCLAW_CONFIG_PATH") or next(existing, state_dir / _CONFIG_NAMES[0])


def state_database(state_dir: Path) -> Path:
    return state_dir / "state" / "openclaw.sqlite"


def is_state_dir(folder: Path) -> bool:
    return folder.is_dir() and ((folder / "agents").is_dir() or config_path(folder).exists())


def as_mounted(path: Path, state_dir: Path) -> Path:
    """A gateway in a container knows its state folder by another path, which does not exist here."""
    if path.is_relative_to(state_dir) or os.path.exists(path):  # noqa: PTH110 - a forbidden path is absent too
        return path
    for depth, name in enumerate(path.parts[:-1]):
        if name.startswith(_STATE_NAMES) and (here := state_dir.joinpath(*path.parts[depth + 1 :])).exists():
            return here
    return path
