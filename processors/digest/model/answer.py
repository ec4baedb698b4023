"""Turn a model's answer into items, keeping only what the turns bear out."""

import json
import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any, TypeVar, get_args

from processors.digest.model.grounding import Source, exact_values, without_resolved_dates
from processors.digest.model.prompt import Question
from processors.items.similarity import fingerprint, same_topic
from processors.language.prose import clip
from processors.memory.notes import item_from
from processors.redact import redact
from processors.turns import STANDING_KINDS, Item, Kind, Turn

_ONLY_USERS: frozenset[Kind] = frozenset({"fact", "preference", "ask"})
_FROM_TOOLS: frozenset[Kind] = frozenset({"outcome", "state", "progress", "blocker", "file"})
_OPENING = re.compile(r'\{\s*"items"\s*:')
_LOOP = re.compile(r"(.{4,80}?)\1{5}")
_LONGEST_TEXT = 2000
_REPEATS_OF_A_LOOP = 5
_T = TypeVar("_T")


class BadAnswer(Exception):
    """Says what is wrong, and quotes nothing."""


def items_from(answer: str, question: Question, extracted: Sequence[Item]) -> list[Item]:
    """`extracted` are the extractive items, which fill in for what the model left out or got wrong."""
    entries = _entries(answer)
    turn_ids = {part.id for part in question.parts}
    extracted = [item for item in extracted if item.turn in turn_ids]
    checker = _Checker(question)
    kept: dict[str, Item] = {}
    doubted: set[str] = set()
    for entry in entries:
        if item := checker.item(entry):
            kept[fingerprint(item.text)] = item
        elif not checker.is_echo(entry):
            doubted.add(part.id if (part := _numbered(question.parts, entry.get("turn"))) else "")
    if doubted and not kept:
        raise BadAnswer("nothing in its answer is in the conversation")
    if not kept:
        return list(extracted)
    found = list(kept.values())
    return sorted([*found, *_left_out(extracted, found, doubted)], key=lambda item: item.at)


def _entries(answer: str) -> list[dict[str, Any]]:
    answer = answer.rpartition("</think>")[2]
    if not answer.strip():
        raise BadAnswer("its answer is empty")
    opening = _OPENING.search(answer)
    try:
        entries = json.JSONDecoder(strict=False).raw_decode(answer, opening.start())[0]["items"] if opening else None
    except (ValueError, RecursionError):
        raise BadAnswer("its answer is cut off, or is not valid JSON") from None
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise BadAnswer("its answer is not the JSON that was asked for")
    distinct = len({str(entry.get("text")) for entry in entries})
    if len(entries) - distinct >= max(_REPEATS_OF_A_LOOP, distinct):
        raise BadAnswer("its answer goes round in a loop")
    return entries


class _Checker:
    def __init__(self, question: Question) -> None:
        self._question = question
        context = question.context
        said = [*context.earlier, *question.parts]
        self._all = Source("\n".join(f"{turn.text}\n{turn.path}" for turn in said))
        self._talk = Source("\n".join(turn.text for turn in said if turn.role != "tool"))
        self._users = Source("\n".join(turn.text for turn in said if turn.role == "user"))
        shown = [item.text for item in context.known] + [item_from(line, 0).text for line in context.notes]
        self._shown = set(map(fingerprint, shown))

    def is_echo(self, entry: dict[str, Any]) -> bool:
        return fingerprint(item_from(_text(entry), 0).text) in self._shown

    def item(self, entry: dict[str, Any]) -> Item | None:
        kind = next((kind for kind in get_args(Kind) if kind == entry.get("kind")), None)
        text, part = _text(entry), _numbered(self._question.parts, entry.get("turn"))
        if not kind or not part or not _is_statement(text) or not _may_come_from(kind, part):
            return None
        replaced = _numbered(self._question.context.known, entry.get("replaces"))
        if replaced and part.role != "user" and replaced.kind in STANDING_KINDS and not replaced.speaker:
            replaced = None  # only the user can take back what the user said
        if not self._is_grounded(kind, text, part, replaced):
            return None
        weight = entry.get("weight")
        return Item(
            kind=kind,
            text=clip(redact(text)),
            at=part.at,
            turn=part.id,
            weight=weight / 5 if type(weight) is int and 1 <= weight <= 5 else 0.5,
            speaker="" if part.role == "user" else "assistant",
            supersedes=replaced.id if replaced else "",
        )

    def _is_grounded(self, kind: Kind, text: str, part: Turn, replaced: Item | None) -> bool:
        wording = self._all if kind in _FROM_TOOLS else self._talk
        source = self._users if kind in _ONLY_USERS else wording
        if replaced:
            source, wording = source.plus(replaced.text), wording.plus(replaced.text)
        said_on = datetime.fromtimestamp(part.at / 1000, self._question.zone).date()
        return source.supports(without_resolved_dates(text, self._exchange(part), said_on), wording)

    def _exchange(self, part: Turn) -> str:
        place = self._question.parts.index(part)
        return "\n".join(near.text for near in self._question.parts[max(0, place - 1) : place + 1])


def _text(entry: dict[str, Any]) -> str:
    text = entry.get("text")
    return " ".join(text.encode("utf-8", "replace").decode().split()) if isinstance(text, str) else ""


def _is_statement(text: str) -> bool:
    return len(text) <= _LONGEST_TEXT and any(map(str.isalnum, text)) and not _LOOP.search(text)


def _may_come_from(kind: Kind, part: Turn) -> bool:
    return part.role == "user" or (kind in _FROM_TOOLS if part.role == "tool" else kind not in _ONLY_USERS)


def _numbered(entries: Sequence[_T], number: object) -> _T | None:
    if isinstance(number, str) and re.fullmatch(r"[0-9]{1,6}", number):
        number = int(number)
    return entries[number - 1] if type(number) is int and 1 <= number <= len(entries) else None


def _left_out(extracted: Sequence[Item], found: Sequence[Item], doubted: set[str]) -> list[Item]:
    """Exact values that the model omitted, and the plain record of each turn that it got wrong."""
    written = Source("\n".join(item.text for item in found))

    def is_missing(item: Item) -> bool:
        if item.kind in (*STANDING_KINDS, "file") and not all(map(written.has_value, exact_values(item.text))):
            return True
        return item.turn in doubted and not any(same_topic(item.text, other.text) for other in found)

    return list(filter(is_missing, extracted))
