"""Which earlier item a new one puts out of date, as learned from labelled weeks of talk."""

import re
from collections import defaultdict
from datetime import UTC, datetime
from heapq import nlargest
from itertools import islice
from typing import NamedTuple

from processors.items.similarity import topic
from processors.learned import band, model
from processors.turns import DAY, HEALTH, MINUTE, Item

SURE, POSSIBLE = 0.58, 0.28  # how likely a link must be to retire an item, and to show the two together
_COMPARED, _RECENT_MENTIONS = 3, 15
_REVISES, _LEAST = 0.03, 0.2
_JUST_BEFORE = 10 * MINUTE
_VALUE = re.compile(r"\d+(?:[.,:]\d+)*")
_DIGITS = re.compile(r"\d+")


class Subject(NamedTuple):
    item: Item
    words: frozenset[str]
    values: frozenset[str]


def subject_of(item: Item) -> Subject:
    return Subject(item, topic(item.text), frozenset(_VALUE.findall(item.text)))


class Subjects:
    """The items that still hold, by their words. Add them oldest first."""

    def __init__(self) -> None:
        self._held: dict[int, Subject] = {}
        self._mentions: defaultdict[str, dict[int, None]] = defaultdict(dict)
        # Most talk revises nothing, and is only held against what is waiting to be ended.
        self._waiting: defaultdict[str, dict[int, None]] = defaultdict(dict)

    def add(self, number: int, subject: Subject) -> None:
        self._held[number] = subject
        is_waiting = subject.item.kind in ("todo", "event", "ask") or subject.item.weight >= HEALTH
        for word in _keys(subject):
            self._mentions[word][number] = None
            if is_waiting:
                self._waiting[word][number] = None

    def remove(self, number: int) -> frozenset[str]:
        """Returns its words, which its successor may be known by."""
        subject = self._held.pop(number, None)
        for word in _keys(subject) if subject else ():
            del self._mentions[word][number]
            self._waiting[word].pop(number, None)
        return subject.words if subject else frozenset()

    def holding(self, words: frozenset[str]) -> list[int]:
        return [number for number, subject in self._held.items() if words & subject.words]

    def candidates(self, new: Subject) -> dict[int, list[str]]:
        """The few that share most of its rarer words, and what was said just before; each with its features."""
        overlap: defaultdict[int, float] = defaultdict(float)
        index = self._mentions if new.item.revises >= _REVISES else self._waiting
        for word in sorted(filter(index.get, _keys(new))):
            rarity = (0.5 if len(word) == 2 and not word.isascii() else 1) * len(self._mentions[word]) ** -0.7
            for number in islice(reversed(index[word]), _RECENT_MENTIONS):
                overlap[number] += rarity
        earlier = [n for n, shared in overlap.items() if shared >= _LEAST and self._held[n].item.turn != new.item.turn]
        ranked = nlargest(_COMPARED, earlier, key=lambda number: (overlap[number], number))
        last = islice(reversed(self._held), 2 if new.item.revises >= (_REVISES if len(new.words) <= 3 else 0.3) else 0)
        recent = (n for n in last if 0 < new.item.at - self._held[n].item.at < _JUST_BEFORE)
        best = overlap[ranked[0]] if ranked else 1
        return {n: _features(new, self._held[n], overlap[n], overlap[n] / best) for n in (*ranked, *recent)}

    def revised(self, new: Subject) -> dict[int, float]:
        """How likely the new item is to put each candidate out of date."""
        odds = {}
        for n, features in self.candidates(new).items():
            stands_out = "of best>=1" in features and "overlap>=0.9" in features  # by a word that no other item has
            odds[n] = max(model("links").odds([(1, features)])["yes"], _least(new, self._held[n], stands_out))
        return odds


def _least(new: Subject, old: Subject, stands_out: bool) -> float:
    """What is plainly related counts, however unlikely the model finds it."""
    shared = sum(0.6 if len(word) == 2 and not word.isascii() else 1 for word in new.words & old.words)
    if stands_out and new.item.kind == "resolved" and new.item.revises >= 0.2:
        return SURE if old.item.kind in ("todo", "preference") and new.item.revises >= 0.45 else POSSIBLE
    if old.item.kind == "todo":
        is_telling = len(old.words) <= 3 and (new.item.kind == "resolved" or new.item.revises >= 0.2)
        return POSSIBLE * (new.item.kind != "todo" and (shared >= 2 or shared >= 1 and is_telling))
    if old.item.kind == "preference" and new.item.revises >= 0.35 and shared >= max(1, len(old.words) / 2):
        return SURE
    has_new_value = bool(old.values - new.values and new.values - old.values)
    return POSSIBLE * ((shared >= 2 or stands_out) and has_new_value and new.item.revises >= 0.25)


def _is_due_about(item: Item, at: int) -> bool:
    first, last = (str(datetime.fromtimestamp((at + days * DAY) / 1000, UTC).date()) for days in (-2, 2))
    return first <= item.due[:10] <= last


def _keys(subject: Subject) -> frozenset[str]:
    return subject.words.union([value for value in subject.values if len(value) > 2 and ":" not in value])


def _features(new: Subject, old: Subject, overlap: float, of_best: float) -> list[str]:
    shared = len(new.words & old.words)
    gone, come = old.values - new.values, new.values - old.values
    shapes = {_DIGITS.sub("0", value) for value in gone} & {_DIGITS.sub("0", value) for value in come}
    features = [f"{new.item.kind} after {old.item.kind}", f"new {new.item.kind}", f"old {old.item.kind}"]
    features += band("revises", new.item.revises, 0.1, 0.2, 0.35, 0.5, 0.7, 0.85)
    features += band("overlap", overlap, 0.1, 0.5, 0.9, 1.4, 2, 3) + band("of best", of_best, 0.5, 0.75, 1)
    features += band("of old", shared / (len(old.words) or 1), 0.1, 0.2, 0.33, 0.5, 0.75)
    features += band("of new", shared / (len(new.words) or 1), 0.1, 0.2, 0.33, 0.5, 0.75)
    features += band("days", (new.item.at - old.item.at) / DAY, 0.01, 0.5, 10)
    features += band("old weight", old.item.weight, 0.4, 0.6, 0.9) + band("old words", len(old.words), 5, 10, 20)
    features += band(f"overlap with {old.item.kind}", overlap, 0.9, 1.9) + band("new weight", new.item.weight, 0.2, 0.4)
    features += band("both", new.item.revises * overlap, 0.1, 0.3, 0.6, 1)
    flags = {
        "was due": bool(old.item.due) and _is_due_about(old.item, new.item.at),
        "both of health": min(new.item.weight, old.item.weight) >= HEALTH,
        "another value": bool(gone and come),
        "another value of its shape": bool(shapes),
        "another value of its long shape": any(len(shape) > 1 for shape in shapes),
        "same value": bool(new.values & old.values),
        "same day": bool(new.item.due) and new.item.due[:10] == old.item.due[:10],
        "another day": bool(new.item.due and old.item.due) and new.item.due[:10] != old.item.due[:10],
    }
    return features + [name for name, holds in flags.items() if holds]
