"""Add the hook to `config.yaml` and approve it; check it; take it out again."""

import json
import shlex
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from watcher import shared_files
from watcher.errors import ConfigError, HoldoverError
from watcher.files import publish
from watcher.gateways.base import HookState
from watcher.gateways.common.values import Json, as_dict, as_list, as_text, dig
from watcher.gateways.hermes import approvals, config, homes, yaml_edit

TIMEOUT_SECONDS = 10
REINSTALL = "Run `holdover install`, then restart Hermes."

EVENT = "pre_llm_call"
_PATH = ("hooks", EVENT)
_RECORD = "holdover/hook-install.json"


def state(home: Path) -> HookState:
    commands = [entry["command"].strip() for entry in _ours(config.load(home))]
    return HookState(bool(commands), [problem for command in commands for problem in _problems(home, command)])


def install(home: Path, command: Sequence[str]) -> list[str]:
    path, line = home / homes.CONFIG, shlex.join(command)
    approved, approval = _approved(home), {"event": EVENT, "command": line}
    steps = []
    if [entry["command"] for entry in _ours(config.load(home))] != [line]:
        _edit(home, {"command": line, "timeout": TIMEOUT_SECONDS})
        steps.append(f"Added the {EVENT} hook to {path}.")
    if [entry["command"] for entry in approved] != [line]:
        approvals.replace(home, approved, [approval])
        steps.append(f"Approved it in {home / approvals.FILE}.")
    restart = "Restart Hermes to load the hook: `hermes gateway restart`."
    return [*steps, restart] if steps else ["The hook is installed already."]


def uninstall(home: Path) -> list[str]:
    approved, steps = _approved(home), []
    if _ours(config.load(home)):
        _edit(home, None)
        steps.append(f"Removed the {EVENT} hook from {home / homes.CONFIG}.")
    if approved:
        approvals.replace(home, approved, [])
        steps.append(f"Removed its approval from {home / approvals.FILE}.")
    (home / _RECORD).unlink(missing_ok=True)
    restart = "Hermes goes on calling the hook until it is restarted: `hermes gateway restart`."
    return [*steps, restart] if steps else ["The hook is not installed."]


def _edit(home: Path, entry: Json | None) -> None:
    """Leave `entry` as our only one."""
    path, record = home / homes.CONFIG, _load_record(home)
    created = not path.exists() or bool(record.get("created"))

    def edit(data: bytes) -> bytes:
        try:
            document = _without_ours(data.decode(), path, record)
        except UnicodeDecodeError:
            raise ConfigError(f"{path} is not UTF-8, so Hermes cannot read it", "Save it as UTF-8.") from None
        return (_with(entry, document, home, created) if entry else document).encode()

    if not path.exists():
        shared_files.append(path, b"")
    shared_files.splice(path, edit, remove_if_empty=created)


def _with(entry: Json, document: str, home: Path, created: bool) -> str:
    path = home / homes.CONFIG
    before = config.parse(document, path)
    edit = yaml_edit.insertion(document, _PATH, entry)
    after = _parsed(edit.applied_to(document), path)
    if after is None or _ours(after) != [entry] or _theirs(after) != _theirs(before):
        raise HoldoverError(
            f"cannot add the hook to {path} without changing something else in it, so it was left alone",
            f"Add {json.dumps(entry)} to the list hooks.{EVENT} yourself, then run `holdover install` again.",
        )
    record = {"version": 1, "added": edit.text, "replaced": document[edit.start : edit.end], "created": created}
    (home / _RECORD).parent.mkdir(mode=0o700, exist_ok=True)
    publish(home / _RECORD, json.dumps(record).encode() + b"\n")
    return edit.applied_to(document)


def _without_ours(document: str, path: Path, record: Json) -> str:
    """Reversing the recorded edit gives the same bytes back. If Hermes has rewritten the file, our entry is cut out."""
    while ours := _ours(before := config.parse(document, path)):
        attempts = [document.replace(as_text(record.get("added")), as_text(record.get("replaced")), 1)]
        with suppress(LookupError, AttributeError):
            index = dig(before, *_PATH).index(ours[0])
            attempts.append(yaml_edit.removal(document, _PATH, index).applied_to(document))
        for document in attempts:
            after = _parsed(document, path)
            if after is not None and _ours(after) == ours[1:] and _theirs(after) == _theirs(before):
                break
        else:
            raise HoldoverError(
                f"cannot take the hook out of {path} without changing something else in it, so it was left alone",
                f"Remove holdover's entry from hooks.{EVENT} yourself, then run the command again.",
            )
    return document


def _parsed(document: str, path: Path) -> Json | None:
    try:
        return config.parse(document, path)
    except ConfigError:
        return None


def _load_record(home: Path) -> Json:
    try:
        return as_dict(json.loads(shared_files.read(home / _RECORD)))
    except ValueError:
        return {}


def _words(entry: object) -> list[str]:
    try:
        return shlex.split(as_text(dig(entry, "command")))
    except ValueError:
        return []


def _is_ours(entry: object) -> bool:
    pairs = pairwise(Path(word).name for word in _words(entry))
    return any(pair in (("watcher", "hook"), ("holdover", "hook")) for pair in pairs) and "--state-dir" in _words(entry)


def _ours(settings: Json) -> list[Json]:
    return list(filter(_is_ours, as_list(dig(settings, *_PATH))))


def _theirs(settings: Json) -> Json:
    """The settings less our entries. To Hermes, an empty section and a missing one are the same."""
    hooks = settings.get("hooks") or {}
    if isinstance(hooks, dict):
        entries = hooks.get(EVENT) or []
        hooks = {**hooks, EVENT: [e for e in entries if not _is_ours(e)] if isinstance(entries, list) else entries}
    return {**settings, "hooks": hooks}


def _approved(home: Path) -> list[Json]:
    return [entry for entry in approvals.load(home)["approvals"] if _is_ours(entry) and entry.get("event") == EVENT]


def _problems(home: Path, command: str) -> Iterator[tuple[str, str]]:
    words = shlex.split(command)
    if not shutil.which(words[0]):
        yield f"the hook's command is gone: {words[0]}", REINSTALL
    if Path(named := dict(pairwise(words)).get("--state-dir", "")).resolve() != home.resolve():
        yield f"the hook in {home / homes.CONFIG} serves another home, {named}", REINSTALL
    try:
        if command not in [entry["command"] for entry in _approved(home)]:
            yield f"the hook is not approved in {home / approvals.FILE}, so Hermes skips it", REINSTALL
    except HoldoverError as error:
        yield error.problem, error.next_step
