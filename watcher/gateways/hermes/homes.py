"""Where Hermes keeps its home, and how to know one."""

import os
from pathlib import Path

CONFIG = "config.yaml"
DATABASE = "state.db"
PLUGIN = "plugins/holdover"
ACTIVE_PROFILE = "active_profile"

_COMPANIONS = (DATABASE, "SOUL.md", "memories", "skills")


def default_home() -> Path:
    home = Path(os.environ.get("HERMES_HOME", "").strip() or "~/.hermes").expanduser().absolute()
    if is_profile(home) or not (home / ACTIVE_PROFILE).is_file():
        return home
    profile = (home / ACTIVE_PROFILE).read_text("utf-8", "replace").strip()
    return home if profile in ("", "default") else home / "profiles" / profile


def is_profile(home: Path) -> bool:
    return home.parent.name == "profiles"


def is_home(folder: Path) -> bool:
    """Other programs have a config.yaml too, so it needs company, or to be where Hermes would put it."""
    if not (folder / CONFIG).exists():
        return (folder / DATABASE).exists()
    is_expected = folder.name == ".hermes" or is_profile(folder) or str(folder) == os.environ.get("HERMES_HOME")
    return is_expected or any((folder / name).exists() for name in _COMPANIONS)
