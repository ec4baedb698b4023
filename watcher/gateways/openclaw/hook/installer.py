"""Put the hook's files in place and enable it; check it; take it out again."""

import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from watcher.errors import HoldoverError, explained
from watcher.files import publish
from watcher.gateways.base import HookState
from watcher.gateways.common.values import as_dict, as_list, dig
from watcher.gateways.openclaw.config import Config
from watcher.gateways.openclaw.hook import changes, enabling
from watcher.gateways.openclaw.hook.changes import Change
from watcher.gateways.openclaw.hook.draft import BLANK, Draft
from watcher.gateways.openclaw.hook.enabling import ENTRIES, NAME, OURS, SWITCH

SETTINGS = "settings.json"
REINSTALL = "Run `holdover install`, then restart the gateway."
UNKNOWN_RELEASE = (
    "The gateway's release is unknown. If it is 2026.3.28 or older, the hook is not on yet: "
    "put `openclaw` on the PATH and run `holdover install` again."
)


class Installer:
    def __init__(self, state_dir: Path, config_path: Path) -> None:
        self.state_dir = state_dir
        self.config_path = config_path
        self.hook_dir = state_dir / "hooks" / NAME
        self.own_dir = state_dir / "holdover"
        self.record = self.own_dir / "hook-install.json"

    def state(self) -> HookState:
        with explained("read", self.hook_dir):
            if not ((self.hook_dir / "HOOK.md").exists() or self.record.exists()):
                return HookState(installed=False)
            return HookState(True, [*self._file_problems(), *self._config_problems()])

    def install(self, command: Sequence[str]) -> list[str]:
        with explained("install the hook in", self.state_dir):
            config = Config(self.state_dir)
            draft = Draft(self.config_path, config.home)
            wanted = enabling.needed_settings(config)
            made = [changes.apply(draft, keys, value) for keys, value in wanted.items()]
            earlier = changes.load(self.record) or []
            self.own_dir.mkdir(mode=0o700, exist_ok=True)
            # The record goes first, so that an interrupted install can be reversed; the config goes last,
            # because a gateway may load the hook as soon as it changes.
            changes.store(self.record, earlier + made)
            wrote = self._write_files(command)
            report = [f"Wrote the hook to {self.hook_dir}."] if wrote else []
            report += [f"Set {'.'.join(keys)} to {json.dumps(value)}." for keys, value in wanted.items()]
            report += changes.save(draft, self.own_dir)
        if report and not (made and enabling.reloads_hooks(config)):
            report.append("Restart the gateway to load the hook: `openclaw gateway restart`.")
        warnings = [f"{problem}. {fix}" for problem, fix in _injection_problems(config)]
        if enabling.release(config) is None and config.get(*SWITCH) is None:
            warnings.append(UNKNOWN_RELEASE)
        return (report or ["The hook is installed already."]) + warnings

    def uninstall(self) -> list[str]:
        with explained("remove the hook from", self.state_dir):
            made = changes.load(self.record)
            if made is None:
                made = [Change(OURS, True, existed=len(ENTRIES))]
            config = Config(self.state_dir)
            draft = Draft(self.config_path, config.home)
            notes = _reverse(draft, config, made)
            report = changes.save(draft, self.own_dir) + notes
            if any(change.existed < 0 for change in made) and _holds(self.config_path, BLANK.encode()):
                self.config_path.resolve().unlink()
            report += self._remove_files()
            self.record.unlink(missing_ok=True)
        return report or ["The hook is not installed."]

    def _write_files(self, command: Sequence[str]) -> bool:
        self.hook_dir.mkdir(parents=True, exist_ok=True)
        settings = json.dumps({"command": list(command), "folder": self._way_to_own_dir()}, indent=2) + "\n"
        files = {SETTINGS: settings.encode(), **_shipped_files()}
        stale = {name: data for name, data in files.items() if not _holds(self.hook_dir / name, data)}
        for name, data in stale.items():
            publish(self.hook_dir / name, data, 0o644)
        return bool(stale)

    def _way_to_own_dir(self) -> str:
        """Relative, so that it holds in a container; from the real path, which is what the gateway loads."""
        return os.path.relpath(self.state_dir.resolve() / self.own_dir.name, self.hook_dir.resolve())

    def _remove_files(self) -> list[str]:
        if not self.hook_dir.exists():
            return []
        for name in (*_shipped_files(), SETTINGS):
            (self.hook_dir / name).unlink(missing_ok=True)
        with suppress(OSError):
            self.hook_dir.rmdir()
            self.hook_dir.parent.rmdir()
        left = [f"Left {self.hook_dir}, which holds files that are not ours."] if self.hook_dir.exists() else []
        return [f"Removed the hook from {self.hook_dir}.", *left]

    def _file_problems(self) -> Iterator[tuple[str, str]]:
        for name, data in _shipped_files().items():
            if not (path := self.hook_dir / name).exists():
                yield f"{path} is missing", REINSTALL
            elif not _holds(path, data):
                yield f"{path} is outdated or was edited", REINSTALL
        try:
            settings = json.loads((self.hook_dir / SETTINGS).read_bytes())
            program, folder = str(settings["command"][0]), settings["folder"]
        except (FileNotFoundError, ValueError, LookupError, TypeError):
            yield f"{self.hook_dir / SETTINGS} is missing or damaged", REINSTALL
            return
        if not shutil.which(program):
            yield f"the hook's command is gone: {program}", "Run `holdover install`."
        if folder != self._way_to_own_dir():
            yield f"{self.hook_dir} was moved, and no longer finds {self.own_dir}", REINSTALL

    def _config_problems(self) -> Iterator[tuple[str, str]]:
        try:
            with explained("read", self.config_path):
                config = Config(self.state_dir)
                if enabling.needed_settings(config):
                    yield f"the hook is not enabled in {self.config_path}", REINSTALL
            yield from _injection_problems(config)
        except HoldoverError as error:
            yield error.problem, error.next_step


def _reverse(draft: Draft, config: Config, made: list[Change]) -> list[str]:
    """Put keys back, except where that would now start or stop the user's other hooks."""
    changed, switched_on, notes = {change.keys for change in made}, config.get(*SWITCH) is True, []
    if switched_on and SWITCH in changed and enabling.others_enabled(config):
        made = [change for change in made if change.keys == OURS]
        notes.append("Left hooks.internal.enabled on, because you have enabled other hooks since.")
    elif switched_on and changed == {OURS} and list(as_dict(config.get(*ENTRIES))) == [NAME]:
        draft.assign(OURS, False)
        return [f"Left {'.'.join(OURS)} as false, because with no entry at all the gateway starts every hook."]
    for change in reversed(made):
        changes.reverse(draft, change)
    return notes


def _injection_problems(config: Config) -> Iterator[tuple[str, str]]:
    scopes = {"agents.defaults": config.get("agents", "defaults")}
    scopes |= {f"agents.list[{n}]": agent for n, agent in enumerate(as_list(config.get("agents", "list")))}
    scopes |= {f"agents.entries.{id}": agent for id, agent in as_dict(config.get("agents", "entries")).items()}
    effects = {"never": "no turn gets the handoff", "continuation-skip": "later turns may lose the handoff"}
    for scope, settings in scopes.items():
        if (mode := str(dig(settings, "contextInjection"))) in effects:
            yield f'{scope}.contextInjection is "{mode}", so {effects[mode]}', 'Set it to "always".'


def _shipped_files() -> dict[str, bytes]:
    # Without package.json, one in a parent folder could make Node read the handler as CommonJS.
    # HOOK.md is last: it is what makes the folder a hook.
    here = Path(__file__).parent
    files = {name: (here / name).read_bytes() for name in ("handler.js", "HOOK.md")}
    return {"package.json": b'{"private": true, "type": "module"}\n', **files}


def _holds(path: Path, data: bytes) -> bool:
    return path.exists() and path.read_bytes() == data
