"""OpenClaw 2026.7.35 gives a tool the key of the sender's own chat, even where all direct chats share one session."""

from watcher.gateways.base import Ask
from watcher.ledger import episodes
from watcher.sidecar import Sidecar


def under_stored_key(sidecar: Sidecar, ask: Ask) -> Ask:
    """The answer goes into that session, so whoever else writes there must count."""
    is_tool = ask.op not in ("recall", "command") and bool(ask.session_id)
    if not is_tool or sidecar.audience(sidecar.agent(ask.agent_id), ask.key).kind != "direct":
        return ask
    keys = {episode.key for episode in episodes.find(sidecar.ledger, agent=ask.agent_id, session_id=ask.session_id)}
    return ask if ask.key in keys else ask._replace(key=max(keys, default="") or ask.key)
