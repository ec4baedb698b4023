"""Which earlier item a new one puts out of date, as learned from labelled weeks of talk."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import islice, takewhile
from typing import NamedTuple

from processors.items.attributes import Attribute, attribute_in, is_of_the_speaker, odds_of_replacing, setting_in
from processors.items.bookkeeping import entries_meant, is_of_a_reminder, may_be_meant
from processors.items.contrasts import (
    calls_off,
    gives_up,
    is_of_another,
    is_only_a_state,
    moves,
    rejected_values,
    skips_once,
)
from processors.items.errands import goes_on, is_carried_out
from processors.items.likeness import JUST_BEFORE, days_about, features_of, worth
from processors.items.similarity import echoes, topic
from processors.items.subject import Subject, key_of, subject_of
from processors.language.reading import read
from processors.learned import band, model
from processors.turns import CONFIRMED, HEALTH, SAID_AFTER, Item

SURE, POSSIBLE = 0.6, 0.24  # how likely a link must be to retire an item, and to show the two together
SUSPECT = 0.15  # and to leave an item to recall
_CONTRADICTED = 0.45  # enough to share a line, and too little to retire
_CALLED_OFF, _NAMED = 0.85, 1.0
_COMPARED, _RECENT_MENTIONS, _MOST_TEXTS = 6, 15, 8
_OF_LATE = 80  # items
_REVISES, _MAY_LIFT = 0.03, 0.15
_LEAST, _ENOUGH = 0.15, 0.7  # the less an item seems to revise, the more it must share to be worth comparing
_LIFTS = re.compile(r"(?i)\b(?:rule|ban|limit)(?: is|['’]s)? (?:lifted|dropped|gone|over)\b")
_TELLING_CUES = frozenset({"pending", "not", "settled", "changed", "allows", "henceforth"})


class _Held(NamedTuple):
    subject: Subject
    keys: frozenset[str]


class Subjects:
    """The items that still hold, by their words. Add them oldest first: none is read before it is compared."""

    def __init__(self) -> None:
        self._texts: dict[int, Sequence[str]] = {}  # by which each is known
        self._unread: dict[int, Item] = {}
        self._held: dict[int, _Held] = {}
        self._mentions: defaultdict[str, dict[int, None]] = defaultdict(dict)
        # Most talk revises nothing, and is only held against what is waiting to be ended.
        self._waiting: defaultdict[str, dict[int, None]] = defaultdict(dict)
        self._due: defaultdict[str, dict[int, None]] = defaultdict(dict)  # by day
        self._rules: dict[int, None] = {}
        self._attributes: dict[tuple[str, bool], tuple[int, Attribute]] = {}  # the last statement of each

    def __contains__(self, number: int) -> bool:
        return number in self._texts

    def add(self, number: int, item: Item, inherited: Sequence[str] = ()) -> None:
        self._unread[number], self._texts[number] = item, (item.text, *inherited)[:_MOST_TEXTS]

    def _read_all(self) -> None:
        for number, item in self._unread.items():
            subject = subject_of(item)
            self._index(number, subject._replace(words=subject.words.union(*map(topic, self._texts[number]))))
        self._unread.clear()

    def _index(self, number: int, subject: Subject) -> None:
        self._held[number] = held = _Held(subject, subject.keys)
        is_waiting = subject.item.kind in ("todo", "event", "ask") or subject.item.weight >= HEALTH
        for key in held.keys:
            self._mentions[key][number] = None
            if is_waiting:
                self._waiting[key][number] = None
        if subject.item.kind == "todo":
            self._due[subject.item.due[:10]][number] = None
        if subject.item.kind == "preference":
            self._rules[number] = None
        if told := _attribute_of(subject.item):
            self._attributes[told.of, told.is_named] = number, told

    def remove(self, number: int) -> Sequence[str]:
        """Returns its texts, which its successor may be known by."""
        self._unread.pop(number, None)
        if held := self._held.pop(number, None):
            for key in held.keys:
                del self._mentions[key][number]
                self._waiting[key].pop(number, None)
            self._due[held.subject.item.due[:10]].pop(number, None)
            self._rules.pop(number, None)
        return self._texts.pop(number, ())

    def holding(self, words: frozenset[str]) -> list[int]:
        self._read_all()
        return [number for number, held in self._held.items() if words & held.subject.words]

    def candidates(self, new: Subject) -> dict[int, list[str]]:
        """The few that share most of its rarer words, and those that are at hand; each with its features."""
        self._read_all()
        overlap, least = self._overlaps(new), max(_LEAST, _ENOUGH - new.item.revises)
        earlier = [n for n, shared in overlap.items() if shared >= least and self._is_earlier(n, new)]
        ranked = nlargest(_COMPARED, earlier, key=lambda number: (overlap[number], number))
        rules = self._echoed_rules(new)
        if not (numbers := dict.fromkeys((*ranked, *self._at_hand(new), *rules))):
            return {}
        best, second = ([overlap[n] for n in ranked] + [0, 0])[:2]
        found: dict[int, list[str]] = {}
        cues = read(new.item.text).cues & _TELLING_CUES
        shared = {n: new.words & self._held[n].subject.words for n in numbers}
        for n in numbers:
            rival = second if ranked[:1] == [n] else best
            found[n] = features_of(new, self._held[n].subject, overlap[n], rival)
            sort = "todo" if self._held[n].subject.item.kind == "todo" else "other"
            found[n] += [f"{cue} after {sort}" for cue in cues] + rules.get(n, [])
            if shared[n] and any(shared[n] < words for words in shared.values()):
                found[n].append(f"another {sort} shares more")
        return found

    def _overlaps(self, new: Subject) -> defaultdict[int, float]:
        """After years no word is rare, so a recent item is judged by how rare its words have been of late."""
        overlap: defaultdict[int, float] = defaultdict(float)
        index = self._mentions if new.item.revises >= _REVISES else self._waiting
        edge = next(islice(reversed(self._held), _OF_LATE, None), -1)
        for key in sorted(filter(index.get, new.keys)):
            mentions, value = self._mentions[key], worth(key)
            lately = sum(1 for _ in takewhile(edge.__lt__, reversed(mentions)))
            for number in islice(reversed(index[key]), _RECENT_MENTIONS):
                overlap[number] += value * (lately if number > edge else len(mentions)) ** -0.7
        return overlap

    def revised(self, new: Subject) -> dict[int, float]:
        """How likely the new item is to put each candidate out of date."""
        odds = {n: model("links").odds([(1, features)])["yes"] for n, features in self.candidates(new).items()}
        if (told := _attribute_of(new.item)) and (last := self._attributes.get((told.of, told.is_named))):
            n, old = last
            if n in self._held and self._is_earlier(n, new):
                odds[n] = odds_of_replacing(told, old, odds.get(n, 0))
        for n in odds:
            if is_carried_out(earlier := self._held[n].subject.item, new.item) or gives_up(new.item, earlier):
                odds[n] = max(odds[n], SURE)
        plans = ((n, self._held[n].subject.item) for n in odds)
        if len(named := [n for n, plan in plans if calls_off(new.item, plan) or moves(new.item, plan)]) == 1:
            odds[named[0]] = max(odds[named[0]], _CALLED_OFF)
        rules = [n for n in odds if n in self._rules and odds[n] >= SUSPECT]
        if rules and _LIFTS.search(new.item.reply):
            likeliest = max(rules, key=odds.__getitem__)
            odds[likeliest] = max(odds[likeliest], POSSIBLE)
        odds |= {n: max(odds.get(n, 0), _CONTRADICTED) for n in self._contradicted(new)}
        olds = {n: self._held[n].subject.item for n in odds}
        if meant := entries_meant(new.item, olds):
            return {n: _NAMED for n in meant if not _leaves_alone(new.item, olds[n])}
        likely = [n for n in odds if odds[n] >= SUSPECT and not is_of_another(new.item, olds[n])]
        linked = {n: olds[n] for n in likely if not _leaves_alone(new.item, olds[n])}
        return {n: odds[n] for n in linked if not _is_a_bystander(n, linked, odds, new)}

    def _echoed_rules(self, new: Subject) -> dict[int, list[str]]:
        """People have few rules, so a faint likeness is enough to tell which one a change is about."""
        if new.item.revises < _MAY_LIFT or not self._rules:
            return {}
        recent = (n for n in islice(reversed(self._rules), _RECENT_MENTIONS) if self._is_earlier(n, new))
        shared = {n: len(echoes(new.item.text) & echoes(self._held[n].subject.item.text)) for n in recent}
        best, *others = nlargest(2, shared, key=shared.__getitem__) or [0]
        if not shared.get(best):
            return {}
        is_of_a_rule = new.item.kind == "preference" or read(new.item.text).has("allows", "henceforth", "remind")
        name = "rule after rule" if is_of_a_rule else "rule"
        lead = shared[best] - sum(shared[n] for n in others)
        features = band(f"{name} echoes", shared[best], 1, 2, 3) + band(f"{name} leads", lead, 1, 2)
        return {best: features + band(f"{name} revises", new.item.revises, 0.4, 0.7)}

    def _contradicted(self, new: Subject) -> Iterator[int]:
        """The last few that hold a figure which it rejects. A short figure needs a word in common too."""
        for value in rejected_values(new.item.text) if len(new.values) > 1 else ():
            for n in islice(reversed(self._mentions.get(key := key_of(value), {})), _COMPARED):
                old = self._held[n].subject
                holds_it = value in old.values and value not in rejected_values(old.item.text)
                if holds_it and self._is_earlier(n, new) and (len(key) > 3 or new.words & old.words):
                    yield n

    def _at_hand(self, new: Subject) -> Iterator[int]:
        """What needs no naming: it was said just before, or it has just fallen due."""
        item = new.item
        if item.revises >= (_REVISES if len(new.words) <= 3 else 0.2):
            last = (n for n in islice(reversed(self._held), 2) if self._is_earlier(n, new))
            yield from (n for n in last if item.at - self._held[n].subject.item.at < JUST_BEFORE)
        if item.revises >= 0.3:
            due = (n for day in days_about(item.at) for n in self._due.get(day, ()) if self._is_earlier(n, new))
            yield from islice(due, _COMPARED)

    def _is_earlier(self, number: int, new: Subject) -> bool:
        return self._held[number].subject.item.message != new.item.message


def _leaves_alone(new: Item, old: Item) -> bool:
    is_of_an_entry = new.revises == CONFIRMED and (new.kind == "resolved" or is_of_a_reminder(new))
    if is_of_an_entry and not may_be_meant(old, new):
        return True
    return skips_once(new, old) or goes_on(old, new) or is_only_a_state(new, old)


def _is_a_bystander(number: int, linked: dict[int, Item], odds: dict[int, float], new: Subject) -> bool:
    """Whether another item accounts for all that ties it to the news: it is a like errand, or only quotes that one."""
    old, others = linked[number], [n for n in linked if n != number]
    shared = topic(old.text) & new.words
    if SAID_AFTER in old.text and shared.isdisjoint(topic(old.said)):
        return any(shared & topic(linked[n].said) for n in others)
    errands = (linked[n] for n in others if linked[n].kind == old.kind == "todo" and odds[n] >= SURE)
    return any(shared < topic(errand.text) & new.words for errand in errands)


def _attribute_of(item: Item) -> Attribute | None:
    if item.kind == "preference":
        return setting_in(item.said)
    told = attribute_in(item.said) if item.kind in ("fact", "value") and item.speaker != "assistant" else None
    return told if told and is_of_the_speaker(item.said, item.reply) else None
