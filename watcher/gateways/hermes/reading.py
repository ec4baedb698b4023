"""One session as records. Its rows are always read whole; the cursor spares the work of cleaning them again."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import orjson

from processors.redact import redact
from processors.turns import Summary, Turn, short_hash
from watcher.gateways.base import Branch, Closing, Position, Record, Sign
from watcher.gateways.common.database import Database
from watcher.gateways.common.tools import tool_turn
from watcher.gateways.common.values import Json, as_dict, as_list, as_text, as_time, dig
from watcher.gateways.hermes import cleaning, copies, keys, messages, sessions
from watcher.gateways.hermes.messages import Message
from watcher.gateways.hermes.sessions import Session

_WATCHED_MESSAGES = 200


class Cursor(NamedTuple):
    length: int = 0  # messages read
    proof: str = ""  # the hash of their ids
    last: list[tuple[str, int]] = []  # the id and time of those that a /retry could delete
    joins: copies.Joins = {}  # kept, because a /retry deletes the pieces and leaves their joined copy


def read(database: Database, session: Session, cursor: str) -> Iterator[Record]:
    yield sessions.opening(database, session)
    if is_automated := keys.audience(session.key).kind == "automated":
        yield Sign("automated")
    before, first = Cursor(*_json(cursor) or ()), session.rows[0]
    said = [] if is_automated else [message for row in session.rows for message in messages.of_row(database, row.id)]
    joins = before.joins | copies.possible_joins(said)
    said, copied = copies.without_joined(list(copies.without_restamped(said)), joins)
    if first.is_branch:
        said = copies.without_inherited(said, messages.of_row(database, first.parent), first.started_at)
    undone = {message.id for message in said if message.is_undone}
    kept = {identity: message for message in said if (identity := message.id) not in undone}
    ids = list(kept)
    start = before.length if short_hash(*ids[: before.length]) == before.proof else 0
    yield from _records(session, list(kept.values()), start)
    yield from (Branch(identity, False) for identity in sorted(undone | _retried(before, kept) - copied))
    if session.ended_at:
        yield Closing(session.ended_at)
    last = [(identity, as_time(kept[identity].time)) for identity in ids[-_WATCHED_MESSAGES:]]
    yield Position(orjson.dumps([len(ids), short_hash(*ids), last, joins]).decode())


def _retried(before: Cursor, kept: dict[str, Message]) -> set[str]:
    """/retry also deletes what a compaction had put away. That was not taken back, and precedes the summary."""
    if not (missing := [(identity, at) for identity, at in before.last if identity not in kept]):
        return set()
    summarised = (as_time(message.time) for message in kept.values() if _is_summary(message))
    summarised_until = max(summarised, default=0)
    return {identity for identity, at in missing if at > summarised_until}


def _is_summary(message: Message) -> bool:
    return message.role != "tool" and cleaning.is_summary(cleaning.text_of(message.content))


def _records(session: Session, said: list[Message], start: int) -> Iterator[Turn | Summary]:
    calls: dict[str, Json] = {}
    for place, message in enumerate(said):
        calls.update((as_text(dig(call, "id")), call) for call in as_list(_json(message.tool_calls)))
        if place >= start and (record := _record(session, message, calls)):
            yield record


def _record(session: Session, message: Message, calls: dict[str, Json]) -> Turn | Summary | None:
    at = as_time(message.time) or as_time(session.rows[0].started_at)
    if message.role == "tool":
        return _tool(message, at, calls.get(message.call_id))
    text = cleaning.text_of(message.content)
    if cleaning.is_summary(text):
        return Summary(message.id, at, redact(cleaning.summary_in(text)))
    if message.is_hidden:
        return None
    if message.role == "assistant":
        turn = Turn(message.id, "assistant", at, cleaning.clean_reply(text))
    else:
        turn = _with_sender(session, Turn(message.id, "user", at, cleaning.clean_prompt(text)))
    return turn._replace(text=redact(turn.text)) if turn.text else None


def _with_sender(session: Session, turn: Turn) -> Turn:
    key, user = session.key, session.routed.user_id
    kind = keys.audience(key).kind
    if key == keys.TERMINAL:
        return turn._replace(is_owner=True)
    turn = turn._replace(text=cleaning.as_spoken(turn.text))
    if user and (kind == "direct" or (kind == "group" and key.endswith(f":{user}"))):
        return turn._replace(sender=user)
    if kind == "direct":
        return turn
    name, text = cleaning.split_speaker(turn.text)
    return turn._replace(text=text, sender_name=redact(name), is_owner=False)


def _tool(result: Message, at: int, call: Json | None) -> Turn | None:
    if call is None:
        return None
    function, outcome = as_dict(call.get("function")), as_dict(_json(result.content))
    arguments = _json(as_text(function.get("arguments")))
    has_failed = outcome.get("error") or outcome.get("exit_code") or outcome.get("success") is False
    error = as_text(outcome.get("error")) if has_failed else None
    turn = tool_turn({"name": function.get("name"), "arguments": arguments}, result.time, at, error)
    return turn._replace(id=result.id) if turn else None


def _json(text: str) -> Any:
    """None for anything else, such as a result that was cut short."""
    try:
        return orjson.loads(text) if text else None
    except orjson.JSONDecodeError:
        return None
