"""A session's rows of `messages`, less the copies that compaction and /branch make."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from processors.turns import short_hash
from watcher.gateways.common.database import Database
from watcher.gateways.hermes.sessions import Session

# Copies that lost their time are stamped a microsecond apart. Real messages are each a commit of their own.
_ONE_BATCH_SECONDS = 0.0001
_COPIED_WITHIN = 0.05  # seconds; /branch writes its copies one after another
_RESULT_CHARS = 4000
_LONGEST_RUN = 100  # messages

Joins = dict[str, list[str]]  # by the `joined_name` of some messages in a row, their ids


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
        messages = _past_the_copies(messages, _of_row(database, session.rows[0].parent), session.rows[0].started_at)
    return list(_without_restamped(messages))


def possible_joins(messages: list[Message]) -> Joins:
    """When Hermes copies a history, it makes one message of those that one side sent in a row."""
    found: Joins = {}
    for role, run in groupby((message for message in messages if not message.is_undone), attrgetter("role")):
        pieces = [message for message in run if message.content and role != "tool"][:_LONGEST_RUN]
        for end in range(2, len(pieces) + 1):
            found[joined_name(*pieces[:end])] = [piece.id for piece in pieces[:end]]
    return found


def joined_name(*pieces: Message) -> str:
    """It is the same for the pieces and for the message that they become, and holds none of their text."""
    return short_hash(pieces[0].role, *(word for piece in pieces for word in piece.content.split()))


def _past_the_copies(messages: list[Message], of_parent: list[Message], started_at: float) -> list[Message]:
    """The parent may have been deleted since, and then only their times give them away."""
    inherited, before = {*map(joined_name, of_parent), *possible_joins(of_parent)}, started_at
    for place, message in enumerate(messages):
        # A whole second is the time that a chat app gave to a real message.
        is_in_one_go = 0 <= message.time - before < _COPIED_WITHIN and not message.time.is_integer()
        if message.role == "user" and not is_in_one_go and joined_name(message) not in inherited:
            return messages[place:]
        before = message.time
    return []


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
