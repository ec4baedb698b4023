"""The copies that compaction, /branch and /retry make. As new talk, they would bring back what was forgotten.

Whenever Hermes copies a history, it also makes one message of those that one side sent in a row.
"""

import re
from collections.abc import Iterator
from itertools import groupby, islice, pairwise
from operator import attrgetter

from processors.turns import short_hash
from watcher.gateways.common.values import as_text
from watcher.gateways.hermes.messages import Message

Joins = dict[str, list[str]]  # by the time and the name of some messages in a row, their ids

# Copies that lost their time are stamped a microsecond apart. Real messages are each a commit of their own.
_ONE_BATCH_SECONDS = 0.0001
_ONE_BRANCH_SECONDS = 0.05  # /branch commits its copies one after another
_LONGEST_RUN = 100  # messages
_SEAM = re.compile(r"\n+")


def possible_joins(messages: list[Message]) -> Joins:
    """A last message with no reply counts too, since the next one may be joined to it before we see that."""
    unanswered = [[last] for last in messages[-1:] if last.role == "user"]
    runs = (*_runs(messages), *unanswered)
    return {f"{run[0].time} {_name(*run)}": [piece.id for piece in run] for run in runs}


def without_joined(messages: list[Message], joins: Joins) -> tuple[list[Message], set[str]]:
    """Also gives the ids of the pieces that still stand, if only in a copy. Such a copy has its first piece's time."""
    kept, standing, starts = [], set[str](), {key.partition(" ")[0] for key in joins}
    for message, following in zip(messages, [*messages[1:], *messages[-1:]], strict=True):
        pieces, rest = _known_start(message, joins) if str(message.time) in starts else ([], "")
        standing.update(() if message.is_undone else pieces)
        if not pieces:
            kept.append(message)
        elif rest:
            kept.append(message._replace(content=rest, time=following.time - 0.001))
    return kept, standing


def without_restamped(messages: list[Message]) -> Iterator[Message]:
    times = sorted({message.time for message in messages})
    batched = {time for pair in pairwise(times) if pair[1] - pair[0] < _ONE_BATCH_SECONDS for time in pair}
    joined = {_name(*run) for run in _runs(messages)}
    seen: set[tuple[str, str]] = set()
    for message in messages:
        if not (message.time in batched and (message.gist in seen or _name(message) in joined)):
            yield message
        seen.add(message.gist)


def without_inherited(messages: list[Message], of_parent: list[Message], started_at: float) -> list[Message]:
    """Of a branch. Its parent may have been deleted since, and then only their times give the copies away."""
    inherited, before = {*map(_name, of_parent), *(_name(*run) for run in _runs(of_parent))}, started_at
    for place, message in enumerate(messages):
        # A whole second is the time that a chat app gave to a real message.
        is_in_one_go = 0 <= message.time - before < _ONE_BRANCH_SECONDS and not message.time.is_integer()
        if message.role == "user" and not is_in_one_go and _name(message) not in inherited:
            return messages[place:]
        before = message.time
    return []


def _known_start(message: Message, joins: Joins) -> tuple[list[str], str]:
    """The most pieces that it is known to begin with, and the text after them."""
    text = as_text(message.content)
    for end in reversed([*islice((seam.start() for seam in _SEAM.finditer(text)), _LONGEST_RUN), len(text)]):
        if pieces := joins.get(f"{message.time} {_name(message._replace(content=text[:end]))}"):
            return ([], "") if message.id in pieces else (pieces, text[end:].lstrip())
    return [], ""


def _runs(messages: list[Message]) -> Iterator[list[Message]]:
    for role, run in groupby((message for message in messages if not message.is_undone), attrgetter("role")):
        pieces = [message for message in run if role != "tool" and as_text(message.content).strip()][:_LONGEST_RUN]
        yield from (pieces[:end] for end in range(2, len(pieces) + 1))


def _name(*pieces: Message) -> str:
    """It is the same for the pieces and for the message that they become, and holds none of their text."""
    return short_hash(pieces[0].role, *(word for piece in pieces for word in as_text(piece.content).split()))
