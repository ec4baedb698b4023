"""Put the plugin in place and name it in `config.yaml`; check it; take it out again."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from watcher import shared_files
from watcher.errors import ConfigError, HoldoverError, explained
from watcher.files import publish
from watcher.gateways.base import HookState
from watcher.gateways.common.plugin_folder import REINSTALL, PluginFolder
from watcher.gateways.common.values import Json, as_dict, as_list, as_text, dig
from watcher.gateways.hermes import config, homes, yaml_edit

NAME = "holdover"
_ENABLED = ("plugins", "enabled")
_RECORD = "holdover/plugin-install.json"
_MANIFEST = f"name: {NAME}\ndescription: Searches earlier talk. `holdover uninstall` removes it.\n"


def state(home: Path) -> HookState:
    folder = _folder(home)
    with explained("read", folder.path):
        if not folder.is_installed():
            return HookState(installed=False)
        problems = list(folder.problems())
    if not _is_enabled(config.load(home)):
        problems.append((f"the plugin is not enabled in {home / homes.CONFIG}, so the agent has no tools", REINSTALL))
    return HookState(True, problems)


def install(home: Path, command: Sequence[str]) -> list[str]:
    path = home / homes.CONFIG
    with explained("install the plugin in", home):
        steps = _folder(home).write(command)
        if not _is_enabled(config.load(home)):
            shared_files.splice(path, lambda data: _with_ours(data.decode(), home).encode())
            steps.append(f"Added {NAME} to plugins.enabled in {path}.")
    restart = "Restart Hermes to load the plugin: `hermes gateway restart`."
    return [*steps, restart] if steps else ["The plugin is installed already."]


def uninstall(home: Path) -> list[str]:
    path, folder, steps = home / homes.CONFIG, _folder(home), []
    with explained("remove the plugin from", home):
        folder.silence()
        if _is_enabled(config.load(home)):
            shared_files.splice(path, lambda data: _without_ours(data.decode(), home).encode())
            steps.append(f"Removed {NAME} from plugins.enabled in {path}.")
        (home / _RECORD).unlink(missing_ok=True)
        return steps + folder.remove()


def _with_ours(document: str, home: Path) -> str:
    edit = yaml_edit.insertion(document, _ENABLED, NAME)
    edited = _checked(document, [edit.applied_to(document)], home, is_enabled=True)
    record = {"version": 1, "added": edit.text, "replaced": document[edit.start : edit.end]}
    (home / _RECORD).parent.mkdir(mode=0o700, exist_ok=True)
    publish(home / _RECORD, json.dumps(record).encode() + b"\n")
    return edited


def _without_ours(document: str, home: Path) -> str:
    """Reversing the recorded edit gives the same bytes back. If Hermes has rewritten the file, our entry is cut out."""
    attempts = []
    with suppress(ValueError):
        record = as_dict(json.loads(shared_files.read(home / _RECORD)))
        attempts.append(document.replace(as_text(record.get("added")), as_text(record.get("replaced")), 1))
    with suppress(LookupError, AttributeError):
        index = dig(config.parse(document, home / homes.CONFIG), *_ENABLED).index(NAME)
        attempts.append(yaml_edit.removal(document, _ENABLED, index).applied_to(document))
    return _checked(document, attempts, home, is_enabled=False)


def _checked(document: str, attempts: list[str], home: Path, is_enabled: bool) -> str:
    """The first attempt that changes our entry and nothing else."""
    path = home / homes.CONFIG
    theirs = _theirs(config.parse(document, path))
    for attempt in attempts:
        with suppress(ConfigError):
            after = config.parse(attempt, path)
            if _is_enabled(after) == is_enabled and _theirs(after) == theirs:
                return attempt
    raise HoldoverError(
        f"cannot change plugins.enabled in {path} without changing something else in it, so it was left alone",
        f"Run `hermes plugins {'enable' if is_enabled else 'disable'} {NAME}`, then run the command again.",
    )


def _is_enabled(settings: Json) -> bool:
    return NAME in as_list(dig(settings, *_ENABLED))


def _theirs(settings: Json) -> Json:
    """The settings less our entry. To Hermes, an empty section and a missing one are the same."""
    plugins = settings.get("plugins") or {}
    if isinstance(plugins, dict):
        names = plugins.get("enabled") or []
        plugins = {**plugins, "enabled": [name for name in names if name != NAME] if isinstance(names, list) else names}
    return {**settings, "plugins": plugins}


def _folder(home: Path) -> PluginFolder:
    files = {"__init__.py": Path(__file__).with_name("tools.py").read_bytes(), "plugin.yaml": _MANIFEST.encode()}
    return PluginFolder(home / homes.PLUGIN, files)
