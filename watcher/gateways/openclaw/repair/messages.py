"""The shapes of messages that a model's provider accepts."""

from collections.abc import Callable
from typing import NamedTuple

from watcher.gateways.common.values import Json, as_list, as_text, as_time

MISSING_RESULT = "The result of this call is missing from the transcript. The call may or may not have run."
_CALL_TYPES = ("toolCall", "toolUse", "functionCall")


class Call(NamedTuple):
    id: str
    name: str
    line: int
    timestamp: object


def sound_message(message: Json, found: Callable[[str, str, bool], None]) -> Json:
    """Empty if nothing of it can be used. `found` is told the kind, the change, and whether it is a loss."""
    role, content = as_text(message.get("role")), message.get("content")
    if not role or (role == "user" and type(content) not in (str, list)):
        found("entry", "dropped a message that has no role or no content", True)
        return {}
    if role not in ("user", "assistant", "toolResult") or (role == "user" and type(content) is str):
        return message
    if type(content) is not list:
        found("entry", "made a message's content a list of blocks", bool(content) and type(content) is not str)
        return message | {"content": [{"type": "text", "text": content}] if as_text(content) else []}
    blocks = [block for block in content if _is_whole(block)]
    if len(blocks) < len(content):
        found("entry", "dropped a block that has no type, or a tool call that has no id or name", True)
    return message | {"content": blocks}


def _is_whole(block: object) -> bool:
    if type(block) is not dict or not as_text(block.get("type")):
        return False
    return block["type"] not in _CALL_TYPES or bool(as_text(block.get("id")) and as_text(block.get("name")))


def calls_of(entry: Json, line: int) -> list[Call]:
    """The gateway does not replay a reply that was aborted, so its calls need no results."""
    message = entry["message"]
    if message["role"] != "assistant" or message.get("stopReason") in ("aborted", "error"):
        return []
    blocks = (block for block in as_list(message["content"]) if block["type"] in _CALL_TYPES)
    return [Call(block["id"], block["name"], line, entry.get("timestamp")) for block in blocks]


def result_id(message: Json) -> str:
    return as_text(message.get("toolCallId")) or as_text(message.get("toolUseId"))


def missing_result(call: Call) -> Json:
    message = {"role": "toolResult", "toolCallId": call.id, "toolName": call.name, "isError": True}
    said = {"content": [{"type": "text", "text": MISSING_RESULT}], "timestamp": as_time(call.timestamp)}
    return {"type": "message", "timestamp": call.timestamp, "message": message | said}


def set_aside(entry: Json) -> None:
    entry.update(type="custom", customType="holdover.unpaired-tool-result", data=entry.pop("message"))
