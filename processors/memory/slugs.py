"""Slug files, `YYYY-MM-DD-<slug>.md`: those that a gateway's session-memory hook writes, and people's own."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from processors.inert import inert_line, inert_text
from processors.needle import Needle
from processors.redact import redact

_HEADER = re.compile(
    r"\s*# Session: (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d) *(\S*)\s+- \*\*Session Key\*\*: (.+)\s+"
    r"- \*\*Session ID\*\*: (\S+)(?:\s+- \*\*(Source|Reason)\*\*: (.*))?\s*(?:## Conversation Summary)?"
)
_SPEAKER = re.compile(r"^(user|assistant): ?", re.MULTILINE)
_COMMENT = re.compile(r"<!--(?! /?holdover )(?:(?!<!--|-->).)*-->", re.DOTALL)
_OFFSET = re.compile(r"(?:GMT|UTC)(?:([-+−])(\d\d?)(?::(\d\d))?)?")
# Node's American English has names for these zones, and writes all others as an offset from GMT.
_AMERICAN_HOURS = {"A": -4, "E": -5, "C": -6, "M": -7, "P": -8, "AK": -9, "H": -10, "HA": -10}
TEMPLATE_TOKEN = re.compile(
    r"<[|｜][^<>\n]{0,60}[|｜]>(?:(?:system|user|assistant)\b)?|</?(?:s|bos|eos)>|<(?:start|end)_of_turn>(?:user|model)?"
    r"|\[/?INST\]|<</?SYS>>|\[REMOVED_SPECIAL_TOKEN\](?:(?:system|user|assistant)\b)?"
)
_FILLER = re.compile(r"\{\{[^{}\n]*\}\}|NO_REPLY|HEARTBEAT_OK|^\W*(?:system|user|assistant)\b", re.MULTILINE)


class Message(NamedTuple):
    role: str
    text: str


class Slug(NamedTuple):
    at: int
    key: str
    session_id: str
    cause: str  # "Source: ..." or "Reason: ..."
    messages: list[Message]


def day_in_name(name: str) -> str:
    """Empty for a name that only looks like a date."""
    try:
        return date.fromisoformat(name[:10]).isoformat()
    except ValueError:
        return ""


def parse(text: str, local_zone: tzinfo) -> Slug | None:
    """None unless the hook wrote it. A time with no zone that we know is read as local."""
    text = _without_marks(unix_lines(text))
    if not (header := _HEADER.match(text)):
        return None
    try:
        moment = datetime.fromisoformat(header[1]).replace(tzinfo=_zone(header[2]) or local_zone)
    except ValueError:
        return None
    if not 1970 < moment.year < 9000:
        return None
    cause = f"{header[5]}: {header[6].strip()}" if header[5] else ""
    return Slug(int(moment.timestamp() * 1000), header[3].strip(), header[4], cause, _messages(text[header.end() :]))


def _without_marks(text: str) -> str:
    """Other tools mark a file with comments around its header or on its last lines. One within a message is talk."""
    talk_at = first.start() if (first := _SPEAKER.search(text)) else len(text)
    talk, end = text[talk_at:], len(text) - talk_at
    for comment in reversed(list(_COMMENT.finditer(talk))):
        if talk[comment.end() : end].strip() or talk[comment.start() - 1] not in "\n>":
            break
        end = comment.start()
    return _COMMENT.sub("", text[:talk_at]) + talk[:end]


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _zone(label: str) -> tzinfo | None:
    if offset := _OFFSET.fullmatch(label):
        distance = timedelta(hours=int(offset[2] or 0), minutes=int(offset[3] or 0))
        return timezone(distance if offset[1] == "+" else -distance)
    if label[-2:] in ("ST", "DT") and label[:-2] in _AMERICAN_HOURS:
        return timezone(timedelta(hours=_AMERICAN_HOURS[label[:-2]] + label.endswith("DT")))
    with suppress(ZoneInfoNotFoundError, ValueError, OSError):
        return ZoneInfo(label)
    return None


def _messages(text: str) -> list[Message]:
    """Text before the first message is a note that someone added, unless it is the hook's own apology."""
    before, *parts = _SPEAKER.split(text)
    messages = [Message(role, _unquoted(said.strip())) for role, said in zip(parts[::2], parts[1::2], strict=True)]
    has_note = before.strip() and not before.lstrip().startswith("> Transcript content was unavailable")
    return [Message("note", before.strip()), *messages] if has_note else messages


def _unquoted(text: str) -> str:
    with suppress(ValueError):
        if text.startswith('"'):
            return str(json.loads(text)).encode("utf-8", "replace").decode()
    return text


def without_template_tokens(text: str) -> str:
    """Empty if nothing but tokens, placeholders and control words is left."""
    text = TEMPLATE_TOKEN.sub("", text).strip()
    return text if re.search(r"[^\W_]", _FILLER.sub("", text)) else ""


def message_line(speaker: str, text: str) -> str:
    """The gateway knows `user:` and `assistant:` as raw talk, which it does not promote to long-term memory."""
    return f"- {inert_line(f'{speaker}: {text}')}"


def session_block(name: str, local_time: str, slug: Slug, lines: Iterable[str]) -> str:
    facts = "; ".join(filter(None, (f"Session Key: {slug.key}", f"Session ID: {slug.session_id}", slug.cause)))
    return "\n".join([inert_text(f"## {local_time} Merged from {_shown(name)}"), f"- {_shown(facts)}", *lines])


def own_file_block(name: str, text: str) -> str:
    return f"## Merged from {_shown(name)}\n\n{inert_text(redact(text))}"


def _shown(text: str) -> str:
    return inert_line(redact(text))


def holds(needle: Needle, text: str) -> bool:
    """Also where the hook's quoting has changed its spelling."""
    quoted = (message.text for message in _messages(unix_lines(text)) if "\\" in text)
    said = re.sub("(?m)^(?:user|assistant): ", "", text) if needle.is_in("user: assistant: ") else text
    return needle.is_in(said) or any(map(needle.is_in, quoted))


def without_needle(needle: Needle, text: str) -> str:
    """The file less each line that holds the needle; nothing, if it runs across lines."""
    kept = "".join(line for line in text.splitlines(keepends=True) if not holds(needle, line))
    return "" if holds(needle, kept) else kept
