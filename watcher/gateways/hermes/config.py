"""What we use of Hermes's `config.yaml`."""

import os
from pathlib import Path

import yaml

from watcher import shared_files
from watcher.encoding import decode
from watcher.errors import ConfigError, explain
from watcher.gateways.base import Agent
from watcher.gateways.common.values import Json, as_dict, as_text, dig
from watcher.gateways.hermes import homes, keys
from watcher.gateways.hermes.access import access

DEFAULT_CONTEXT_CHARS = 10_000


def load(home: Path) -> Json:
    path = home / homes.CONFIG
    try:
        return parse(decode(shared_files.read(path)), path)
    except OSError as error:
        raise ConfigError(*explain(error, "read", path).args) from error


def parse(text: str, path: Path) -> Json:
    # The parser's own message quotes the file, which may hold secrets.
    try:
        config = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise ConfigError(f"{path} is not valid YAML{where}", "Correct it; Hermes cannot read it either.") from None
    if config is not None and not isinstance(config, dict):
        raise ConfigError(f"{path} holds no settings", "Write it as `key: value` lines.")
    return config or {}


def agent(home: Path) -> Agent:
    from watcher.gateways.zones import zone_named

    config = load(home)
    policy = as_dict(config.get("session_reset", dig(config, "gateway", "session_reset")))
    mode = policy.get("mode")
    return Agent(
        id=keys.AGENT,
        workspace=home / "holdover",
        zone=zone_named((os.environ.get("HERMES_TIMEZONE") or as_text(config.get("timezone"))).strip()),
        daily_reset_hour=_whole(policy.get("at_hour"), 4) if mode in ("daily", "both") else None,
        idle_reset_minutes=max(1, _whole(policy.get("idle_minutes"), 1440)) if mode in ("idle", "both") else None,
        access=access(home),
    )


def context_chars(config: Json) -> int:
    """How much of a hook's text Hermes passes on whole."""
    spill = as_dict(dig(config, "hooks", "output_spill"))
    limit = _whole(spill.get("max_chars"), 0) if spill.get("enabled") is not False else 0
    return min(limit or DEFAULT_CONTEXT_CHARS, DEFAULT_CONTEXT_CHARS)


def _whole(value: object, default: int) -> int:
    try:
        return max(0, int(float(str(value))))
    except (ValueError, OverflowError):
        return default
