"""Which config keys make the gateway load our hook, and no hook that it did not load before."""

import json
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from watcher.errors import ConfigError
from watcher.gateways.openclaw.hook import NAME
from watcher.gateways.openclaw.hook.draft import Keys, lookup

INTERNAL = ("hooks", "internal")
SWITCH = (*INTERNAL, "enabled")
ENTRIES = (*INTERNAL, "entries")
OURS = (*ENTRIES, NAME, "enabled")

# Up to this release no hook runs without the switch, and with it every hook runs that is not turned off by name.
LAST_WITH_SWITCH = (2026, 3, 28)
BUNDLED_WITH_SWITCH = ("boot-md", "bootstrap-extra-files", "command-logger", "session-memory")
FIRST_TO_RELOAD = (2026, 9, 6)  # it loads hooks again when their config changes

Config = Mapping[str, Any]


def needed_settings(config: Config, state_dir: Path) -> dict[Keys, bool]:
    """Empty if the gateway loads the hook already."""
    switch = lookup(config, SWITCH)
    if switch is False:
        raise ConfigError(
            "hooks.internal.enabled is false in the gateway's config, so it runs no hook",
            "Remove that key, turn off by name the hooks that you do not want, and run `holdover install` again.",
        )
    if loads_every_hook(config):
        return {}  # from 2026.9.6, naming ours would turn the others off
    wanted: dict[Keys, bool] = {OURS: True}
    if switch is None and needs_switch(config):
        wanted |= {(*ENTRIES, name, "enabled"): False for name in _dormant_hooks(config, state_dir)}
        wanted[SWITCH] = True
    return {keys: value for keys, value in wanted.items() if lookup(config, keys) is not value}


def loads_every_hook(config: Config) -> bool:
    return lookup(config, SWITCH) is True and not lookup(config, ENTRIES)


def others_enabled(config: Config) -> set[str]:
    names = lookup(config, ENTRIES) or {}
    return {name for name in names if name != NAME and lookup(config, (*ENTRIES, name, "enabled")) is not False}


def needs_switch(config: Config) -> bool:
    known = release(config)
    return known is not None and known <= LAST_WITH_SWITCH


def reloads_hooks(config: Config) -> bool:
    mode = lookup(config, ("gateway", "reload", "mode"))
    return (release(config) or ()) >= FIRST_TO_RELOAD and mode != "off"


def release(config: Config) -> tuple[int, ...] | None:
    """The newer of the installed command and the last writer of the config, as either may be left over."""
    versions = (_installed_version(), lookup(config, ("meta", "lastTouchedVersion")))
    matches = (re.match(r"(\d{4})\.(\d+)\.(\d+)", str(version)) for version in versions)
    return max((tuple(map(int, match.groups())) for match in matches if match), default=None)


def _installed_version() -> object:
    command = shutil.which("openclaw")
    return _manifest(Path(command).resolve().parent).get("version") if command else None


def _manifest(folder: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / "package.json").read_bytes()))
    return {}


def _dormant_hooks(config: Config, state_dir: Path) -> list[str]:
    if lookup(config, (*INTERNAL, "handlers")):
        raise ConfigError(
            "this OpenClaw release needs hooks.internal.enabled, which would also start hooks.internal.handlers",
            "Set hooks.internal.enabled to true or remove those handlers, then run `holdover install` again.",
        )
    found = {name for folder in _hook_folders(config, state_dir) for name in _hooks_in(folder)}
    return sorted({*BUNDLED_WITH_SWITCH, *found, *others_enabled(config)} - {NAME})


def _hook_folders(config: Config, state_dir: Path) -> list[Path]:
    agents = [lookup(config, ("agents", "defaults")), *(lookup(config, ("agents", "list")) or [])]
    workspaces = [state_dir / "workspace", *filter(None, (lookup(agent, ("workspace",)) for agent in agents))]
    extra = lookup(config, (*INTERNAL, "load", "extraDirs")) or []
    folders = [state_dir / "hooks", *(Path(workspace, "hooks") for workspace in workspaces), *map(Path, extra)]
    return [folder.expanduser() for folder in folders]


def _hooks_in(folder: Path) -> Iterator[str]:
    for child in folder.glob("*/"):
        for member in lookup(_manifest(child), ("openclaw", "hooks")) or ["."]:
            if (description := child / member / "HOOK.md").is_file():
                yield _hook_name(description)


def _hook_name(description: Path) -> str:
    front_matter = description.read_text("utf-8-sig", "replace").partition("\n---")[0]
    named = re.search(r"""^name:[ \t]*["']?([^"'\n#]+)""", front_matter, re.M)
    return named[1].strip() if named else description.parent.name
