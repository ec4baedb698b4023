"""The record of recent recalls and tool calls: ids, sizes and times, never text. OpenClaw's plugin writes it too."""

import os
from contextlib import suppress
from typing import Any, NamedTuple

import orjson

from watcher.gateways.common.values import as_dict, as_id, as_list, as_text
from watcher.home import Home

MAX_BYTES = 65_536  # of each of the two files
FAILED = ("none", "refused")  # no answer came in time; the gateway did not take the text


class Receipt(NamedTuple):
    at: int
    op: str
    agent_id: str  # empty if there was no answer, or no person's message
    key: str
    message_id: str  # the channel's, where the gateway tells it
    hits: list[str]  # ids of exchanges
    tokens: int
    via: str
    millis: int


def leave(home: Home, receipt: dict[str, Any]) -> None:
    with suppress(FileNotFoundError):
        if home.recalls.stat().st_size > MAX_BYTES:
            home.recalls.replace(home.older_recalls)
    with os.fdopen(os.open(home.recalls, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "wb") as file:
        file.write(orjson.dumps(receipt, option=orjson.OPT_APPEND_NEWLINE))


def recent(home: Home) -> list[Receipt]:
    """Oldest first. A torn line is passed over."""
    found = []
    for path in (home.older_recalls, home.recalls):
        with suppress(FileNotFoundError):
            for line in path.read_bytes().splitlines():
                with suppress(ValueError, TypeError, KeyError):
                    found.append(_parse(as_dict(orjson.loads(line))))
    return found


def _parse(fields: dict[str, Any]) -> Receipt:
    get = fields.get
    return Receipt(
        at=int(fields["at"]),
        op=as_text(get("op")),
        agent_id=as_text(get("agentId")),
        key=as_text(get("sessionKey")),
        message_id=as_id(get("messageId")),
        hits=list(map(as_text, as_list(get("hits")))),
        tokens=int(get("tokens", 0)),
        via=as_text(get("via")),
        millis=int(get("ms", 0)),
    )
