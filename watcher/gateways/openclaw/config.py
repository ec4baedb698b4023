"""The gateway's JSON5 config, with `$include` and `${VAR}` resolved."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from watcher.errors import ConfigError, explain
from watcher.files import stamp
from watcher.gateways.common.values import Json, as_dict, as_text, dig
from watcher.gateways.openclaw import folders

_MAX_INCLUDE_DEPTH = 10
_MAX_NESTING = 200
_VARIABLE = re.compile(r"\$(\$?)\{([A-Z_][A-Z0-9_]*)(?::-([^}]*))?\}")
_DOTENV_LINE = re.compile(r"""^[ \t]*(?:export +)?(\w+) *= *(?:"(.*)"|'(.*)'|([^#\r\n]*))""", re.MULTILINE)
_REPAIR = "Correct the file (`openclaw doctor` shows where), then run holdover again."


def decode(data: bytes) -> str:
    """Text as an editor may have saved it."""
    from json import detect_encoding

    return data.decode(detect_encoding(data), "replace")


class Config:
    """One reading of the config. A missing file means the gateway's defaults."""

    def __init__(self, state_dir: Path) -> None:
        self.state_dir = state_dir
        self.path = folders.config_path(state_dir)
        self.home = folders.home_of(state_dir)
        self._stamps = {self.path: _stamp(self.path)}
        self._tree = self._load(self.path, ()) if self._stamps[self.path] else {}
        if not isinstance(self._tree, dict):
            raise ConfigError(f"cannot use {self.path}: it does not hold an object", _REPAIR)

    def is_current(self) -> bool:
        return all(_stamp(path) == seen for path, seen in self._stamps.items())

    def get(self, *keys: str) -> Any:
        return dig(self._tree, *keys)

    def text(self, value: object) -> str:
        """A string setting with its variables filled in. Only settings in use need theirs to be set."""
        return _VARIABLE.sub(self._substitute, as_text(value)).strip()

    def location(self, text: str) -> Path:
        return folders.as_mounted(folders.expand(text.replace("\0", ""), self.home, self.state_dir), self.state_dir)

    def _substitute(self, match: re.Match[str]) -> str:
        escaped, name, default = match.groups()
        if escaped:
            return match[0][1:]
        if value := self._variables().get(name) or default:
            return str(value)
        raise ConfigError(
            f"{self.path} uses ${{{name}}}, which is not set",
            f"Set {name} for holdover as it is set for the gateway, or add it to {self.state_dir / '.env'}.",
        )

    def _variables(self) -> Mapping[str, Any]:
        own = as_dict(self.get("env"))
        process = dict(os.environ)
        if not folders.environment_applies(self.state_dir):
            process = {name: value for name, value in process.items() if not name.startswith("OPENCLAW_")}
            process["HOME"] = str(self.home)
        state = {"OPENCLAW_STATE_DIR": str(self.state_dir)}
        return state | own | as_dict(own.get("vars")) | _dotenv(self.state_dir / ".env") | process

    def _load(self, path: Path, parents: tuple[Path, ...]) -> Any:
        if path in parents or len(parents) > _MAX_INCLUDE_DEPTH:
            raise ConfigError(f"cannot use {path}: its $include is circular or nested too deeply", _REPAIR)
        self._stamps[path] = _stamp(path)
        return self._resolve(_parse(path), (*parents, path))

    def _resolve(self, value: Any, files: tuple[Path, ...]) -> Any:
        if isinstance(value, list):
            return [self._resolve(element, files) for element in value]
        if not isinstance(value, dict):
            return value
        own = {key: self._resolve(element, files) for key, element in value.items() if key != "$include"}
        names = value.get("$include", [])
        merged: Any = {}
        for name in names if isinstance(names, list) else [names]:
            if not as_text(name) or "\0" in name:
                raise ConfigError(f"cannot use {files[-1]}: $include must name a file or a list of files", _REPAIR)
            merged = _merge(merged, self._load(folders.expand(name, self.home, files[-1].parent), files))
        return _merge(merged, own) if own else merged


def _stamp(path: Path) -> str:
    try:
        return stamp(path.stat())
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise explain(error, "read", path) from error


def _parse(path: Path) -> Any:
    import pyjson5

    try:
        text = decode(path.read_bytes())
        return pyjson5.decode(text, maxdepth=_MAX_NESTING) if text.strip() else {}
    except FileNotFoundError as error:
        raise ConfigError(f"the gateway's config includes {path}, which does not exist", _REPAIR) from error
    except OSError as error:
        raise explain(error, "read", path) from error
    except pyjson5.Json5Exception as error:
        # The parser's exception carries what it had read so far, secrets included.
        near = re.search(r"near (\d+)", str(getattr(error, "message", "")))
        line = text.count("\n", 0, int(near[1])) + 1 if near else 0
        raise ConfigError(f"{path} is not valid JSON5" + (f" (line {line})" if line else ""), _REPAIR) from None


def _merge(base: Any, later: Any) -> Any:
    if isinstance(base, list) and isinstance(later, list):
        return base + later
    if isinstance(base, dict) and isinstance(later, dict):
        return base | {key: _merge(base.get(key), value) for key, value in later.items()}
    return later


def _dotenv(path: Path) -> Json:
    try:
        text = decode(path.read_bytes())
    except OSError:
        return {}
    return {name: "".join(values).strip() for name, *values in _DOTENV_LINE.findall(text)}
