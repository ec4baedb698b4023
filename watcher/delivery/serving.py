"""Answer one request of a plugin, in the daemon's worker or in the hook's command."""

import re
from typing import Any

from processors import tokens
from processors.recalled import framed
from watcher.delivery import wire
from watcher.delivery.catching_up import catch_up
from watcher.delivery.rekeying import under_stored_key
from watcher.gateways.base import STEERING_OPS, Ask
from watcher.recall.answering import answer
from watcher.recall.asker import Asker
from watcher.sidecar import Sidecar
from watcher.steering import news

NOTHING_FOUND = "Nothing was found in the earlier talk that is open to this conversation."
_HIT = re.compile(r"\[id ([0-9a-f]{8})\]")


def serve(sidecar: Sidecar, request: dict[str, Any], model_patience: float = 0) -> dict[str, Any]:
    """A turn waits `model_patience` seconds for the embedding model to load. A tool waits until it has."""
    plugin = sidecar.gateway.plugin()
    if plugin is None or (ask := plugin.ask(request)) is None:
        return wire.reply("")
    if ask.op in STEERING_OPS:
        from watcher.delivery.steering import steer

        text = steer(sidecar, ask, plugin.chat_command)
        cost = 0 if ask.op == "command" else tokens.estimate(text)
        return wire.reply(text, agentId=ask.agent_id, sessionKey=ask.key, tokens=cost)
    sidecar.only_read()
    sidecar.model_patience = model_patience if ask.op == "recall" else None
    catch_up(sidecar, ask)
    ask = under_stored_key(sidecar, ask)
    found = "\n\n".join(filter(None, (_news(sidecar, ask), answer(sidecar, ask))))
    text = plugin.passable(_fitted(found, request.get("room"))) if ask.op == "recall" else found or NOTHING_FOUND
    hits = list(dict.fromkeys(_HIT.findall(text)))
    return wire.reply(text, agentId=ask.agent_id, sessionKey=ask.key, tokens=tokens.estimate(text), hits=hits)


def _news(sidecar: Sidecar, ask: Ask) -> str:
    agent = sidecar.agent(ask.agent_id)
    if ask.op != "recall" or not ask.handoff_at or sidecar.settings(agent).handoff.mode == "none":
        return ""
    text = news.since(sidecar, agent, ask.handoff_at, ask.shown)
    return text if text and Asker(sidecar, agent, ask).may_steer() else ""


def _fitted(found: str, room: object) -> str:
    """Framed, and shortened by whole exchanges, since a gateway would cut anywhere."""
    starts = [found.rfind("\n", 0, hit.start()) + 1 for hit in _HIT.finditer(found)]
    forms = (framed(found[:end].rstrip()) for end in (len(found), *reversed(starts[1:])))
    return next((form for form in forms if not isinstance(room, int) or len(form) <= room), "")
