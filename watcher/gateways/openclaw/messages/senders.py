"""Who wrote a user message."""

import re
from typing import NamedTuple

from processors.turns import UNSURE_SENDER
from watcher.gateways.common.values import Json, as_dict, as_id, as_text

CHANNELS = (
    "bluebubbles|discord|feishu|googlechat|google chat|imessage|irc|line|matrix|mattermost|msteams|teams"
    "|nextcloud-talk|nostr|qqbot|signal|slack|sms|synology-chat|telegram|tg|tlon|twitch|webchat|whatsapp|zalo|zalouser"
)
OPERATOR_CLIENTS = frozenset(
    {"gateway-client", "openclaw-control-ui", "webchat", "webchat-ui", "cli", "openclaw-tui"}
    | {f"openclaw-{app}" for app in ("macos", "linux", "ios", "watchos", "android")}
)
_PREFIXES = re.compile(rf"^(?:(?:{CHANNELS}|user|uuid):)+")
_MENTION = re.compile(r"<@!?(\w+)>")
_WHATSAPP = re.compile(r"(\d+)(?::\d+)?@(?:s\.whatsapp\.net|c\.us)")


class Sender(NamedTuple):
    id: str = ""
    name: str = ""
    is_owner: bool | None = None


UNSURE = Sender(UNSURE_SENDER, "", False)


def normal_sender(text: str) -> str:
    """One spelling for an id, whether it comes from a message, a session key or the config."""
    text = _PREFIXES.sub("", text.strip().lower())
    if mention := _MENTION.fullmatch(text):
        return mention[1]
    if phone := _WHATSAPP.fullmatch(text):
        return f"+{phone[1]}"
    return text


def recorded_sender(message: Json) -> Sender | None:
    """What newer releases store beside the text, where no sender can forge it."""
    fields = message | as_dict(message.get("__openclaw"))
    sender, is_owner = normal_sender(as_id(fields.get("senderId"))), fields.get("senderIsOwner")
    if not isinstance(is_owner, bool):
        if not sender:
            return None
        is_owner = True if sender in OPERATOR_CLIENTS else None
    return Sender(sender, as_text(fields.get("senderName")) or as_text(fields.get("senderUsername")), is_owner)


def envelope_sender(conversation: Json, sender: Json) -> Sender:
    """The sender named by the `Conversation info` and `Sender` blocks."""
    nested = as_dict(conversation.get("sender"))
    name = as_text(nested.get("name")) or as_text(conversation.get("sender"))
    on_channel = normal_sender(as_id(conversation.get("sender_id") or nested.get("id") or nested.get("e164")))
    repeated = normal_sender(as_id(sender.get("id")))
    # The gateway writes one id into both blocks. If they differ, one block is not the gateway's.
    if repeated and (on_channel or "message_id" in conversation) and repeated != (on_channel or normal_sender(name)):
        return UNSURE
    if on_channel:
        return Sender(on_channel, name)
    found = normal_sender(as_id(sender.get("id") or sender.get("e164") or sender.get("username")) or name)
    # Only a channel's messages have an id of their own, and there anyone may call themselves "cli".
    is_operator = found in OPERATOR_CLIENTS and not (name or "message_id" in conversation)
    return Sender(found, name or as_text(sender.get("name")), True if is_operator else None)
