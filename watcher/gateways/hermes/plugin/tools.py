"""The tools and the chat command. `install` copies this file into Hermes as a plugin, so it imports nothing of ours."""

import asyncio
import json
import subprocess
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

SECONDS = 15
NO_ANSWER = "holdover did not answer. Try again later; `holdover doctor` looks for the cause."
NO_CALLER = "Hermes does not say who is asking here. At a terminal, run `holdover memory`."

# A command's handler is given only its words. Hermes shows the message to a hook first, in the same task.
_message: ContextVar[Any] = ContextVar("holdover_message", default=None)


def register(context: Any) -> None:
    for tool in _settings()["tools"]:
        schema = {name: tool[name] for name in ("name", "description", "parameters")}
        context.register_tool(name=tool["name"], toolset="holdover", schema=schema, handler=partial(_call, tool))
    context.register_hook("pre_gateway_dispatch", _note_message)
    context.register_command("holdover", _command, "See and change what is remembered", "[words]")


def _call(tool: dict[str, Any], arguments: dict[str, Any], session_id: str = "", **_: object) -> str:
    """Who asks comes from Hermes. Of the model's arguments only the one text is passed on."""
    with suppress(Exception):
        sender = import_module("gateway.session_context").get_session_env("HERMES_SESSION_USER_ID", "")
        text = _ask(tool["op"], arguments.get(tool["parameter"], ""), sessionId=session_id, senderId=sender)
        return json.dumps({"result": text}, ensure_ascii=False)
    return json.dumps({"error": NO_ANSWER})


def _note_message(event: Any = None, **_: object) -> None:
    _message.set((asyncio.current_task(), event))


async def _command(words: str) -> str:
    with suppress(Exception):
        task, event = _message.get() or (None, None)
        if event is None or task is not asyncio.current_task():  # a task inherits the message of the one that made it
            return NO_CALLER
        key = import_module("gateway.session").build_session_key(event.source, profile=event.source.profile)
        return await asyncio.to_thread(_ask, "command", words, sessionKey=key, senderId=event.source.user_id)
    return NO_ANSWER


def _ask(op: str, text: object, **caller: object) -> str:
    request = json.dumps({"version": 2, "hook_event_name": "tool", **caller, "op": op, "text": str(text)[:8000]})
    done = subprocess.run(_settings()["command"], input=request.encode(), capture_output=True, timeout=SECONDS)
    return json.loads(done.stdout)["text"] or NO_ANSWER


def _settings() -> Any:
    return json.loads(Path(__file__).with_name("settings.json").read_bytes())
