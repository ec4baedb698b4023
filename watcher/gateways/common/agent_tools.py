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


TOOLS = (
    Tool(
        "holdover_search",
        "search",
        "Search earlier conversations, including those from before a reset. Returns dated quotations with ids.",
        "query",
        'Keywords, and a time if you know one, such as "boiler last Friday".',
    ),
    Tool(
        "holdover_read",
        "read",
        "Read one earlier exchange in full, such as a whole draft or script.",
        "id",
        "The 8 characters shown as [id ...] in the handoff, in recalled talk or by holdover_search.",
    ),
)
TOOL_NAMES = frozenset(tool.name for tool in TOOLS)
OPS: dict[str, Op] = {"recall": "recall", **{tool.op: tool.op for tool in TOOLS}}
