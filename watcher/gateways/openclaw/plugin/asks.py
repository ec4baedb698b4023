"""Reads a request of the plugin: who asks, and for what."""

from collections.abc import Mapping
from typing import Any

from watcher.gateways.base import Ask
from watcher.gateways.common.agent_tools import OPS
from watcher.gateways.common.values import as_id, as_list, as_text
from watcher.gateways.openclaw.messages.prompts import read_prompt
from watcher.gateways.openclaw.messages.senders import OPERATOR_CLIENTS, UNSURE, normal_sender
from watcher.gateways.openclaw.sessions.arrivals import conversation_of
from watcher.gateways.openclaw.sessions.keys import names_group

_CONSOLE = "webchat"  # the channel of the terminal and the control UI
_OWNERS_SCOPE = "operator.admin"


def ask_in(request: Mapping[str, Any]) -> Ask | None:
    """None for junk, and for a message that no person wrote to the model."""
    op, conversation = OPS.get(as_text(request.get("op"))), conversation_of(request)
    if op is None or conversation is None:
        return None
    sender, is_owner = normal_sender(as_id(request.get("senderId"))), request.get("senderIsOwner")
    if not isinstance(is_owner, bool):
        is_owner = True if request.get("channel") == _CONSOLE and sender in OPERATOR_CLIENTS else None
    text, session_id = as_text(request.get("text")), as_text(request.get("sessionId"))
    ask = Ask(op, *conversation, text, sender, is_owner, request.get("isGroup") is True, session_id)
    if op == "command":
        return _for_command(ask, request)
    return _for_message(ask, request) if op == "recall" else _for_tool(ask, request)


def _for_tool(ask: Ask, request: Mapping[str, Any]) -> Ask:
    """The gateway calls a heartbeat the owner if it reports to them. Only the console has people with no id."""
    is_machines = (
        not ask.sender and ask.is_owner is not None and not (ask.is_owner and request.get("channel") == _CONSOLE)
    )
    return ask._replace(sender=UNSURE.id, is_owner=False) if is_machines else ask


def _for_command(ask: Ask, request: Mapping[str, Any]) -> Ask:
    """A command is told neither whether its sender is the owner nor whether it came from a group, only its address."""
    if request.get("channel") == _CONSOLE:
        return ask._replace(is_owner=True) if _OWNERS_SCOPE in as_list(request.get("scopes")) else ask
    address = as_text(request.get("from"))
    if request.get("isRouted"):  # the key is that of the sender's direct chat, wherever they wrote
        return ask._replace(is_group=not ask.sender or normal_sender(address) != ask.sender)
    return ask._replace(is_group=names_group(address))


def _for_message(ask: Ask, request: Mapping[str, Any]) -> Ask | None:
    prompt = read_prompt({"senderId": ask.sender}, ask.text)
    if prompt.origin != "human" or request.get("trigger") not in (None, "user"):
        return None
    ask = ask._replace(text=prompt.text, shown=as_text(request.get("shown")), reset=prompt.reset)
    ask = ask._replace(is_group=ask.is_group or prompt.in_group)
    # Only in a whole prompt is the envelope the gateway's. In a bare message, someone has typed it.
    return ask._replace(sender=prompt.sender.id, is_owner=prompt.sender.is_owner) if request.get("isPrompt") else ask
