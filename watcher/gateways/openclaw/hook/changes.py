"""The config keys that an install changed, and how to put them back."""

import json
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from watcher.errors import HoldoverError
from watcher.files import publish
from watcher.gateways.openclaw.hook.draft import Draft, Keys


class Change(NamedTuple):
    keys: Keys
    value: bool | list[str]
    existed: int  # how many of the keys were there; -1 if the file was not
    previous: Any = None


def apply(draft: Draft, keys: Keys, value: bool | list[str]) -> Change:
    existed, previous = draft.written(keys)
    draft.assign(keys, value)
    return Change(keys, value, existed if draft.path.exists() else -1, previous)


def reverse(draft: Draft, change: Change) -> None:
    """A key that someone has changed since is theirs now, and stays."""
    keys = change.keys
    if repr(draft.written(keys)[1]) == repr(change.value):
        if change.existed == len(keys):
            return draft.assign(keys, change.previous)
        draft.remove(keys)
    for length in range(len(keys) - 1, max(change.existed, 0), -1):
        if draft.written(keys[:length])[1] == {}:
            draft.remove(keys[:length])


def save(draft: Draft, own_dir: Path) -> list[str]:
    """Write the draft, and keep a copy of what it replaces. Returns what was done."""
    report = []
    for file in draft.changed():
        if (original := draft.originals[file]) is None:
            report.append(f"Created {file}.")
            continue
        backup = own_dir / "config-backups" / f"{file.name}.{sha256(original).hexdigest()[:8]}"
        for folder in (own_dir, backup.parent):
            folder.mkdir(mode=0o700, exist_ok=True)
        publish(backup, original)
        report.append(f"Edited {file}; the earlier text is in {backup}.")
    draft.save()
    return report


def load(record: Path) -> list[Change] | None:
    try:
        return [Change(tuple(entry.pop("keys")), **entry) for entry in json.loads(record.read_bytes())["changes"]]
    except FileNotFoundError:
        return None
    except (ValueError, TypeError, KeyError, AttributeError):
        raise HoldoverError(
            f"{record}, the list of our changes to the gateway's config, is damaged",
            "Delete it and try again. Uninstalling will then remove only the entries named holdover.",
        ) from None


def store(record: Path, changes: list[Change]) -> None:
    publish(record, json.dumps({"version": 1, "changes": [change._asdict() for change in changes]}).encode() + b"\n")
