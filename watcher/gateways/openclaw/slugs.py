"""The talk in a file of the session-memory hook, cleaned as a transcript is."""

import re
from pathlib import Path
from typing import NamedTuple

from processors.memory.slugs import Slug, without_template_tokens
from processors.turns import Turn
from watcher.gateways.base import Opening, Sign
from watcher.gateways.openclaw.transcripts.entries import Context, Interpreter

# The hook does not say which replies are the gateway's own, but they open with these signs.
_GATEWAY_REPLY = re.compile(r"✅ (?:New session|Session reset)|⚙️|🦞 OpenClaw|⚠️ Agent failed")
_NAMED_BY_THE_MINUTE = re.compile(r"\d{4}-\d\d-\d\d-\d{4}(?:-\d+)?\.md")


class Talk(NamedTuple):
    turns: list[Turn]
    in_group: bool


def talk_in(slug: Slug) -> Talk:
    interpreter = Interpreter(Context(), Opening(slug.session_id, "", slug.at))
    for place, (role, text) in enumerate(slug.messages):
        if role != "assistant" or not _GATEWAY_REPLY.match(text):
            message = {"role": "assistant" if role == "assistant" else "user", "content": text}
            interpreter.take(place, {"type": "message", "id": f"m{place}", "message": message})
    turns = (record for record in interpreter.records if isinstance(record, Turn))
    said = [turn._replace(text=text) for turn in turns if (text := without_template_tokens(turn.text))]
    return Talk(said, Sign("group") in interpreter.records)


def is_named_by_the_minute(path: Path) -> bool:
    """The hook will not use such a name again once that minute is over."""
    return bool(_NAMED_BY_THE_MINUTE.fullmatch(path.name))
