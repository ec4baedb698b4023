"""What is current at a given time. It is a function of the items alone, so the order of ingest never changes it."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, tzinfo
from itertools import takewhile
from operator import attrgetter
from typing import NamedTuple

from processors.items.caution import (
    MAY_END,
    PLAINLY_REVISES,
    is_a_new_figure,
    is_hearsay,
    least_to_end,
    least_to_join,
    may_end,
    may_revise,
)
from processors.items.errands import is_carried_out, is_plainly_open
from processors.items.links import Links, link_name
from processors.items.retractions import Wish, without_withdrawn_quotations
from processors.items.revisions import SURE, Subjects
from processors.items.similarity import fingerprint
from processors.items.subject import subject_of
from processors.items.yearly import in_their_seasons
from processors.turns import (
    ASIDE,
    DAY,
    DOUBTFUL,
    HEALTH,
    MADE,
    REMARK,
    RESULT_KINDS,
    RETRACTS,
    STANDING_KINDS,
    Item,
    State,
)

_MOST_LINKS = 3
_REMARK_LIFETIME, _WEEK, _FORTNIGHT = 2 * DAY, 7 * DAY, 14 * DAY
_END_OF_TIME = 2**62, "~"  # as a time, and as a day that sorts after any other
_OPEN = ("todo", "ask", "blocker", "task", "remaining", "progress")
_WHEN_SAID = attrgetter("at", "weight", *Item._fields)  # every field, so that no tie is left to the input's order


class Fate(NamedTuple):
    item: Item  # with its state; a replacement has the weight and the pin of what it replaced
    successor: Item | None  # what replaced or settled it
    was: Sequence[Item]  # older values that its own words do not account for, newest first
    doubts: Sequence[Item]  # older items that it may have put out of date, and that still count as current
    suspicion: float  # the likeliest link to it from later words that could end it, however weak


def current(items: Sequence[Item], at: int, zone: tzinfo, links: Links | None = None) -> list[Item]:
    """Oldest first. Work stays current until it is settled: the handoff chooses how much of it to show."""
    return [fate.item for fate in fates(items, at, zone, links) if fate.item.state == "current"]


def fates(items: Sequence[Item], at: int, zone: tzinfo, links: Links | None = None) -> list[Fate]:
    """What has become of each item, oldest first. `links` only save time, and may lack some items."""
    today = _day(at, zone)
    history = _History(sorted(items, key=_WHEN_SAID), zone, links or {})
    history.settle_unanswered(at, today)
    history.items = in_their_seasons(without_withdrawn_quotations(history.items), today)
    doubted = {n for n, item in enumerate(history.items) if item.state == "current" and not is_over(item, at, today)}
    found, cast = [], history.doubts()
    for n, item in enumerate(history.items):
        doubts = [history.items[old] for old in cast.get(n, ()) if old in doubted]
        is_needed = any(item.kind != "event" or old.weight >= HEALTH for old in doubts)  # to stand before them
        if item.state == "current" and is_over(item, at, today) and not is_needed:
            item = item._replace(state="over")
        successor = history.items[history.successors[n]] if n in history.successors else None
        was = [history.items[old] for old in history.was.get(n, ())]
        found.append(Fate(item, successor, was, doubts, history.suspicions.get(n, 0)))
    return found


def judged_anew(items: Sequence[Item], zone: tzinfo, links: Links) -> Links:
    """For these items alone. All is judged again from the first that is new, or that bore on one that has gone."""
    ordered = sorted(items, key=_WHEN_SAID)
    names = dict.fromkeys(map(link_name, ordered))
    sound = takewhile(lambda name: name in links and links[name].keys() <= names.keys(), names)
    judged = _History(ordered, zone, {name: links[name] for name in sound}).links
    return {name: judged.get(name, {}) for name in names}


def _day(at: int, zone: tzinfo) -> str:
    return datetime.fromtimestamp(at / 1000, zone).date().isoformat()


def is_over(item: Item, at: int, today: str) -> bool:
    """By its own date or age. It stays current all the same while it casts doubt on another item."""
    if item.pinned:
        return False
    if last_day := item.until or (item.due[:10] if item.kind == "event" else ""):
        return last_day < today
    if item.weight <= ASIDE:
        return True
    if item.kind == "ask" or item.kind in ("outcome", "task") and item.weight >= MADE:
        return at - item.at > _WEEK
    if item.kind in STANDING_KINDS and item.weight <= DOUBTFUL:
        return at - item.at > (_REMARK_LIFETIME if item.weight <= REMARK else 2 * _REMARK_LIFETIME)
    return False


class _History:
    """Plays the items in the order said. They are known here by their place in that order."""

    def __init__(self, items: list[Item], zone: tzinfo, links: Links) -> None:
        self.items, self._zone, self.links = items, zone, dict(links)
        self._names = list(map(link_name, items))
        self._played: dict[str, int] = {}
        self.successors: dict[int, int] = {}
        self.was: dict[int, list[int]] = {}
        self.doubters: dict[int, tuple[int, float]] = {}
        self.suspicions: dict[int, float] = {}
        self._sayings: dict[tuple[str, str], int] = {}
        self._subjects: dict[str, Subjects] = defaultdict(Subjects)  # by person: nobody corrects anybody else
        self._by_id = {item.id: n for n, item in enumerate(items)} if any(i.supersedes for i in items) else {}
        self._waiting: list[tuple[int, Subjects]] = []
        self._let_go_at = 0
        for n, item in enumerate(items):
            self._let_go(item.at)
            self._play(n, item)
            self._played[self._names[n]] = n
        for n, item in enumerate(items):  # of two that were said at once, the replacement may have been played first
            for old in filter(lambda old: old > n, self._named(item)):
                if items[old].at == item.at and n not in self.successors:
                    self._end(old, n)

    def settle_unanswered(self, at: int, today: str) -> None:
        """A to-do that seemed done is shown with those words for two days. If it is not brought up again, it was."""
        for old, (n, odds) in self.doubters.items():
            earlier, new = self.items[old], self.items[n]
            # "Paid, it comes on Friday" leaves with that Friday, and the to-do must not come back without it.
            seemed_done = odds >= SURE and new.kind == "event" and is_over(new, at, today)
            seemed_done = seemed_done or new.kind == "resolved" and new.revises >= PLAINLY_REVISES
            seemed_done = seemed_done and not is_plainly_open(earlier, new)
            if seemed_done and earlier.kind in _OPEN and at - new.at > _REMARK_LIFETIME and not earlier.pinned:
                self._end(old, n)

    def doubts(self) -> dict[int, list[int]]:
        """By the item that casts them now: one that has ended hands its doubts on."""
        found: dict[int, list[int]] = {}
        for old, (n, _) in self.doubters.items():
            while self.items[n].state != "current" and self.successors.get(n, n) > n:
                n = self.successors[n]
            found.setdefault(n, []).append(old)
        return found

    def _named(self, item: Item) -> list[int]:
        return [self._by_id[name] for name in item.supersedes.split() if name in self._by_id]

    def _play(self, n: int, item: Item) -> None:
        subjects = self._subjects["" if item.speaker == "assistant" else item.speaker]
        saying = item.speaker, fingerprint(item.text)
        ended = [self._latest(old) for old in self._named(item) if old < n]
        repeated = self._sayings.get(saying)
        if item.kind == "task" and repeated is not None and self.items[repeated].kind in STANDING_KINDS:
            return  # a request may hold a fact that outlasts it
        self._sayings[saying] = n
        if repeated is not None and repeated not in self.successors:
            self._end(repeated, n, "replaced")
            self.was[n] = self.was.get(repeated, [])
            subjects.remove(repeated)
        if item.kind in ("task", "file") and not ended:
            return
        if item.revises == RETRACTS:
            ended += self._retract(list(self._odds(n, subjects)))
        elif may_revise(item) and (odds := self._odds(n, subjects)):
            ended += self._guess(n, {old: odds[old] for old in odds if old in subjects})
        inherited: list[str] = []
        for old in ended:
            self._end(old, n)
            inherited += subjects.remove(old) if old not in self.successors or self.successors[old] == n else ()
        if item.state == "current" and item.weight > ASIDE and item.kind != "resolved":
            subjects.add(n, self.items[n], inherited if n in self.was else ())
            if item.kind not in STANDING_KINDS or is_over(item, *_END_OF_TIME):
                self._waiting.append((n, subjects))

    def _let_go(self, at: int) -> None:
        """What is over is compared no more, so a long history costs each item no more than a short one."""
        if at - self._let_go_at < DAY:
            return
        self._let_go_at, today, waiting = at, _day(at - _REMARK_LIFETIME, self._zone), []
        for n, subjects in self._waiting:
            item = self.items[n]
            is_old_work = item.kind not in STANDING_KINDS and at - item.at > _FORTNIGHT and item.kind not in _OPEN
            if is_old_work or is_over(item, at, today):
                subjects.remove(n)
            elif item.state == "current" and (at - item.at <= _FORTNIGHT or item.kind == "event"):
                waiting.append((n, subjects))
        self._waiting = waiting

    def _latest(self, n: int) -> int:
        """Replacing one saying of a thing replaces all its sayings until then."""
        return self._sayings.get((self.items[n].speaker, fingerprint(self.items[n].text)), n)

    def _odds(self, n: int, subjects: Subjects) -> dict[int, float]:
        if (known := self.links.get(self._names[n])) is not None:
            return {self._played[name]: odds for name, odds in known.items() if name in self._played}
        if (item := self.items[n]).revises == RETRACTS:
            held = subjects.holding((wish := Wish.of(item)).words)
            olds = {old: self.items[old] for each in held for old in (*self.was.get(each, ()), each)}
            odds = dict.fromkeys(wish.takes(olds), 1.0)
        else:
            odds = {old: round(each, 3) for old, each in subjects.revised(subject_of(item)).items()}
        self.links[self._names[n]] = {self._names[old]: each for old, each in odds.items()}
        return odds

    def _retract(self, taken: list[int]) -> list[int]:
        """An old value that is taken back is no longer shown beside the new one."""
        if any(old in self.successors for old in taken):
            self.was = {n: [old for old in olds if old not in taken] for n, olds in self.was.items()}
        return taken

    def _guess(self, n: int, odds: dict[int, float]) -> list[int]:
        new, sure = self.items[n], []
        today = _day(new.at, self._zone)
        for old in sorted(odds, key=odds.__getitem__, reverse=True)[:_MOST_LINKS]:
            earlier = self.items[old]
            if may_end(earlier, new):
                self.suspicions[old] = max(odds[old], self.suspicions.get(old, 0))
            is_past = earlier.kind == "event" and is_over(earlier, new.at, today)
            if is_past or odds[old] < least_to_join(earlier, new):
                continue
            if new.kind == "outcome" and earlier.kind in RESULT_KINDS and odds[old] < SURE:
                continue  # work is shown in order anyway
            is_guarded = earlier.weight >= HEALTH or earlier.pinned
            if is_hearsay(new, earlier):
                has_another_value = bool(subject_of(new).values - subject_of(earlier).values)
                if has_another_value and not is_guarded and earlier.kind != "preference":
                    self._doubt(old, n, odds[old])
            elif new.weight <= ASIDE:
                if new.revises >= MAY_END:
                    self._doubt(old, n, odds[old])
            elif is_guarded or odds[old] < least_to_end(earlier, new, today):
                self._doubt(old, n, odds[old])
                if not is_guarded and is_a_new_figure(earlier, new, odds[old]):
                    # The old one will be left to recall, so the new one must not fade too.
                    self.items[n] = self.items[n]._replace(weight=max(self.items[n].weight, earlier.weight))
            else:
                sure.append(old)
                is_like = (earlier.kind == "event") == (new.kind == "event") and self._fate(earlier, new) != "done"
                if earlier.kind in STANDING_KINDS and earlier.kind != "preference" and is_like:
                    self.was.setdefault(n, []).append(old)
        return sure

    def _doubt(self, old: int, n: int, odds: float) -> None:
        """An item stands behind one other at most: the likeliest to have put it out of date."""
        while odds >= SURE and self._has_moved_on(old, n):
            old = self.doubters[old][0]  # a third dose goes before the second, even if it is worded like the first
        rival, rivals_odds = self.doubters.get(old, (n, 0))
        new, other = self.items[n], self.items[rival]
        # The parts of a message share its reply, so "the nurse called" can look as likely as the dose after it.
        is_outweighed = new.message == other.message and abs(new.weight - other.weight) > DOUBTFUL
        if new.weight > other.weight if is_outweighed else odds >= rivals_odds:
            self.doubters[old] = n, odds

    def _has_moved_on(self, old: int, n: int) -> bool:
        """Whether other news of health, before `n`, has very likely put it out of date."""
        between, odds = self.doubters.get(old, (n, 0))
        is_of_health = min(self.items[each].weight for each in (old, between)) >= HEALTH
        return odds >= SURE and is_of_health and self.items[between].message != self.items[n].message

    def _fate(self, old: Item, new: Item) -> State:
        if new.state in ("done", "dropped"):
            return new.state
        is_settled = new.kind == "resolved" or old.kind in _OPEN and new.kind != old.kind
        return "done" if is_settled or is_carried_out(old, new) else "replaced"

    def _end(self, old: int, n: int, state: State | None = None) -> None:
        earlier, new = self.items[old], self.items[n]
        if old == n or earlier.state != "current":
            return
        self.successors[old] = n
        self.items[old] = earlier._replace(state=(state := state or self._fate(earlier, new)))
        if state == "replaced" and earlier.kind in STANDING_KINDS and new.kind in STANDING_KINDS:
            self.items[n] = new._replace(weight=max(new.weight, earlier.weight), pinned=new.pinned or earlier.pinned)
