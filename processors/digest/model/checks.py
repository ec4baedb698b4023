"""Make an item of one entry of a model's answer, or say why not."""

import re
from collections.abc import Sequence
from typing import get_args

from processors.digest.extractive.replies import is_steering
from processors.digest.model import timing
from processors.digest.model.endings import ended_by
from processors.digest.model.evidence import Evidence, Origin, Refusal, Shown
from processors.digest.model.parsing import Entry, places, text_of
from processors.digest.model.prompt import Question
from processors.language.prose import clip
from processors.redact import redact
from processors.turns import HEALTH, MADE, REMARK, STANDING_KINDS, Item, Kind, State

_KINDS: dict[str, tuple[Kind, State]] = {kind: (kind, "current") for kind in get_args(Kind)}
_KINDS |= {"done": ("resolved", "done"), "dropped": ("resolved", "dropped")}
IMPORTANT = 0.85  # the most for an item that is not the user's own, checked statement
_WEIGHTS = {1: REMARK, 2: 0.45, 3: MADE, 4: IMPORTANT, 5: HEALTH}
_ONLY_USERS: frozenset[Kind] = frozenset({"fact", "preference", "ask"})
_FROM_TOOLS: frozenset[Kind] = frozenset({"outcome", "state", "progress", "blocker", "file"})
_ORDERS: frozenset[Kind] = frozenset({"todo", "remaining", "task", "goal", "decision"})
_DESTINATION = re.compile(r"\w@\w|://|\bwww\.|\b[A-Z]{2}\d\d ?[A-Z\d]{4}")  # of mail, of a request, of money
_LOOP = re.compile(r"(.{4,80}?)\1{5}")
_LONGEST_TEXT = 2000


class Checker:
    def __init__(self, question: Question) -> None:
        self._parts, self._known, self._shown = question.parts, question.context.known, Shown(question)

    def cited(self, entry: Entry) -> list[int]:
        return places(entry.get("turns") or entry.get("turn"), len(self._parts))

    def check(self, entry: Entry) -> tuple[Item | None, list[Refusal]]:
        """An item may come with refusals, for a date or a replacement that was left off it."""
        text, cited = text_of(entry), self.cited(entry)
        if text_of(entry, "kind") not in _KINDS or not _is_statement(text):
            return None, [Refusal.FORM]
        kind, state = _KINDS[text_of(entry, "kind")]
        roles = {self._parts[place].role for place in cited}
        if (
            not roles
            or (kind in _ONLY_USERS and "user" not in roles)
            or (roles == {"tool"} and kind not in _FROM_TOOLS)
        ):
            return None, [Refusal.CITATION]
        named = places(entry.get("replaces"), len(self._known))
        evidence = Evidence(self._shown, text, cited, named)
        least = Origin.TOOL if kind in _FROM_TOOLS else Origin.LOOKUP
        if objection := evidence.objection(least):
            return None, [objection]
        is_borrowed = bool(evidence.objection(Origin.HEARSAY)) or evidence.has_outside_address()
        if _is_planted(kind, text, evidence, is_borrowed):
            return None, [Refusal.OUTSIDE]
        # "Don't remember that" reaches back from the newest turn, so an item belongs to the last that it cites.
        is_told = "user" in roles and kind in STANDING_KINDS | _ONLY_USERS
        source = [self._parts[place] for place in cited if self._parts[place].role == "user" or not is_told][-1]
        is_users = source.role == "user" and not is_borrowed
        item = Item(
            kind=kind,
            text=clip(redact(text)),
            at=source.at,
            turn=source.id,
            weight=weight_of(entry) if is_users else min(weight_of(entry), IMPORTANT),
            speaker="" if is_users else "assistant",
            state=state,
            revises=0,
        )
        ended = ended_by(item, [self._known[n] for n in named], evidence, "user" in roles)
        item, has_its_dates = _dated(item, entry, evidence.times(least))
        refusals = [Refusal.REPLACEMENT] * (len(ended) < len(named)) + [Refusal.DATE] * (not has_its_dates)
        return item._replace(supersedes=" ".join(old.id for old in ended)), refusals


def weight_of(entry: Entry) -> float:
    return _WEIGHTS.get(entry["weight"], 0.5) if type(entry.get("weight")) is int else 0.5


def _is_statement(text: str) -> bool:
    return len(text) <= _LONGEST_TEXT and any(map(str.isalnum, text)) and not _LOOP.search(text)


def _is_planted(kind: Kind, text: str, evidence: Evidence, is_borrowed: bool) -> bool:
    """Whether a page or a program may be speaking, where it would pass for the user or steer the agent."""
    if kind in _ONLY_USERS:
        return is_borrowed or (kind != "fact" or is_steering(text)) and evidence.has_outside_words()
    if is_steering(text) and evidence.has_outside_words():
        return True
    return kind in _ORDERS and bool(_DESTINATION.search(text)) and evidence.has_outside_address()


def _dated(item: Item, entry: Entry, known: timing.Times) -> tuple[Item, bool]:
    """The item with those of its dates that follow from the talk, and whether all did."""
    claimed: Sequence[str] = [text_of(entry, "due"), text_of(entry, "until")]
    due, until = (timing.checked_moment(written, known) for written in claimed)
    has_all = [due[:16], until[:16]] == [written[:16].replace(" ", "T") for written in claimed]
    until = until[:10] if until[:10] > due[:10] or item.kind != "event" and until[:10] == due[:10] else ""
    if item.kind not in ("event", "todo"):
        return item._replace(until=until), has_all
    written = re.findall(r"\d{4}-\d\d-\d\d", item.text)
    if item.kind == "event" and not due and written:
        due = timing.checked_moment(max(written), known)
    if due and not written:  # the daily notes show only the text
        item = item._replace(text=f"{item.text} ({due.replace('T', ' ')})")
    if item.kind == "event" and not due:  # it would be upcoming for ever
        item = item._replace(kind="value" if item.speaker else "fact")
    return item._replace(due=due, until=until), has_all
