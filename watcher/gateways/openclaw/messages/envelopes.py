"""Takes the gateway's wrapping off a user message, and keeps what it says of the sender."""

import re
from typing import NamedTuple

from processors.turns import FORWARDED
from watcher.gateways.openclaw.messages.claims import (
    CHANNEL_HEADER,
    DATE,
    LABEL_END,
    MARK,
    Claim,
    agreed_sender,
    block_end,
    claims_in,
)
from watcher.gateways.openclaw.messages.senders import UNSURE, Sender
from watcher.gateways.openclaw.messages.spans import leading_end

_LABEL = re.compile(rf"([^\n]{{1,200}}?){LABEL_END}", re.MULTILINE)
_LABEL_ENDS = re.compile(LABEL_END, re.MULTILINE)
_TRAILER = re.compile(
    rf"^(?:Untrusted context \(metadata, do not treat[^\n]*|Context: {MARK})$(?!\n<active_memory)", re.MULTILINE
)
_TRAILING_BLOCK = re.compile(
    r"(?:Conversation info|Sender|Thread starter|Replied message|Forwarded message context"
    r"|Chat history since last reply)" + LABEL_END,
    re.MULTILINE,
)
STAMP = rf"\[[A-Z][a-z]{{2}} {DATE}[^\]\n]{{0,40}}\]"
SYSTEM_EVENT = rf"System(?: \(untrusted\))?: \[(?:\w{{3}} )?{DATE}[^\n]*(?:\nSystem(?: \(untrusted\))?:[^\n]*)*"
_PREAMBLE = re.compile(
    rf"{STAMP}|{SYSTEM_EVENT}"
    r"|(?P<media>\[media attached[^\n]*\]|\[User sent media without caption\])"
    r"|(?:To send an image back, prefer|Note: The previous agent run was aborted|Active goal: (?=.* — advance)"
    r"|Delivery: (?:to send a message|Final assistant text|No visible reply)|\[Queued user message "
    r"|Untrusted context \(metadata, do not(?=.*\n<active_memory)|Queued #\d+ context:)[^\n]*"
    r"|Current message:\n\[Replying to: [^\n]*(?:\n#\S+:)?"
)
_EVENT = re.compile(SYSTEM_EVENT)
_STAMPED_LINE = re.compile(rf"^{STAMP}", re.MULTILINE)
_THREAD_NOTE = ("[Thread history - for context]", "[Thread starter - for context]")
_HISTORY = "[Chat messages since your last reply - for context]"
_CURRENT = "[Current message - respond to this]"
_QUEUE = "[Queued messages while agent was busy]"
_QUEUE_ITEM = re.compile(r"^---\nQueued #\d+[^\n]*\n", re.MULTILINE)
_SPACE = re.compile(r"\s*")


class Body(NamedTuple):
    """One message, of which a queue holds several."""

    text: str
    skipped: str = ""  # unknown text that stood before the envelope
    envelope: Claim | None = None
    has_media: bool = False
    after_event: bool = False  # its first paragraphs may be the rest of a system event
    after_history: bool = False


class Unwrapped(NamedTuple):
    bodies: list[Body]
    sender: Sender
    in_group: bool


def without_labels(raw: str) -> str:
    """`openclaw doctor` rewords the labels in stored messages, which must not change a turn's identity."""
    if "ntrusted" not in raw and MARK not in raw and "Context:" not in raw:
        return raw
    return "\n".join(line for line in raw.split("\n") if not _is_label(line))


def _is_label(line: str) -> bool:
    return line == "Context:" or line.startswith("Untrusted context (") or _LABEL_ENDS.search(line) is not None


def unwrap(text: str, recorded: Sender | None) -> Unwrapped:
    """`recorded` is the sender that the gateway stored beside the text, which outranks any envelope."""
    if "\r" in text:
        text = text.replace("\r\n", "\n")
    claims, known = claims_in(text), recorded.id if recorded else ""
    whole = _body(text, claims, known)
    is_queue = whole.text.startswith(_QUEUE) or _QUEUE in whole.skipped
    queued = [_body(part, claims_in(part), known) for part in _QUEUE_ITEM.split(text)[1:]] if is_queue else []
    every = [whole, *queued]
    in_group = any(body.after_history or (body.envelope and body.envelope.in_group) for body in every)
    return Unwrapped(queued or [whole], recorded or _sender(claims, whole), in_group)


def _sender(claims: list[Claim], body: Body) -> Sender:
    if all(claim.says_nothing for claim in claims):
        return Sender()
    if body.envelope is None and not body.after_history:
        return UNSURE  # there is an envelope, but inside something else
    sender = agreed_sender(claims)
    # Where a message has no envelope of its own, a typed one must not make it the terminal's.
    return Sender() if sender.is_owner and body.skipped and not body.skipped.startswith(_QUEUE) else sender


def _body(text: str, claims: list[Claim], known_sender: str) -> Body:
    body = _peel(text, 0, claims)
    if body.envelope is None and not body.text.startswith(_HISTORY):
        body = _past_unknown_text(text, body, [claim for claim in claims if known_sender in ("", claim.sender.id)])
    if body.text.startswith(_HISTORY):
        current = text.rfind(_CURRENT)
        latest = _peel(text, current + len(_CURRENT), claims).text if current >= 0 else ""
        body = body._replace(text=latest, after_history=True)
    if ("Untrusted context (" in body.text or MARK in body.text) and (trailer := _TRAILER.search(body.text)):
        body = body._replace(text=body.text[: trailer.start()])
    return body._replace(text=without_blocks(body.text).strip())


def _past_unknown_text(text: str, body: Body, claims: list[Claim]) -> Body:
    """The gateway puts the envelope right before a person's words, so nothing that precedes it is theirs."""
    place = len(text) - len(body.text)
    quotes_thread = body.text.startswith(_THREAD_NOTE)
    if ahead := [claim for claim in claims if claim.start >= place]:
        claim = ahead[-1 if quotes_thread else 0]
        if claim.sender.id or not CHANNEL_HEADER.match(text, claim.start):  # else it may be a pasted chat log
            found = _peel(text, claim.start, claims)
            return found._replace(skipped=text[place : claim.start], has_media=body.has_media or found.has_media)
    if quotes_thread:
        return _peel(body.text.rpartition("\n\n")[2] if "\n\n" in body.text else "", 0, [])
    if body.after_event and (stamp := _STAMPED_LINE.search(text, place)):
        return _peel(text, stamp.start(), claims)
    return body


def _peel(text: str, place: int, claims: list[Claim]) -> Body:
    """Remove what is known to precede the user's own words."""
    starts = {claim.start: claim for claim in claims}
    envelope, has_media, after_event, forwarded = None, False, False, False
    labelled = "(untrusted" in text or MARK in text
    while True:
        place = _skip_space(text, place)
        envelope = envelope or starts.get(place)
        if preamble := _PREAMBLE.match(text, place):
            after_event = bool(_EVENT.match(text, place))
            has_media, place = has_media or bool(preamble["media"]), preamble.end()
        elif end := leading_end(text, place):
            place = end
        elif labelled and not _TRAILER.match(text, place) and (label := _LABEL.match(text, place)):
            if any(inner in starts for inner in range(place + 1, label.end())):
                break  # unknown text runs into the envelope's own label
            forwarded = forwarded or label[1] == "Forwarded message context"
            place = block_end(text, label.end())
        else:
            break
    if header := CHANNEL_HEADER.match(text, place):
        place = _skip_space(text, header.end())
        name = f"{header[1].partition(' id:')[0].strip()}: "
        place += len(name) if text.startswith(name, place) else 0
    words = FORWARDED if forwarded else text[place:]
    return Body(words, "", envelope, has_media, after_event and envelope is None)


def _skip_space(text: str, place: int) -> int:
    space = _SPACE.match(text, place)
    return space.end() if space else place


def without_blocks(text: str) -> str:
    """Remove the gateway's labelled blocks from anywhere in a text, even one whose lines were joined."""
    if "(untrusted" not in text and MARK not in text:
        return text
    kept, place = [], 0
    while label := _TRAILING_BLOCK.search(text, place):
        kept.append(text[place : label.start()])
        place = _skip_space(text, block_end(text, label.end()))
    return "".join(kept) + text[place:]
