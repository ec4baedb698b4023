"""A session's rows of `messages`, less the copies that compaction and /branch make."""

from collections.abc import Iterator
from itertools import dropwhile, pairwise
from typing import NamedTuple

from processors.turns import short_hash
from watcher.gateways.common.database import Database
from watcher.gateways.hermes.sessions import Session

# Copies that lost their time are stamped a microsecond apart. Real messages are each a commit of their own.
_ONE_BATCH_SECONDS = 0.0001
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


def of_session(database: Database, session: Session) -> list[Message]:
    messages = [message for row in session.rows for message in _of_row(database, row.id)]
    if session.rows[0].is_branch:
        inherited = {message.gist for message in _of_row(database, session.rows[0].parent)}
        messages = list(dropwhile(lambda message: message.role != "user" or message.gist in inherited, messages))
    return list(_without_restamped(messages))


def _of_row(database: Database, row_id: str) -> list[Message]:
    query = f"""
        SELECT role, ifnull(CASE role WHEN 'tool' THEN substr(content, 1, {_RESULT_CHARS}) ELSE content END, ''),
            ifnull(tool_calls, ''), ifnull(tool_call_id, ''), CAST(timestamp AS REAL),
            active = 0 AND NOT ifnull({database.optional("messages", "compacted")}, 0),
            {database.optional("messages", "display_kind")} IS 'hidden'
        FROM messages WHERE session_id = ? AND role IN ('user', 'assistant', 'tool') ORDER BY id"""
    return list(map(Message._make, database.rows(query, row_id)))


def _without_restamped(messages: list[Message]) -> Iterator[Message]:
    times = sorted({message.time for message in messages})
    batched = {time for pair in pairwise(times) if pair[1] - pair[0] < _ONE_BATCH_SECONDS for time in pair}
    seen: set[tuple[str, str]] = set()
    for message in messages:
        if not (message.time in batched and message.gist in seen):
            yield message
        seen.add(message.gist)
