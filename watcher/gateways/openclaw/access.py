"""Whom the gateway lets write to it directly: `allowFrom`, approved pairings and linked identities."""

import re
from collections import defaultdict
from collections.abc import Iterator

import orjson

from watcher.errors import HoldoverError
from watcher.files import exists
from watcher.gateways.base import ANYONE, Access
from watcher.gateways.common.values import Json, as_dict, as_id, as_list, as_text, dig
from watcher.gateways.openclaw.config import Config
from watcher.gateways.openclaw.folders import state_database
from watcher.gateways.openclaw.messages.senders import OPERATOR_CLIENTS, normal_sender
from watcher.gateways.openclaw.sessions.stores import listing

_DEFAULT_ACCOUNT = "default"
_PAIRING_FILE = re.compile(r"(.+)-allowFrom\.json")
_PAIRING_TABLE = "channel_pairing_allow_entries"
_ACCESS_GROUP = "accessGroup:"


def access(config: Config) -> Access:
    links = as_dict(config.get("session", "identityLinks"))
    linked = tuple((normal_sender(name), senders(config, ids)) for name, ids in links.items())
    try:
        return Access(_allowlists(config), linked, OPERATOR_CLIENTS)
    except (HoldoverError, OSError, orjson.JSONDecodeError):
        # With the pairings unknown, nobody can be called the only one who may write.
        return Access((frozenset({ANYONE}),), linked, OPERATOR_CLIENTS)


def senders(config: Config, listed: object) -> frozenset[str]:
    return frozenset(normal_sender(config.text(as_id(sender))) for sender in as_list(listed)) - {""}


def accounts(config: Config) -> Iterator[tuple[str, Json]]:
    """Each channel account as `channel-account`, with the settings that apply to it."""
    for name, channel in as_dict(config.get("channels")).items():
        own = as_dict(dig(channel, "accounts")) or {_DEFAULT_ACCOUNT: {}}
        for account, settings in own.items():
            yield f"{name}-{account}".lower(), as_dict(channel) | as_dict(settings)


def _allowlists(config: Config) -> tuple[frozenset[str], ...]:
    paired, lists = _paired(config), []
    for name, settings in accounts(config):
        policy = settings.get("dmPolicy") or dig(settings, "dm", "policy")
        approved = paired.pop(name, set()) | paired.pop(name.removesuffix(f"-{_DEFAULT_ACCOUNT}"), set())
        if settings.get("enabled") is False or policy == "disabled":
            continue
        listed = _expanded(config, settings.get("allowFrom") or dig(settings, "dm", "allowFrom"), name)
        lists.append(listed | approved | ({ANYONE} if policy == "open" else set()))
    return tuple(frozenset(ids) for ids in (*lists, *paired.values()) if ids)


def _expanded(config: Config, listed: object, account: str) -> set[str]:
    found: set[str] = set()
    for entry in as_list(listed):
        if not as_text(entry).startswith(_ACCESS_GROUP):
            found |= senders(config, [entry])
        elif members := as_dict(config.get("accessGroups", entry.removeprefix(_ACCESS_GROUP), "members")):
            applying = (ids for channel, ids in members.items() if channel == "*" or account.startswith(f"{channel}-"))
            found.update(*(senders(config, ids) for ids in applying))
        else:
            found.add(ANYONE)  # its members are known only to the channel
    return found


def _paired(config: Config) -> dict[str, set[str]]:
    """Older releases keep a file for each account, and newer ones a table."""
    paired: dict[str, set[str]] = defaultdict(set)
    for file in listing(config.state_dir / "credentials"):
        if named := _PAIRING_FILE.fullmatch(file.name):
            stored = orjson.loads((config.state_dir / "credentials" / file.name).read_bytes())
            paired[named[1].lower()].update(normal_sender(as_id(id)) for id in as_list(dig(stored, "allowFrom")))
    if exists(path := state_database(config.state_dir)):
        from watcher.gateways.common.database import connect

        with connect(path, patience=0.5) as database:
            query = f"SELECT lower(channel_key || '-' || account_id), entry FROM {_PAIRING_TABLE}"
            for account, entry in database.rows(query) if database.columns(_PAIRING_TABLE) else ():
                paired[account].add(normal_sender(as_id(entry)))
    return {account: ids - {""} for account, ids in paired.items()}
