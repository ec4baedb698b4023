"""A session's rows of `messages`."""

from typing import NamedTuple

from processors.turns import short_hash
from watcher.gateways.common.database import Database

_RESULT_CHARS = 4000


class Message(NamedTuple):
    role: str
    content: str
    tool_calls: str
    call_id: str
    time: float  # seconds
    is_undone: bool
    is_hidden: bool  # written for the model, and never shown in the chat

    @property
    def id(self) -> str:
        """Row ids do not last: /retry deletes every row of the session and inserts them again."""
        return short_hash(self.role, self.time, self.call_id or self.content, bool(self.tool_calls))

    @property
    def gist(self) -> tuple[str, str]:
        """What a copy keeps. Compaction shortens a tool's result."""
        return self.role, self.call_id or self.content


def of_row(database: Database, row_id: str) -> list[Message]:
    query = f"""
        SELECT role, ifnull(CASE role WHEN 'tool' THEN substr(content, 1, {_RESULT_CHARS}) ELSE content END, ''),
            ifnull(tool_calls, ''), ifnull(tool_call_id, ''), CAST(timestamp AS REAL),
            active = 0 AND NOT ifnull({database.optional("messages", "compacted")}, 0),
            {database.optional("messages", "display_kind")} IS 'hidden'
        FROM messages WHERE session_id = ? AND role IN ('user', 'assistant', 'tool') ORDER BY id"""
    return list(map(Message._make, database.rows(query, row_id)))
