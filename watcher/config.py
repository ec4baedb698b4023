"""Read and check `config.toml`."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from watcher.encoding import decode
from watcher.errors import ConfigError, explain
from watcher.settings import Settings


class Config:
    def __init__(self, path: Path) -> None:
        self.path = path
        table = _read(path)
        overrides = table.pop("agents", {})
        self.defaults: Settings = self._apply(Settings(), table, "")
        self.agents: dict[str, Settings] = {
            agent: self._apply(self.defaults, values, f"agents.{agent}.")
            for agent, values in self._table(overrides, "agents").items()
        }

    def for_agent(self, agent_id: str) -> Settings:
        return self.agents.get(agent_id, self.defaults)

    def _apply(self, section: Any, values: object, prefix: str) -> Any:
        changes = {}
        for key, value in self._table(values, prefix.rstrip(".")).items():
            if key not in section._fields:
                raise ConfigError(f"{self.path}: unknown key {prefix}{key}", _suggest_key(prefix, key, section))
            current = getattr(section, key)
            if hasattr(current, "_fields"):
                changes[key] = self._apply(current, value, f"{prefix}{key}.")
            else:
                changes[key] = self._checked(value, type(section).__annotations__[key], prefix + key)
        return section._replace(**changes)

    def _table(self, value: object, name: str) -> Mapping[str, Any]:
        if not isinstance(value, dict):
            raise ConfigError(f"{self.path}: {name} must be a table", f"Put its keys under a line [{name}].")
        return value

    def _checked(self, value: Any, expected: Any, name: str) -> Any:
        if get_origin(expected) is Literal:
            if value in get_args(expected):
                return value
            wanted = "one of " + ", ".join(f'"{choice}"' for choice in get_args(expected))
        elif get_origin(expected) is tuple:
            if isinstance(value, list) and all(type(entry) in (str, int) for entry in value):
                return tuple(map(str, value))
            wanted = 'a list, such as ["a", "b"]'
        else:
            if type(value) is expected and not (expected is int and value < 0):
                return value
            wanted = {int: "a whole number, 0 or more", bool: "true or false", str: "text in quotes"}[expected]
        raise ConfigError(f"{self.path}: {name} has a value that is not allowed", f"Set it to {wanted}.")


def key_names(section: Any, prefix: str = "") -> Iterable[str]:
    for key, value in section._asdict().items():
        if hasattr(value, "_fields"):
            yield from key_names(value, f"{prefix}{key}.")
        else:
            yield prefix + key


def _suggest_key(prefix: str, key: str, section: Any) -> str:
    from difflib import get_close_matches

    if key in Settings._fields:
        return "It is a key of the top level. Move it above the first [heading], or under [agents.NAME]."
    everywhere = {name.rpartition(".")[2]: name for name in key_names(Settings())}
    if key not in everywhere and (near := get_close_matches(key, section._fields, n=1, cutoff=0.7)):
        return f"Did you mean {prefix}{near[0]}?"
    if near := get_close_matches(key, everywhere, n=1):
        return f"Did you mean {everywhere[near[0]]}?"
    return f"The keys here are: {', '.join(section._fields)}."


def _read(path: Path) -> dict[str, Any]:
    try:
        text = decode(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise ConfigError(*explain(error, "read", path).args) from error
    import tomllib

    try:
        return tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ConfigError(f"{path} is not valid TOML: {error}", "Correct that line, or remove the file.") from error
