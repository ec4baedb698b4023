"""The tools of holdover. `install` copies this file into Hermes as a plugin, so it imports nothing of ours."""

import json
import subprocess
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

SECONDS = 15
NO_ANSWER = "holdover did not answer, so earlier talk cannot be looked up now."


def register(context: Any) -> None:
    for tool in _settings()["tools"]:
        schema = {name: tool[name] for name in ("name", "description", "parameters")}
        context.register_tool(name=tool["name"], toolset="holdover", schema=schema, handler=partial(_call, tool))


def _call(tool: dict[str, Any], arguments: dict[str, Any], session_id: str = "", **_: object) -> str:
    """Who asks comes from Hermes. Of the model's arguments only the one text is passed on."""
    with suppress(Exception):
        sender = import_module("gateway.session_context").get_session_env("HERMES_SESSION_USER_ID", "")
        caller = {"version": 2, "hook_event_name": "tool", "sessionId": session_id, "senderId": sender}
        request = json.dumps({**caller, "op": tool["op"], "text": str(arguments.get(tool["parameter"], ""))[:8000]})
        done = subprocess.run(_settings()["command"], input=request.encode(), capture_output=True, timeout=SECONDS)
        return json.dumps({"result": json.loads(done.stdout)["text"] or NO_ANSWER}, ensure_ascii=False)
    return json.dumps({"error": NO_ANSWER})


def _settings() -> Any:
    return json.loads(Path(__file__).with_name("settings.json").read_bytes())
