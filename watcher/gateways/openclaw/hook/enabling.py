"""Which config keys make the gateway load our hook, and no hook that it did not load before."""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from watcher.errors import ConfigError
from watcher.gateways.common.values import as_dict, as_list, dig
from watcher.gateways.openclaw.config import Config
from watcher.gateways.openclaw.hook.draft import Keys

NAME = "holdover"
INTERNAL = ("hooks", "internal")
SWITCH = (*INTERNAL, "enabled")
ENTRIES = (*INTERNAL, "entries")
OURS = (*ENTRIES, NAME, "enabled")

# Up to this release no hook runs without the switch, and with it every hook runs that is not turned off by name.
LAST_WITH_SWITCH = (2026, 3, 28)
BUNDLED_WITH_SWITCH = ("boot-md", "bootstrap-extra-files", "command-logger", "session-memory")
FIRST_TO_RELOAD = (2026, 9, 6)  # it loads hooks again when their config changes


def needed_settings(config: Config) -> dict[Keys, bool]:
    """Empty if the gateway loads the hook already."""
    switch = config.get(*SWITCH)
    if switch is False:
        raise ConfigError(
            "hooks.internal.enabled is false in the gateway's config, so it runs no hook",
            "Remove that key, turn off by name the hooks that you do not want, and run `holdover install` again.",
        )
    if loads_every_hook(config):
        return {}  # from 2026.9.6, naming ours would turn the others off
    wanted: dict[Keys, bool] = {OURS: True}
    if switch is None and needs_switch(config):
        wanted |= {(*ENTRIES, name, "enabled"): False for name in _dormant_hooks(config)}
        wanted[SWITCH] = True
    return {keys: value for keys, value in wanted.items() if config.get(*keys) is not value}


def loads_every_hook(config: Config) -> bool:
    return config.get(*SWITCH) is True and not config.get(*ENTRIES)


def others_enabled(config: Config) -> set[str]:
    names = as_dict(config.get(*ENTRIES))
    return {name for name in names if name != NAME and config.get(*ENTRIES, name, "enabled") is not False}


def needs_switch(config: Config) -> bool:
    known = release(config)
    return known is not None and known <= LAST_WITH_SWITCH


def reloads_hooks(config: Config) -> bool:
    mode = config.get("gateway", "reload", "mode")
    return (release(config) or ()) >= FIRST_TO_RELOAD and mode != "off"


def release(config: Config, command: str = "") -> tuple[int, ...] | None:
    """The newer of the installed command and the last writer of the config, as either may be left over."""
    versions = (_installed_version(command or "openclaw"), config.get("meta", "lastTouchedVersion"))
    matches = (re.match(r"(\d{4})\.(\d+)\.(\d+)", str(version)) for version in versions)
    return max((tuple(map(int, match.groups())) for match in matches if match), default=None)


def _installed_version(name: str) -> object:
    command = shutil.which(Path(name).expanduser())
    return _manifest(Path(command).resolve().parent).get("version") if command else None


def _manifest(folder: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / "package.json").read_bytes()))
    return {}


def _dormant_hooks(config: Config) -> list[str]:
    if config.get(*INTERNAL, "handlers"):
        raise ConfigError(
            "this OpenClaw release needs hooks.internal.enabled, which would also start hooks.internal.handlers",
            "Set hooks.internal.enabled to true or remove those handlers, then run `holdover install` again.",
        )
    found = {name for folder in _hook_folders(config) for name in _hooks_in(folder)}
    return sorted({*BUNDLED_WITH_SWITCH, *found, *others_enabled(config)} - {NAME})


def _hook_folders(config: Config) -> list[Path]:
    agents = [config.get("agents", "defaults"), *as_list(config.get("agents", "list"))]
    workspaces = [config.location(text) for agent in agents if (text := config.text(dig(agent, "workspace")))]
    extra = [config.location(config.text(text)) for text in as_list(config.get(*INTERNAL, "load", "extraDirs"))]
    return [folder / "hooks" for folder in (config.state_dir, config.state_dir / "workspace", *workspaces)] + extra


def _hooks_in(folder: Path) -> Iterator[str]:
    for child in folder.glob("*/"):
        for member in as_list(dig(_manifest(child), "openclaw", "hooks")) or ["."]:
            if (description := child / member / "HOOK.md").is_file():
                yield _hook_name(description)


def _hook_name(description: Path) -> str:
    front_matter = description.read_text("utf-8-sig", "replace").partition("\n---")[0]
    named = re.search(r"""^name:[ \t]*["']?([^"'\n#]+)""", front_matter, re.M)
    return named[1].strip() if named else description.parent.name
