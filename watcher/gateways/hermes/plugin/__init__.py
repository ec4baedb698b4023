"""Recall rides on the hook, and the agent's tools are a plugin. Both are asked on every turn, so imports are late."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from processors.recalled import recalled_in
from watcher.gateways.base import Ask, HookState
from watcher.gateways.common.values import Json, as_list, as_text, dig
from watcher.gateways.hermes import homes

_BETWEEN = "\n\n"
_MOST_CHARS = 8000  # of each text in a request


class HermesPlugin:
    chat_command = "/holdover"  # Hermes has a /memory of its own

    def __init__(self, home: Path) -> None:
        self.home = home

    def state(self) -> HookState:
        from watcher.gateways.hermes.plugin import installer

        return installer.state(self.home)

    def install(self, command: Sequence[str]) -> list[str]:
        from watcher.gateways.hermes.plugin import installer

        return installer.install(self.home, command)

    def uninstall(self) -> list[str]:
        from watcher.gateways.hermes.plugin import installer

        return installer.uninstall(self.home)

    def ask(self, request: Mapping[str, Any]) -> Ask | None:
        from watcher.gateways.hermes.plugin.asks import ask_in

        return ask_in(self.home, request)

    def passable(self, text: str) -> str:
        return text

    def recall_for(self, hook_request: Mapping[str, Any], reply: Json) -> Json | None:
        message = dig(hook_request, "extra", "user_message")
        # Recall costs tokens, so it waits for an `install` that has shown them. A message with pictures loses it.
        if not isinstance(message, str) or not (self.home / homes.PLUGIN / "settings.json").exists():
            return None
        from watcher.gateways.hermes import cleaning, config

        room = config.context_chars(config.load(self.home)) - len(as_text(reply.get("context")) + _BETWEEN)
        caller = {"sessionId": hook_request.get("session_id"), "senderId": dig(hook_request, "extra", "sender_id")}
        history = as_list(dig(hook_request, "extra", "conversation_history"))
        shown = recalled_in("\n".join(as_text(dig(earlier, "api_content")) for earlier in history))
        texts = {"text": cleaning.clean_prompt(message)[:_MOST_CHARS], "shown": shown[-_MOST_CHARS:]}
        sound = {name: text.encode("utf-8", "replace").decode() for name, text in texts.items()}
        return {"op": "recall", **caller, "room": room, **sound}

    def with_recalled(self, reply: Json, text: str) -> Json:
        return {"context": _BETWEEN.join(filter(None, (reply.get("context"), text)))} if text else reply
