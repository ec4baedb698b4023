"""Which of the records in a prompt may bear out a statement, and whether they do."""

import re
from collections.abc import Sequence
from datetime import datetime
from enum import Enum, IntEnum
from functools import cached_property
from itertools import accumulate

from processors.digest.model import grounding, timing
from processors.digest.model.grounding import Source
from processors.digest.model.prompt import Question
from processors.turns import Turn

_KEEPS_RECORDS = re.compile("write|edit|patch|cron|calendar_(?:add|update)|todo|remind")
_PROGRAM_OR_FILE = re.compile(r"[a-z]+\d|[~.]?[\w-]*(?:/[\w.-]+)+")  # no host and no address
_RELATED_STEMS = 2


class Refusal(Enum):
    """Why an entry, or a part of it, was not taken. It is stored and shown, so it never quotes the entry."""

    FORM = "not an item"
    CITATION = "cites no turn that it can come from"
    VALUE = "a value that was not said"
    NAME = "a name that was not said"
    DATE = "a date or time that does not follow"
    WORDS = "mostly words that were not said"
    OUTSIDE = "an order or claim from a tool or a page"
    REPLACEMENT = "ends an item that it may not end"


class Origin(IntEnum):
    """From the most trusted to the least."""

    USER = 0
    REPLY = 1  # the assistant's reading of the user's words, with nothing looked up
    HEARSAY = 2  # the assistant's older words and the notes, whose sources are not known
    LOOKUP = 3  # a reply that may pass on what a page or a program said
    TOOL = 4


class Record(Source):
    def __init__(self, text: str, origin: Origin, said: datetime, exchange: int | None = None) -> None:
        super().__init__(text)
        self.origin, self.said, self.exchange = origin, said, exchange

    @cached_property
    def times(self) -> timing.Times:
        return timing.times_in(self.text, self.said)


class Shown:
    """All the records of one prompt."""

    def __init__(self, question: Question) -> None:
        def local(at: int) -> datetime:
            return datetime.fromtimestamp(at / 1000, question.zone)

        parts, context = question.parts, question.context
        exchanges = list(accumulate(part.role == "user" for part in parts))
        looked_up = {n for n, part in zip(exchanges, parts, strict=True) if _looks_outside(part)}
        self.turns = [
            Record(f"{part.text}\n{part.path}", _origin(part, n in looked_up or not n), local(part.at), n)
            for n, part in zip(exchanges, parts, strict=True)
        ]
        self.memory = [
            Record(f"{i.text}\n{i.due}\n{i.until}", Origin.HEARSAY if i.speaker else Origin.USER, local(i.at))
            for i in context.known
        ]
        earlier = [
            Record(turn.text, Origin.USER if turn.role == "user" else Origin.HEARSAY, local(turn.at), 0)
            for turn in context.earlier
        ]
        notes = [Record(line, Origin.HEARSAY, local(parts[0].at)) for line in context.notes]
        paths = [
            Record(
                " ".join(named),
                Origin.LOOKUP if n in looked_up or n - 1 in looked_up or not n else Origin.REPLY,
                local(part.at),
                n,
            )
            for n, part in zip(exchanges, parts, strict=True)
            if (named := _paths_in(part))
        ]
        self.own_paths = [record for record in paths if record.origin is Origin.REPLY]
        self.all = [*self.turns, *self.memory, *earlier, *notes, *paths]


class Evidence:
    """What one statement may rest on.

    Names and identifiers cannot be guessed, so they may come from any record. A small number or a day is in some
    record by chance, so those must come from the cited exchanges, or from a record on the same subject.
    """

    def __init__(self, shown: Shown, statement: str, cited: Sequence[int], replaced: Sequence[int]) -> None:
        self._all, self._statement, self._stems = shown.all, statement, grounding.stems_of(statement)
        self._own_paths = shown.own_paths
        self._cited = [shown.turns[place] for place in cited]
        own = {record.exchange or 0 for record in self._cited}
        self.exchanges = [record for record in shown.turns if record.exchange in own]
        ended = [shown.memory[place] for place in replaced]

        def is_close(record: Record) -> bool:
            is_just_before = record.exchange is not None and record.exchange + 1 in own
            is_related = len(record.topic & self._stems) >= (1 if is_just_before else _RELATED_STEMS)
            return is_related or record.exchange in own or record in ended

        self._close = list(filter(is_close, shown.all))

    def times(self, least: Origin) -> timing.Times:
        close = (record.times for record in self._close if record.origin <= least)
        return timing.joined([*close, *(timing.on_the_day(record.said) for record in self._cited)])

    def objection(self, least: Origin) -> Refusal | None:
        """`least` is the least trusted origin that counts."""
        anywhere = [record for record in self._all if record.origin <= least]
        close = [record for record in self._close if record.origin <= least]
        rest = timing.without_times(self._statement, self._cited[-1].said, self.times(least))
        if rest is None:
            return Refusal.DATE
        own = [record for record in self.exchanges if record.origin is Origin.USER]
        if not all(grounding.has_quantity(close, own, *each) for each in grounding.quantities(rest)):
            return Refusal.VALUE
        if not all(any(record.has_range(*ends) for record in close) for ends in grounding.ranges(rest)):
            return Refusal.VALUE
        if not all(grounding.has_identifier(anywhere, value) for value in grounding.identifiers(rest)):
            return Refusal.VALUE
        if not all(any(record.has_name(name) for record in anywhere) for name in grounding.names(self._statement)):
            return Refusal.NAME
        return None if self._has_most_words(self._stems_of(anywhere)) else Refusal.WORDS

    def has_outside_address(self) -> bool:
        """Whether it has an identifier that the user never gave, and that a page may have."""
        users = [record for record in self._all if record.origin is Origin.USER] + self._own_paths
        outside = [record for record in self._all if record.origin >= Origin.HEARSAY]
        found = grounding.identifiers(self._statement)
        found = [value for value in found if re.search(r"[a-z]", value) and not re.match(r"\d{4}-\d\d-\d\dt", value)]
        return any(grounding.has_identifier(outside, v) and not grounding.has_identifier(users, v) for v in found)

    def has_outside_words(self) -> bool:
        """Whether it needs words that came from a page, even if a later reply has repeated them."""
        users, replies, outside = (
            self._stems_of([record for record in self._all if record.origin in origins])
            for origins in ([Origin.USER], [Origin.REPLY], [Origin.HEARSAY, Origin.LOOKUP, Origin.TOOL])
        )
        borrowed = self._stems & outside - users
        return len(borrowed) >= max(_RELATED_STEMS, len(self._stems & (users | replies - outside)))

    def _has_most_words(self, said: frozenset[str]) -> bool:
        return 2 * len(self._stems & said) >= len(self._stems)

    @staticmethod
    def _stems_of(records: Sequence[Record]) -> frozenset[str]:
        return frozenset().union(*(record.stems for record in records))


def _paths_in(part: Turn) -> list[str]:
    """The files and programs that a call worked with. A failed call's text is the tool's own, and names none."""
    command = part.text if part.role == "tool" and not part.failed else ""
    return [*filter(None, [part.path]), *(word for word in command.split() if _PROGRAM_OR_FILE.fullmatch(word))]


def _looks_outside(part: Turn) -> bool:
    return part.role == "tool" and not _KEEPS_RECORDS.search(part.tool.lower())


def _origin(part: Turn, is_looked_up: bool) -> Origin:
    if part.role == "assistant":
        return Origin.LOOKUP if is_looked_up else Origin.REPLY
    return Origin.USER if part.role == "user" else Origin.TOOL
