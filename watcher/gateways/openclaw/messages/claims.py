"""Finds every envelope in a message, wherever it stands, and decides whom they name together.

Text before the gateway's envelope can quote one, and the sender can type one after it. Nothing tells those from the
real one, so a message has a sender only if they all agree.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import orjson

from watcher.gateways.common.values import Json, as_dict
from watcher.gateways.openclaw.messages.senders import CHANNELS, UNSURE, Sender, envelope_sender, normal_sender

MARK = "⟦openclaw:ctx⟧"
LABEL_END = rf"(?: \(untrusted(?: metadata|, [^)\n]{{0,80}})\):|: {MARK})[ \t]*$"
DATE = r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d"
CHANNEL_HEADER = re.compile(rf"\[(?i:{CHANNELS}) ([^\]\n]{{0,200}}?){DATE}[^\]\n]{{0,40}}\]")

_SENDER_LABEL = re.compile(rf"(Conversation info|Sender){LABEL_END}(?=\n```json\n)", re.MULTILINE)
_GROUP_FIELDS = ("is_group_chat", "group_subject", "group_channel")


class Claim(NamedTuple):
    start: int
    sender: Sender
    in_group: bool

    @property
    def says_nothing(self) -> bool:
        return not self.sender.id and not self.in_group


def claims_in(text: str) -> list[Claim]:
    blocks = list(_in_blocks(text)) if "```json" in text else []
    headers = [_in_header(header) for header in CHANNEL_HEADER.finditer(text)]
    if blocks:
        # A header that follows the blocks may name less than they do.
        first = blocks[0]
        headers = [
            header
            for header in headers
            if header.sender.id
            or (header.in_group and not first.in_group)
            or (header.start < first.start and not header.in_group)
        ]
    return sorted(blocks + headers, key=lambda claim: claim.start)


def agreed_sender(claims: list[Claim]) -> Sender:
    if len({(claim.sender.id, claim.sender.is_owner) for claim in claims}) > 1:
        return UNSURE
    return claims[0].sender if claims else Sender()


def block_end(text: str, start: int) -> int:
    """Where the block under a label ends: at its fence, or else at a blank line."""
    fenced = text.startswith("\n```json\n", start)
    end = text.find("\n```", start + 8) if fenced else text.find("\n\n", start)
    return len(text) if end < 0 else end + 4 * fenced


def _in_blocks(text: str) -> Iterator[Claim]:
    """Each label is read by itself, so no fence or tag that was left open before it can hide it."""
    labels = list(_SENDER_LABEL.finditer(text))[::-1]
    while labels:
        label = labels.pop()
        payload, end = _payload(text, label)
        conversation, sender = ({}, payload) if label[1] == "Sender" else (payload, {})
        if conversation and labels and labels[-1][1] == "Sender" and text[end : labels[-1].start()].isspace():
            sender, _ = _payload(text, labels.pop())
        named = envelope_sender(conversation, sender) if payload else UNSURE
        yield Claim(label.start(), named, any(conversation.get(field) for field in _GROUP_FIELDS))


def _payload(text: str, label: re.Match[str]) -> tuple[Json, int]:
    end = block_end(text, label.end())
    try:
        return as_dict(orjson.loads(text[label.end() + 8 : end - 4].encode("utf-8", "replace"))), end
    except orjson.JSONDecodeError:
        return {}, end


def _in_header(header: re.Match[str]) -> Claim:
    """Early releases name the chat in brackets: `[Telegram Ana id:42 <time>]`."""
    chat = header[1]
    ids = re.findall(r"\bid:(\S+)", chat) or re.findall(r"^(\+\d{6,})", chat)
    if "@g.us" in chat or "#" in chat or (ids and ids[-1].startswith("-")):
        return Claim(header.start(), Sender(), True)
    return Claim(header.start(), Sender(normal_sender(ids[-1]) if ids else ""), False)
