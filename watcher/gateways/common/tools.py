"""A tool call and its result, reduced to one turn."""

import re
from functools import lru_cache

from processors.redact import redact
from processors.turns import Turn, short_hash
from watcher.gateways.common.agent_tools import TOOL_NAMES
from watcher.gateways.common.values import Json, as_dict, as_text

HEAD_CHARS = 120

_LONGEST_PATH = 4096
_BOOT_FILE = re.compile(
    r"(?:^|/)(?:(?:AGENTS|SOUL|USER|IDENTITY|TOOLS|HEARTBEAT|BOOT|BOOTSTRAP|MEMORY)|memory/\d{4}-\d\d-\d\d[^/]*)\.md$"
)


@lru_cache(maxsize=256)  # an agent names the same few tools and files again and again
def _label(text: str) -> str:
    return redact(text)


def _head(text: str) -> str:
    return " ".join(redact(text)[: 4 * HEAD_CHARS].split())[:HEAD_CHARS]


def tool_turn(call: Json, clock: object, at: int, error: str | None = None) -> Turn | None:
    """`clock` tells the calling message from others. None for the reading of a boot file, or of our own memory."""
    name = as_text(call.get("name"))
    arguments = as_dict(call.get("arguments") or call.get("input"))
    get = arguments.get
    path = as_text(get("path") or get("file_path") or get("filePath") or get("file"))
    command = as_text(get("command") or get("cmd") or get("query") or get("url") or get("pattern") or get("action"))
    # A gateway with many tools reaches them through `tool_call`.
    if (as_text(get("id") or get("name")).rpartition(":")[2] if name == "tool_call" else name) in TOOL_NAMES:
        return None
    if path.endswith(".md") and name.lower() in ("read", "memory_get") and _BOOT_FILE.search(path):
        return None
    if len(name) + len(path) > _LONGEST_PATH:
        name, path = _head(name), _head(path)
    identity = short_hash("tool", clock, call.get("id") or (name, path, command))
    text = (error and error.strip()) or command
    return Turn(identity, "tool", at, text and _head(text), "", "", None, _label(name), _label(path), error is not None)
