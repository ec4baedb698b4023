"""The tools that our plugins offer the agent. `install` writes this list beside them, so they need no change."""

from typing import Any, NamedTuple

from watcher.gateways.base import Op


class Tool(NamedTuple):
    """It takes one text. No argument can say who asks."""

    name: str
    op: Op
    description: str
    parameter: str
    meaning: str

    def declared(self) -> dict[str, Any]:
        properties = {self.parameter: {"type": "string", "description": self.meaning}}
        schema = {"type": "object", "properties": properties, "required": [self.parameter]}
        return {**self._asdict(), "parameters": schema}


_ITEM = "A few of its words. If several items have them, you get their ids: then give one."
TOOLS = (
    Tool(
        "holdover_search",
        "search",
        "Search earlier conversations, including those from before a reset. Returns dated quotations with ids.",
        "query",
        'Keywords, and a time if you know one, such as "boiler last Friday". "to-do" or "upcoming" lists those.',
    ),
    Tool(
        "holdover_read",
        "read",
        "Read one earlier exchange in full, such as a whole draft or script.",
        "id",
        "The 8 characters shown as [id ...] in the handoff, in recalled talk or by holdover_search.",
    ),
    Tool(
        "holdover_remember",
        "remember",
        "Keep a lasting fact that you found out, for later sessions. What the user says is kept without this.",
        "fact",
        "One short sentence that reads on its own. No secrets, and nothing that was said off the record.",
    ),
    Tool("holdover_done", "done", "Mark a remembered to-do or open request as finished.", "item", _ITEM),
    Tool(
        "holdover_retire",
        "retire",
        "Stop carrying a remembered item that the user says is wrong or no longer matters. It deletes nothing.",
        "item",
        _ITEM,
    ),
)
TOOL_NAMES = frozenset(tool.name for tool in TOOLS)
OPS: dict[str, Op] = {"recall": "recall", "command": "command", **{tool.op: tool.op for tool in TOOLS}}
