"""Streams the records of one source, from a cursor, along the active branch."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import orjson

from processors.turns import Summary, Turn
from watcher.gateways.base import Branch, Closing, Opening, Position, Record, Sign
from watcher.gateways.common.values import Json
from watcher.gateways.openclaw.messages.forwards import Forwards
from watcher.gateways.openclaw.transcripts.branches import Line, Tree, is_aside
from watcher.gateways.openclaw.transcripts.entries import Context, Interpreter

POSITION_BYTES = 4 << 20
_CURSOR_VERSION = 1


class Mark(NamedTuple):
    """A place between entries."""

    place: int = 0  # a byte offset or a row's seq
    proof: str = ""  # shows that what came before is still there
    lost: int = 0
    is_last: bool = False


class Feed(Protocol):
    """The entries of a source as it was when opened. It may be walked several times at once."""

    def fits(self, mark: Mark) -> bool: ...

    def entries(self, start: Mark) -> Iterator[tuple[int, Json] | Mark]:
        """Entries with their places, and a mark every few megabytes and at the end."""


class About(NamedTuple):
    """What is known of a source from outside it."""

    opening: Opening  # used where the header is missing
    closed_at: int | None = None
    signs: tuple[Sign, ...] = ()
    forwards: Forwards | None = None


@dataclass(slots=True)
class _Progress:
    mark: Mark = Mark()
    context: Context = field(default_factory=Context)
    line: Line = field(default_factory=Line)

    def position(self) -> Position:
        cursor = orjson.dumps([_CURSOR_VERSION, tuple(self.mark), self.context, self.line])
        return Position(cursor.decode(), self.mark.lost)


def _resume(feed: Feed, cursor: str) -> _Progress:
    try:
        version, mark, context, line = orjson.loads(cursor)
        progress = _Progress(Mark(*mark), Context(**context), Line(**line))
        return progress if version == _CURSOR_VERSION and feed.fits(progress.mark) else _Progress()
    except (ValueError, TypeError):
        return _Progress()


def _tree(feed: Feed) -> Tree:
    return Tree(item[1] for item in feed.entries(Mark()) if not isinstance(item, Mark))


def read(feed: Feed, about: About, cursor: str) -> Iterator[Record]:
    """If the branch turns out to have moved, starts again, so records can repeat."""
    if tree := (yield from _straight(feed, about, _resume(feed, cursor), None)):
        yield from _branched(feed, about, tree)


def read_once(feed: Feed, about: About) -> Iterator[Record]:
    """Everything, with no record repeated, at the cost of a second pass."""
    tree = _tree(feed)
    yield from _branched(feed, about, tree) if tree.moved else _straight(feed, about, _Progress(), tree)


def _straight(feed: Feed, about: About, progress: _Progress, tree: Tree | None) -> Generator[Record, None, Tree | None]:
    """Returns the tree, and stops, as soon as the branch is known to have moved."""
    context, continues = progress.context, progress.line.continues
    interpreter = _interpreter(feed, about, context)
    records = interpreter.records
    for item in feed.entries(progress.mark):
        if isinstance(item, Mark):
            progress.mark = item
            if not item.is_last:
                records.append(progress.position())
        else:
            place, entry = item
            if not continues(entry) and tree is None and (tree := _tree(feed)).moved:
                return tree
            if "appendMode" not in entry or not is_aside(entry):
                interpreter.take(place, entry)
            context.count += 1
        if records:
            yield from records
            records.clear()
    yield from _ending(interpreter, about, progress)
    return None


def _interpreter(feed: Feed, about: About, context: Context) -> Interpreter:
    interpreter = Interpreter(context, about.opening, about.signs, about.forwards)
    if context.session_id:
        interpreter.announce()
    if context.waiting:
        item = next(feed.entries(Mark(context.calls_at)), Mark())
        interpreter.catch_up({} if isinstance(item, Mark) else item[1])
    return interpreter


def _ending(interpreter: Interpreter, about: About, progress: _Progress) -> Iterator[Record]:
    if about.closed_at is not None and progress.context.session_id:
        interpreter.settle()
        interpreter.records.append(Closing(about.closed_at))
    yield from interpreter.records
    yield progress.position()


class _Verdicts:
    """Holds back `Branch(id, False)` until the episode ends, since the active branch may have the same turn."""

    def __init__(self) -> None:
        self._active: set[str] = set()
        self._abandoned: dict[str, None] = {}

    def judge(self, records: list[Record], active: bool) -> Iterator[Record]:
        for record in records:
            if isinstance(record, Turn | Summary):
                yield record
                if active:
                    self._active.add(record.id)
                    yield Branch(record.id, True)
                else:
                    self._abandoned[record.id] = None
            elif active or record == Sign("group"):
                yield record
        records.clear()

    def release(self) -> Iterator[Branch]:
        yield from (Branch(name, False) for name in self._abandoned if name not in self._active)
        self._abandoned.clear()


def _branched(feed: Feed, about: About, tree: Tree) -> Iterator[Record]:
    progress, verdicts = _Progress(), _Verdicts()
    context = progress.context
    main, side = Interpreter(context, about.opening, about.signs, about.forwards), None
    for item in feed.entries(Mark()):
        if isinstance(item, Mark):
            progress.mark = item
            if not item.is_last:
                yield Position("", item.lost)  # verdicts are still due, so there is nowhere to resume
            continue
        place, entry = item
        progress.line.continues(entry)
        if entry.get("type") in ("session", "reset"):
            yield from verdicts.release()
        if tree.is_active(context.count):
            main.take(place, entry)
            yield from verdicts.judge(main.records, True)
            side = None
        elif not is_aside(entry):
            side = side or main.fork()
            side.context.count = context.count
            side.take(place, entry)
            yield from verdicts.judge(side.records, False)
        context.count += 1
    yield from verdicts.release()
    yield from _ending(main, about, progress)
