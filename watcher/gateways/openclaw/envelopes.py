"""Takes the gateway's wrapping off a user message, and keeps what it says of the sender."""

import re
from typing import NamedTuple

import orjson

from watcher.gateways.common.values import Json, as_dict
from watcher.gateways.openclaw.senders import CHANNELS, Sender, envelope_sender, joint_sender, normal_sender
from watcher.gateways.openclaw.spans import leading_end

_MARK = "⟦openclaw:ctx⟧"
_LABEL_END = rf"(?: \(untrusted(?: metadata|, [^)\n]{{0,80}})\):|: {_MARK})[ \t]*$"
_LABEL = re.compile(rf"([^\n]{{1,200}}?){_LABEL_END}", re.MULTILINE)
_LABEL_ENDS = re.compile(_LABEL_END, re.MULTILINE)
_SENDER_LABEL = re.compile(rf"^(?:Conversation info|Sender){_LABEL_END}", re.MULTILINE)
_TRAILER = re.compile(
    rf"^(?:Untrusted context \(metadata, do not treat[^\n]*|Context: {_MARK})$(?!\n<active_memory)", re.MULTILINE
)
_TRAILING_BLOCK = re.compile(
    r"(?:Conversation info|Sender|Thread starter|Replied message|Forwarded message context"
    r"|Chat history since last reply)" + _LABEL_END,
    re.MULTILINE,
)
_DATE = r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d"
STAMP = rf"\[[A-Z][a-z]{{2}} {_DATE}[^\]\n]{{0,40}}\]"
SYSTEM_EVENT = rf"System(?: \(untrusted\))?: \[(?:\w{{3}} )?{_DATE}[^\n]*(?:\nSystem(?: \(untrusted\))?:[^\n]*)*"
_PREAMBLE = re.compile(
    rf"{STAMP}|{SYSTEM_EVENT}"
    r"|(?P<media>\[media attached[^\n]*\]|\[User sent media without caption\])"
    r"|(?:To send an image back, prefer|Note: The previous agent run was aborted|Active goal: (?=.* — advance)"
    r"|Delivery: (?:to send a message|Final assistant text|No visible reply)|\[Queued user message "
    r"|Untrusted context \(metadata, do not(?=.*\n<active_memory)|Queued #\d+ context:)[^\n]*"
    r"|Current message:\n\[Replying to: [^\n]*(?:\n#\S+:)?"
)
_CHANNEL_HEADER = re.compile(rf"\[(?i:{CHANNELS}) ([^\]\n]{{0,200}}?){_DATE}[^\]\n]{{0,40}}\]")
_THREAD_NOTE = ("[Thread history - for context]", "[Thread starter - for context]")
_HISTORY = "[Chat messages since your last reply - for context]"
_CURRENT = "[Current message - respond to this]"
_QUEUE = "[Queued messages while agent was busy]"
_QUEUE_ITEM = re.compile(r"^---\nQueued #\d+[^\n]*\n", re.MULTILINE)
_SPACE = re.compile(r"\s*")
_GROUP_FIELDS = ("is_group_chat", "group_subject", "group_channel")


class Unwrapped(NamedTuple):
    text: str
    sender: Sender = Sender()
    in_group: bool = False
    has_media: bool = False


def without_labels(raw: str) -> str:
    """`openclaw doctor` rewords the labels in stored messages, which must not change a turn's identity."""
    if "ntrusted" not in raw and _MARK not in raw and "Context:" not in raw:
        return raw
    return "\n".join(line for line in raw.split("\n") if not _is_label(line))


def _is_label(line: str) -> bool:
    return line == "Context:" or line.startswith("Untrusted context (") or _LABEL_ENDS.search(line) is not None


def unwrap(text: str) -> Unwrapped:
    if "\r" in text:
        text = text.replace("\r\n", "\n")
    message = _unwrap_one(text)
    if not message.text.startswith(_QUEUE):
        return message
    parts = [_unwrap_one(part) for part in _QUEUE_ITEM.split(text)[1:]]
    senders = [part.sender for part in (message, *parts) if part.sender.id]
    return Unwrapped(
        "\n\n".join(part.text for part in parts if part.text),
        message.sender if message.sender.id else joint_sender(senders),
        any(part.in_group for part in (message, *parts)),
        any(part.has_media for part in parts),
    )


def _unwrap_one(text: str) -> Unwrapped:
    message = _peel(text)
    if message.text.startswith(_THREAD_NOTE) and not message.sender.id:
        message = _after_thread_note(message.text)
    body = message.text
    if body.startswith(_HISTORY):
        current = _peel(body.rpartition(_CURRENT)[2] if _CURRENT in body else "")
        message = current._replace(sender=message.sender if message.sender.id else current.sender, in_group=True)
    if ("Untrusted context (" in body or _MARK in body) and (trailer := _TRAILER.search(message.text)):
        message = message._replace(text=message.text[: trailer.start()])
    return message._replace(text=without_blocks(message.text).strip())


def _peel(text: str) -> Unwrapped:
    """Remove what precedes the user's own words."""
    blocks: list[tuple[str, Json]] = []
    has_media, place = False, 0
    labelled = "(untrusted" in text or _MARK in text
    while True:
        place = _skip_space(text, place)
        if preamble := _PREAMBLE.match(text, place):
            has_media, place = has_media or bool(preamble["media"]), preamble.end()
        elif end := leading_end(text, place):
            place = end
        elif labelled and not _TRAILER.match(text, place) and (label := _LABEL.match(text, place)):
            payload, place = _block(text, label.end())
            blocks.append((label[1], payload))
        else:
            break
    sender, in_group = _origin(blocks)
    if header := _CHANNEL_HEADER.match(text, place):
        place = _skip_space(text, header.end())
        if not blocks:
            sender, in_group = _origin_in_header(header[1])
    # The body of a forwarded message is someone else's words.
    forwarded = text.startswith("[Forwarded from ", place) or "Forwarded message context" in dict(blocks)
    return Unwrapped("[forwarded message]" if forwarded else text[place:], sender, in_group, has_media)


def _skip_space(text: str, place: int) -> int:
    space = _SPACE.match(text, place)
    return space.end() if space else place


def _block(text: str, start: int) -> tuple[Json, int]:
    """The JSON under a label, and where the block ends: at its fence, or else at a blank line."""
    fenced = text.startswith("\n```json\n", start)
    end = text.find("\n```", start + 8) if fenced else text.find("\n\n", start)
    if end < 0:
        return {}, len(text)
    if not fenced:
        return {}, end
    try:
        return as_dict(orjson.loads(text[start + 8 : end].encode("utf-8", "replace"))), end + 4
    except orjson.JSONDecodeError:
        return {}, end + 4


def _origin(blocks: list[tuple[str, Json]]) -> tuple[Sender, bool]:
    """The gateway writes its blocks first and in one order; any that come later are the user's own text."""
    conversation = blocks[0][1] if blocks and blocks[0][0] == "Conversation info" else {}
    following = blocks[1:2] if conversation else blocks[:1]
    sender = following[0][1] if following and following[0][0] == "Sender" else {}
    return envelope_sender(conversation, sender), any(conversation.get(field) for field in _GROUP_FIELDS)


def _origin_in_header(header: str) -> tuple[Sender, bool]:
    """Early releases name the chat in brackets: `[Telegram Ana id:42 <time>]`."""
    ids = re.findall(r"\bid:(\S+)", header) or re.findall(r"^(\+\d{6,})", header)
    if "@g.us" in header or "#" in header or (ids and ids[-1].startswith("-")):
        return Sender(), True
    return Sender(normal_sender(ids[-1]) if ids else ""), False


def _after_thread_note(text: str) -> Unwrapped:
    """Quoted thread text precedes the envelope, so either it or the message could hold a forged one."""
    labels = list(_SENDER_LABEL.finditer(text))
    starts = [label.start() for label in labels if label[0].startswith(labels[0][0][:6])]
    if not starts:
        return _peel(text.rpartition("\n\n")[2] if "\n\n" in text else "")
    first, last = _peel(text[starts[0] :]), _peel(text[starts[-1] :])
    sender = first.sender if len(starts) == 1 else Sender(is_owner=False)
    return last._replace(sender=sender, in_group=first.in_group or last.in_group)


def without_blocks(text: str) -> str:
    """Remove the gateway's labelled blocks from anywhere in a text, even one whose lines were joined."""
    if "(untrusted" not in text and _MARK not in text:
        return text
    kept, place = [], 0
    while label := _TRAILING_BLOCK.search(text, place):
        kept.append(text[place : label.start()])
        place = _skip_space(text, _block(text, label.end())[1])
    return "".join(kept) + text[place:]
