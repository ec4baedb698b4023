"""The talk in a file of the session-memory hook, cleaned as a transcript is."""

import re
from pathlib import Path

from processors.memory.slugs import Slug, without_template_tokens
from processors.turns import Turn
from watcher.gateways.base import Agent, Opening, Sign
from watcher.gateways.capabilities import Talk
from watcher.gateways.openclaw.sessions import keys
from watcher.gateways.openclaw.trust import trust_marks

# The hook does not say which replies are the gateway's own, but they open with these signs.
_GATEWAY_REPLY = re.compile(r"✅ (?:New session|Session reset)|⚙️|🦞 OpenClaw|⚠️ Agent failed")
_NAMED_BY_THE_MINUTE = re.compile(r"\d{4}-\d\d-\d\d-\d{4}(?:-\d+)?\.md")


class OpenClawSlugReader:
    def __init__(self, state_dir: Path) -> None:
        self._state_dir = state_dir

    def talk_in(self, slug: Slug) -> Talk:
        # Every pass asks for this reader, and the rules for cleaning take long to load.
        from watcher.gateways.openclaw.transcripts.entries import Context, Interpreter

        interpreter = Interpreter(Context(), Opening(slug.session_id, "", slug.at))
        for place, (role, text) in enumerate(slug.messages):
            if role != "assistant" or not _GATEWAY_REPLY.match(text):
                message = {"role": "assistant" if role == "assistant" else "user", "content": text}
                interpreter.take(place, {"type": "message", "id": f"m{place}", "message": message})
        turns = (record for record in interpreter.records if isinstance(record, Turn))
        said = [turn._replace(text=text) for turn in turns if (text := without_template_tokens(turn.text))]
        return Talk(said, Sign("group") in interpreter.records)

    def belongs_to(self, slug: Slug, agent: Agent) -> bool:
        return keys.belongs_to(slug.key, agent.id)

    def is_named_by_the_minute(self, path: Path) -> bool:
        return bool(_NAMED_BY_THE_MINUTE.fullmatch(path.name))

    def untrusted(self, agent: Agent) -> set[str]:
        return {name for name, mark in trust_marks(self._state_dir, agent.workspace).items() if mark.origin != "agent"}
