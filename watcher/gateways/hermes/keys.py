"""Session keys: Hermes's own, `agent:<profile>:<platform>:<chat type>:...`, and ours for sessions that have none."""

from watcher.gateways.base import Audience

AGENT = "main"
TERMINAL = "agent:main:cli"

_AT_THE_MACHINE = ("cli", "tui", "desktop", "acp")
_AUTOMATED = ("tool", "cron", "subagent", "curator", "kanban", "webhook", "msgraph_webhook", "homeassistant")
_UNKNOWN = "unknown"


def for_source(source: str) -> str:
    """Every session gets a key, because the ledger would add one without a key to an agent's only conversation."""
    if source in _AT_THE_MACHINE:
        return TERMINAL
    name = source.replace(":", "-") or _UNKNOWN
    return f"agent:main:{name}" if name in _AUTOMATED else f"agent:main:{name}:{_UNKNOWN}"


def audience(key: str) -> Audience:
    platform, chat_type, chat = [*key.split(":", 4)[2:], "", "", ""][:3]
    if key == TERMINAL:
        return Audience("direct")
    if platform in _AUTOMATED:
        return Audience("automated")
    if chat_type == "dm":
        # With no chat id, everyone on the platform shares the session.
        return Audience("direct", chat) if chat else Audience("unknown")
    return Audience("unknown" if chat_type in ("", _UNKNOWN) else "group")
