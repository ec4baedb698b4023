"""What a session key says about who is in the conversation."""

import re
from typing import NamedTuple

from watcher.gateways.base import Audience
from watcher.gateways.common.values import as_list, as_text, dig
from watcher.gateways.openclaw.config import Config
from watcher.gateways.openclaw.messages.senders import normal_sender

_AUTOMATED = re.compile(
    r"(?:cron|hooks?|subagent|acp|temp|heartbeat|boot|internal-session-effects)(?::|$)"
    r"|dreaming\b|explicit:(?:holdover|model-run|dreaming)-"
    r"|.*:(?:heartbeat$|subagent:|active-memory:)"
)
_DIRECT = re.compile(r"(?:[^:]+:){0,2}?(?:direct|dm):(.+?)(?::(?:thread|topic):.*)?")
_GROUP = re.compile(r"(?:[^:]+:){0,2}?(?:group|channel|room):|.*@g\.us")
_API = re.compile(r"(?:openai|openresponses)(?:-user:(.*)|:.*)", re.DOTALL)
_OPERATOR = re.compile(r"(?:explicit|dashboard|webchat):|tui-")


class Exclusions(NamedTuple):
    """The sessions that the gateway's config keeps out of memory."""

    channels: list[str]
    chat_types: list[str]
    hook_sources: list[str]


def exclusions(config: Config) -> Exclusions:
    policy = config.get("plugins", "entries", "memory-core", "config", "memoryPolicy", "excludeSessions")
    lists = (as_list(dig(policy, name)) for name in ("channels", "chatTypes", "hookExternalContentSources"))
    return Exclusions(*(sorted({as_text(value).strip() for value in values} - {""}) for values in lists))


def agent_of(key: str) -> str:
    return key.split(":")[1].lower() if key.startswith("agent:") else ""


def belongs_to(key: str, agent_id: str) -> bool:
    """Agents can share one store."""
    return agent_of(key) in ("", agent_id)


def _rest(key: str) -> str:
    key = key.strip().lower()
    return key.split(":", 2)[-1] if key.startswith("agent:") else key


def is_recovered(key: str) -> bool:
    """The upgrade to SQLite invents such a key for a transcript whose own it does not know."""
    return _rest(key).startswith("recovered:")


def names_group(address: str) -> bool:
    """Of a chat's address on its channel, such as `telegram:group:-100`."""
    return bool(_GROUP.match(address.lower()))


def audience(config: Config, key: str) -> Audience:
    rest = _rest(key)
    found = _classify(rest, as_text(config.get("session", "mainKey")).strip().lower() or "main")
    excluded = exclusions(config)
    chat_type = "channel" if ":channel:" in rest else found.kind
    if ":incognito-" in rest or chat_type in excluded.chat_types or rest.split(":")[0] in excluded.channels:
        return Audience("excluded")
    return found


def _classify(rest: str, main: str) -> Audience:
    if _AUTOMATED.match(rest):
        return Audience("automated")
    if api := _API.fullmatch(rest):  # the caller chooses the rest, and could make it look like a direct chat
        return Audience("api", f"api/{api[1]}" if api[1] else "api")
    if _GROUP.match(rest):
        return Audience("group")
    if direct := _DIRECT.fullmatch(rest):
        return Audience("direct", normal_sender(direct[1]))
    if rest.split(":thread:")[0] in (main, "main", "global") or _OPERATOR.match(rest):
        return Audience("direct")
    return Audience("group" if ":topic:" in rest else "unknown")
