"""Put the plugin in place and enable it; check it; take it out again.

It lives in the state folder's `extensions`, so the config holds no path that a container would not have.
"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from watcher.errors import ConfigError, HoldoverError, explained
from watcher.gateways.base import HookState
from watcher.gateways.common.agent_tools import TOOLS
from watcher.gateways.common.plugin_folder import REINSTALL, PluginFolder
from watcher.gateways.common.values import as_list
from watcher.gateways.openclaw.config import Config
from watcher.gateways.openclaw.hook import changes, enabling
from watcher.gateways.openclaw.hook.changes import Change
from watcher.gateways.openclaw.hook.draft import Draft
from watcher.gateways.openclaw.hook.enabling import NAME

ALLOW = ("plugins", "allow")
ALSO_ALLOW = ("tools", "alsoAllow")
ENTRY = ("plugins", "entries", NAME)
OURS = (*ENTRY, "enabled")
RESTART = "Restart the gateway to load the plugin: `openclaw gateway restart`."
_NARROW_PROFILES = ("coding", "messaging")  # the gateway's own set-up picks one, and they leave out a plugin's tools
_RECORD = "holdover/plugin-install.json"


def state(state_dir: Path) -> HookState:
    folder = _folder(state_dir)
    with explained("read", folder.path):
        if not folder.is_installed():
            return HookState(installed=False)
        return HookState(True, [*folder.problems(), *_config_problems(state_dir)])


def install(state_dir: Path, command: Sequence[str]) -> list[str]:
    with explained("install the plugin in", state_dir):
        config, record = Config(state_dir), state_dir / _RECORD
        if ban := next(_bans(config), None):
            raise ConfigError(*ban)
        draft, made, steps = Draft(config.path, config.home), [], []
        if config.get(*OURS) is not True:
            made.append(changes.apply(draft, OURS, True))
            steps.append(f"Set {'.'.join(OURS)} to true.")
        if _is_left_out(config):
            draft.add_item(ALLOW, NAME)
            steps.append(f"Added {NAME} to {'.'.join(ALLOW)}.")
        if _hides_tools(config):
            if config.get(*ALSO_ALLOW):
                draft.add_item(ALSO_ALLOW, NAME)
            else:
                made.append(changes.apply(draft, ALSO_ALLOW, [NAME]))
            steps.append(f"Added {NAME} to {'.'.join(ALSO_ALLOW)}, so that the agent has its tools.")
        record.parent.mkdir(mode=0o700, exist_ok=True)
        # The files go before the config, which is invalid while it allows a plugin that is not there.
        changes.store(record, (changes.load(record) or []) + made)
        steps = _folder(state_dir).write(command) + steps + changes.save(draft, record.parent)
    if not steps:
        return ["The plugin is installed already."]
    return steps if made and enabling.reloads_hooks(config) else [*steps, RESTART]


def uninstall(state_dir: Path) -> list[str]:
    folder, record = _folder(state_dir), state_dir / _RECORD
    with explained("remove the plugin from", state_dir):
        if not folder.path.exists() and not record.exists():
            return []
        folder.silence()
        made = changes.load(record)
        config = Config(state_dir)
        draft, allowed = Draft(config.path, config.home), as_list(config.get(*ALLOW))
        for change in reversed([Change(OURS, True, existed=0)] if made is None else made):
            changes.reverse(draft, change)
        if (also := as_list(draft.written(ALSO_ALLOW)[1])) == [NAME]:
            draft.remove(ALSO_ALLOW)
        elif NAME in also:
            draft.remove_item(ALSO_ALLOW, NAME)
        if NAME in allowed and len(allowed) > 1:
            draft.remove_item(ALLOW, NAME)
        steps = changes.save(draft, record.parent)
        record.unlink(missing_ok=True)
        if allowed == [NAME]:
            why = "it is the only one in plugins.allow, and an empty list allows every plugin"
            return [*steps, f"Left the plugin in {folder.path}, where it does nothing, because {why}."]
        return steps + folder.remove()


def _is_left_out(config: Config) -> bool:
    allowed = as_list(config.get(*ALLOW))
    return bool(allowed) and NAME not in allowed


def _hides_tools(config: Config) -> bool:
    """`tools.allow` and the minimal profile are the user's own choice, and stay as they are."""
    is_narrow = config.get("tools", "profile") in _NARROW_PROFILES and not config.get("tools", "allow")
    return is_narrow and NAME not in as_list(config.get(*ALSO_ALLOW))


def _bans(config: Config) -> Iterator[tuple[str, str]]:
    """What the user has forbidden is not ours to change."""
    without = "To do without recall, set `enabled = false` under [recall] in config.toml."
    if config.get("plugins", "enabled") is False:
        problem = "plugins.enabled is false in the gateway's config, so there is no recall"
        yield problem, f"Remove that key and run `holdover install` again. {without}"
    if NAME in as_list(config.get("plugins", "deny")):
        problem = f"plugins.deny in the gateway's config names {NAME}, so there is no recall"
        yield problem, f"Take it off that list and run `holdover install` again. {without}"


def _config_problems(state_dir: Path) -> Iterator[tuple[str, str]]:
    try:
        config = Config(state_dir)
    except HoldoverError as error:
        yield error.problem, error.next_step
        return
    yield from _bans(config)
    if config.get(*OURS) is not True or _is_left_out(config):
        yield f"the plugin is not enabled in {config.path}", REINSTALL
    elif _hides_tools(config):
        yield f"tools.profile in {config.path} keeps the plugin's tools from the agent", REINSTALL


def _folder(state_dir: Path) -> PluginFolder:
    package = {"name": NAME, "private": True, "type": "module", "openclaw": {"extensions": ["./index.js"]}}
    manifest = {
        "id": NAME,
        "description": "Recalls earlier talk. Written by `holdover install`, removed by `holdover uninstall`.",
        "configSchema": {"type": "object", "additionalProperties": False, "properties": {}},
        "activation": {"onStartup": True},
        "contracts": {"tools": [tool.name for tool in TOOLS]},
    }
    # The manifest goes before the code, because the gateway refuses a plugin that has none.
    files = {"openclaw.plugin.json": json.dumps(manifest, indent=2).encode() + b"\n"}
    files |= {name: Path(__file__).with_name(name).read_bytes() for name in ("client.js", "index.js")}
    files["package.json"] = json.dumps(package, indent=2).encode() + b"\n"
    return PluginFolder(state_dir / "extensions" / NAME, files)
