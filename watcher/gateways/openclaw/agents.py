"""The gateway's agents and the settings of theirs that matter to us."""

import re
from pathlib import Path
from typing import Any

from processors.turns import short_hash
from watcher.files import exists
from watcher.gateways.base import ANYONE, Access, Agent
from watcher.gateways.common.values import Json, as_dict, as_list, as_text, dig
from watcher.gateways.openclaw import folders
from watcher.gateways.openclaw.access import access, accounts, senders
from watcher.gateways.openclaw.config import Config
from watcher.gateways.openclaw.sessions import keys
from watcher.gateways.openclaw.sessions.stores import listing, store_of
from watcher.gateways.zones import zone_named

_FIRST_WITHOUT_DAILY_RESET = (2026, 8)
_GROUP_LISTS = ("groups", "guilds", "channels", "rooms", "teams", "groupAllowFrom")


def list_agents(config: Config) -> list[Agent]:
    """The configured agents, then any other that has left sessions behind."""
    roster = configured_agents(config) or {"main": {}}
    default = next((name for name, entry in roster.items() if entry.get("default")), next(iter(roster)))
    if len(roster) > 1 and config.get("agents", "entries") and not roster[default].get("default"):
        default = ""  # only the older `agents.list` makes its first agent the default
    for folder in sorted(listing(config.state_dir / "agents"), key=lambda entry: entry.name):
        if folder.is_dir() and folder.name == _normal_id(folder.name):
            roster.setdefault(folder.name, {})
    admitted = access(config)
    return [_agent(config, name, entry, name == default, admitted) for name, entry in roster.items()]


def configured_agents(config: Config) -> dict[str, Json]:
    listed = {as_text(dig(entry, "id")): entry for entry in as_list(config.get("agents", "list"))}
    entries = as_dict(config.get("agents", "entries")) or listed
    return {_normal_id(name): as_dict(entry) for name, entry in entries.items()}


def _normal_id(name: str) -> str:
    name = name.strip().lower()
    if re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", name):
        return name
    return re.sub(r"[^a-z0-9_-]+", "-", name).strip("-")[:64] or "main"


def _agent(config: Config, name: str, entry: Json, is_default: bool, admitted: Access) -> Agent:
    owners = senders(config, config.get("commands", "ownerAllowFrom")) - {ANYONE}
    daily, idle = _reset_policy(config, name)
    return Agent(
        id=name,
        workspace=_workspace(config, name, entry, is_default),
        zone=zone_named(config.text(config.get("agents", "defaults", "userTimezone"))),
        read_only=_read_only(config, entry),
        owners=owners,
        open_to_others=_open_to_others(config, owners, admitted),
        daily_reset_hour=daily,
        idle_reset_minutes=idle,
        policy=short_hash(keys.exclusions(config), config.get("session", "mainKey")),
        access=admitted,
    )


def _release(config: Config) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d{1,9}", as_text(config.get("meta", "lastTouchedVersion")))[:2]))


def _workspace(config: Config, name: str, entry: Json, is_default: bool) -> Path:
    if own := config.text(entry.get("workspace")):
        return config.location(own)
    shared = config.text(config.get("agents", "defaults", "workspace"))
    if is_default:
        return config.location(shared) if shared else _default_workspace(config)
    beside = config.state_dir / f"workspace-{name}"
    # Releases differ here, so the folder that the gateway made decides.
    return _first_existing(config.location(shared) / name, beside) if shared else beside


def _default_workspace(config: Config) -> Path:
    state = config.state_dir
    if named := folders.override(state, "OPENCLAW_WORKSPACE_DIR"):
        return named
    candidates = [state / "workspace"]
    if state.name.startswith(".openclaw-"):
        candidates.append(config.home / ".openclaw" / state.name.replace(".openclaw", "workspace", 1))
    elif folders.environment_applies(state):
        candidates.append(config.home / ".openclaw" / "workspace")  # older releases ignore the state folder
    return _first_existing(*candidates)


def _first_existing(*candidates: Path) -> Path:
    return next(filter(exists, candidates), candidates[0])


def _read_only(config: Config, entry: Json) -> str:
    sandbox = as_dict(config.get("agents", "defaults", "sandbox")) | as_dict(entry.get("sandbox"))
    rights = sandbox.get("workspaceAccess", "none")
    if sandbox.get("mode") == "all" and rights != "rw":
        return f'its sandbox has workspaceAccess "{rights}"'
    return ""


def _open_to_others(config: Config, owners: frozenset[str], admitted: Access) -> bool:
    if any(_admits_groups(settings) for _, settings in accounts(config) if settings.get("enabled") is not False):
        return True
    own = owners.union(*(ids for _, ids in admitted.links if ids & owners))
    return any(ANYONE in ids or len(ids - own) > (0 if own else 1) for ids in admitted.allowlists)


def _admits_groups(settings: Json) -> bool:
    policy = settings.get("groupPolicy")
    return policy == "open" or (policy != "disabled" and any(settings.get(name) for name in _GROUP_LISTS))


def _reset_policy(config: Config, name: str) -> tuple[int | None, int | None]:
    """The hour of the daily reset and the idle minutes, for direct chats."""
    by_type = as_dict(config.get("session", "resetByType"))
    policy = as_dict(config.get("session", "reset")) | as_dict(by_type.get("direct") or by_type.get("dm"))
    idle = _whole(policy.get("idleMinutes", config.get("session", "idleMinutes")))
    mode = policy.get("mode") or ("daily" if policy else "idle" if idle else _default_mode(config, name))
    hour = _whole(policy.get("atHour"))
    daily = min(4 if hour is None else hour, 23) if mode == "daily" else None
    return daily, idle or None


def _default_mode(config: Config, name: str) -> str:
    if release := _release(config):
        return "daily" if release < _FIRST_WITHOUT_DAILY_RESET else "none"
    store = store_of(config, name)
    return "none" if exists(store.database) and not exists(store.index_file) else "daily"


def _whole(value: Any) -> int | None:
    return int(value) if type(value) in (int, float) and 0 <= value < 1e9 else None
