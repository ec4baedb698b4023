"""Build a prompt within a budget. People's words enter it only redacted, and only inside JSON records."""

import sys
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, tzinfo
from typing import NamedTuple, TypeVar

import orjson

from processors.digest.model import wording
from processors.inert import inert_text
from processors.language.prose import clip
from processors.redact import redact
from processors.tokens import estimate
from processors.turns import Item, Turn

# Of the room that the instructions leave. The memory gets all that these leave unused.
_NOTES_SHARE, _EARLIER_SHARE, _TURNS_SHARE = 0.08, 0.04, 0.6
_LONGEST_CONTEXT = 600
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_T = TypeVar("_T")


class Context(NamedTuple):
    known: Sequence[Item] = ()  # current items, most needed first
    notes: Sequence[str] = ()  # the lines of the day's notes
    earlier: Sequence[Turn] = ()  # what was said just before


class Question(NamedTuple):
    prompt: str
    parts: Sequence[Turn]
    context: Context  # as much of it as the prompt holds
    zone: tzinfo


class Prompter(NamedTuple):
    zone: tzinfo
    instructions: str = wording.INSTRUCTIONS
    answer: str = wording.ANSWER
    max_tokens: int = 12_000
    max_bytes: int = sys.maxsize
    count: Callable[[str], int] = estimate

    @property
    def room(self) -> tuple[int, int]:
        """The tokens and bytes that are left for records."""
        frame = self._render([], [], [], [], "YYYY-MM-DD")
        return self.max_tokens - self.count(frame), self.max_bytes - len(frame.encode("utf-8", "replace"))

    def sizer(self) -> Callable[[str], float]:
        """A function that says what share of the room a line takes."""
        tokens, size = self.room
        return lambda line: max((self.count(line) + 1) / tokens, (len(line.encode()) + 1) / size)

    def weigher(self) -> Callable[[Turn], float]:
        """A function that says what share of a piece a part takes."""
        share = self.sizer()
        return lambda part: share(self._turn(part, 9999)) / _TURNS_SHARE

    def question(self, parts: Sequence[Turn], context: Context) -> Question:
        share = self.sizer()
        turns = [self._turn(part, n) for n, part in enumerate(parts, 1)]
        # One dense part may be larger than a piece, and then the context gives way.
        left = min(1.0, (1 - sum(map(share, turns))) / (1 - _TURNS_SHARE))
        lines = redact("\n".join(context.notes)).splitlines()
        notes = _leading((_record(_short(line)) for line in reversed(lines)), share, left * _NOTES_SHARE)
        before = (self._turn(turn._replace(text=_short(turn.text))) for turn in reversed(context.earlier))
        earlier = _leading(before, share, left * _EARLIER_SHARE)
        spare = 1 - sum(map(share, (*turns, *notes, *earlier)))
        memory = _leading((self.item_record(item, m) for m, item in enumerate(context.known, 1)), share, spare)
        day = self._local(parts[0].at).date().isoformat()
        shown = Context(context.known[: len(memory)], _last(lines, len(notes)), _last(context.earlier, len(earlier)))
        return Question(self._render(memory, notes[::-1], earlier[::-1], turns, day), parts, shown, self.zone)

    def _render(self, memory: list[str], notes: list[str], earlier: list[str], turns: list[str], day: str) -> str:
        sections = [
            [wording.OPENING, self.instructions.replace("memory/YYYY-MM-DD", f"memory/{day}")],
            [wording.DATA],
            ["MEMORY (what is remembered so far; from the user unless it says otherwise)", *memory],
            ["NOTES (what the day's notes already say)", *notes],
            ["EARLIER (already noted; only for context)", *earlier],
            ["TURNS (new)", *turns],
            [self.answer.replace("memory/YYYY-MM-DD", f"memory/{day}")],
        ]
        return "\n\n".join("\n".join(section) for section in sections)

    def _turn(self, turn: Turn, number: int = 0) -> str:
        moment = self._local(turn.at)
        record: dict[str, object] = {"n": number} if number else {}
        record |= {"from": turn.role, "at": f"{_WEEKDAYS[moment.weekday()]} {moment:%Y-%m-%d %H:%M}"}
        if turn.role == "tool":
            record |= {"tool": _short(turn.tool), "path": _short(turn.path), "failed": bool(turn.failed)}
        return _record(record | {"text": _safe(turn.text)})

    def item_record(self, item: Item, number: int) -> str:
        said = ({"from": item.speaker} if item.speaker else {}) | {"on": self._local(item.at).date().isoformat()}
        dates = {name: day for name, day in (("due", item.due), ("until", item.until)) if day}
        return _record({"m": number, "kind": item.kind, **said, **dates, "text": _short(item.text)})

    def _local(self, at: int) -> datetime:
        return datetime.fromtimestamp(at / 1000, self.zone)


def _safe(text: str) -> str:
    return inert_text(redact(text))


def _short(text: str) -> str:
    return clip(_safe(text), _LONGEST_CONTEXT)


def _record(value: object) -> str:
    return orjson.dumps(value).decode()


def _leading(lines: Iterable[str], share: Callable[[str], float], room: float) -> list[str]:
    kept = []
    for line in lines:
        if (room := room - share(line)) < 0:
            break
        kept.append(line)
    return kept


def _last(entries: Sequence[_T], count: int) -> Sequence[_T]:
    return entries[len(entries) - count :]
