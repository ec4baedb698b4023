"""Edits to the gateway's config and the files that it includes, checked in memory before anything is written."""

import copy
import os
import stat
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pyjson5

from watcher.errors import ConfigError, HoldoverError
from watcher.files import sync_folder, temporary_beside, write_synced
from watcher.gateways.common.values import dig
from watcher.gateways.openclaw import folders
from watcher.gateways.openclaw.hook import json5_edit

Keys = tuple[str, ...]
INCLUDE = "$include"
BLANK = "{\n}\n"


class Draft:
    """The config must have been read by `Config` first, which refuses includes that loop."""

    def __init__(self, path: Path, home: Path) -> None:
        self._home = home
        self.path = path
        self.originals: dict[Path, bytes | None] = {}  # by real path; None if the file does not exist
        self._texts: dict[Path, str] = {}

    def written(self, keys: Keys) -> tuple[int, Any]:
        """How many of `keys` stand in the file that an edit would change, and the value there."""
        file, inner = self._owner(keys)
        value, present = self._parsed(file), len(keys) - len(inner)
        for key in inner:
            if not isinstance(value, dict) or key not in value:
                return present, None
            value, present = value[key], present + 1
        return present, value

    def assign(self, keys: Keys, value: Any) -> None:
        def intend(parent: dict[str, Any], key: str) -> None:
            parent[key] = value

        self._edit(keys, lambda text, inner: json5_edit.assign(text, inner, value), intend)

    def remove(self, keys: Keys) -> None:
        self._edit(keys, json5_edit.remove, dict.__delitem__)

    def add_item(self, keys: Keys, item: str) -> None:
        """Put it first in a list that has others."""
        self._edit(keys, partial(json5_edit.add_item, item=item), lambda parent, key: parent[key].insert(0, item))

    def remove_item(self, keys: Keys, item: str) -> None:
        self._edit(keys, partial(json5_edit.remove_item, item=item), lambda parent, key: parent[key].remove(item))

    def changed(self) -> list[Path]:
        return [file for file, text in self._texts.items() if text != _decoded(self.originals[file])]

    def save(self) -> None:
        for file in self.changed():
            _replace(file, self.originals[file], self._texts[file].encode("utf-8", "surrogateescape"))

    def _edit(self, keys: Keys, edit: Callable[[str, Keys], str], intend: Callable[[Any, str], None]) -> None:
        file, inner = self._owner(keys)
        intended = parent = copy.deepcopy(self._parsed(file))
        try:
            text = edit(self._text(file), inner)
            for key in inner[:-1]:
                parent = parent.setdefault(key, {})
            intend(parent, inner[-1])
            if _canonical(_parse(text)) != _canonical(intended):
                raise ValueError("the edit would change other keys")
        except (ValueError, pyjson5.Json5Exception) as error:
            cause = "the edit would break the file" if isinstance(error, pyjson5.Json5Exception) else error
            raise ConfigError(
                f"cannot change {'.'.join(keys)} in {file}: {cause}",
                "Nothing was changed. Edit that key yourself, then try again.",
            ) from None
        self._texts[file.resolve()] = text

    def _owner(self, keys: Keys) -> tuple[Path, Keys]:
        """An object that is only an include is edited in its own file: the gateway will not write a mixed one."""
        file, value, start = self.path, self._parsed(self.path), 0
        for index, key in enumerate(keys):
            while isinstance(value, dict) and len(value) == 1 and isinstance(value.get(INCLUDE), str):
                file, start = folders.expand(value[INCLUDE], self._home, file.parent), index
                value = self._parsed(file)
            value = dig(value, key)
        return file, keys[start:]

    def _parsed(self, file: Path) -> Any:
        try:
            return _parse(self._text(file))
        except pyjson5.Json5Exception:
            # The parser's message can quote the file, which holds secrets.
            raise ConfigError(f"{file} is not valid JSON5", "Run `openclaw doctor`, then try again.") from None

    def _text(self, file: Path) -> str:
        real = file.resolve()
        if real not in self._texts:
            self.originals[real] = None if file == self.path and not real.exists() else real.read_bytes()
            self._texts[real] = _decoded(self.originals[real])
        return self._texts[real]


def _decoded(data: bytes | None) -> str:
    return BLANK if data is None else data.decode("utf-8", "surrogateescape")


def _parse(text: str) -> Any:
    return pyjson5.decode(text.encode("utf-8", "replace").decode().removeprefix("\ufeff"), maxdepth=200)


def _canonical(value: Any) -> Any:
    """Makes NaN equal to itself, and true differ from 1."""
    return {key: _canonical(one) for key, one in value.items()} if isinstance(value, dict) else repr(value)


def _replace(file: Path, expected: bytes | None, data: bytes) -> None:
    status = None if expected is None else file.stat()
    temporary = temporary_beside(file)
    try:
        write_synced(temporary, data, stat.S_IMODE(status.st_mode) if status else 0o600)
        if status and (status.st_uid, status.st_gid) != (temporary.stat().st_uid, temporary.stat().st_gid):
            os.chown(temporary, status.st_uid, status.st_gid)
        if (file.read_bytes() if file.exists() else None) != expected:
            raise HoldoverError(f"{file} changed while holdover was editing it", "It was left alone. Try again.")
        temporary.replace(file)
    finally:
        temporary.unlink(missing_ok=True)
    sync_folder(file.parent)
