"""Which entries of a transcript's tree are on the active branch."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass, field

from watcher.gateways.common.values import Json, as_id

_REMEMBERED = 16
_ROOT = -1
_BOUNDARIES = ("session", "reset")


def is_aside(entry: Json) -> bool:
    return entry.get("appendMode") == "side"


@dataclass(slots=True)
class Line:
    """Checks, in constant space, that a transcript goes on in a straight line."""

    leaf: str = ""
    beside: list[str] = field(default_factory=list)  # entries that hang off the leaf without moving it

    def continues(self, entry: Json) -> bool:
        """False if the branch may have moved; only the whole tree can tell that from a gap."""
        if "id" not in entry:
            return True
        kind, name = entry.get("type"), as_id(entry["id"])
        if kind == "leaf":
            target = as_id(entry.get("targetId"))
            if target != self.leaf:
                self.leaf, self.beside = target, [name]
                return False
        elif kind in _BOUNDARIES or ("parentId" in entry and not is_aside(entry)):
            parent = as_id(entry.get("parentId"))
            straight = parent == self.leaf or not parent or parent in self.beside or kind in _BOUNDARIES
            self.leaf, self.beside = name, []
            return straight
        self.beside = [*self.beside[-_REMEMBERED:], name]
        return True


class Tree:
    """The skeleton of a whole transcript. Entries are numbered in stored order."""

    def __init__(self, entries: Iterable[Json]) -> None:
        self.moved = False
        self._parents = array("q")
        self._numbers: dict[str, int] = {}
        self._attached: set[int] = set()  # entries with no parentId, which share the fate of the one before
        self._asides: set[int] = set()
        self._leaf = self._floor = _ROOT
        for entry in entries:
            self._add(entry)
        self._active = self._walk()
        self._numbers.clear()

    def is_active(self, number: int) -> bool:
        return number >= len(self._active) or bool(self._active[number])

    def _add(self, entry: Json) -> None:
        number, kind, parent = len(self._parents), entry.get("type"), self._leaf
        if kind in _BOUNDARIES:
            self._leaf = self._floor = number
        elif kind == "leaf":
            self._move(entry)
            parent = self._leaf
            self._attached.add(number)
        elif is_aside(entry):
            parent = self._find(entry.get("parentId"))
            self._asides.add(number)
        elif "parentId" not in entry or "id" not in entry:
            self._attached.add(number)
        else:
            named = self._find(entry["parentId"])
            parent = self._leaf if named in self._asides else named
            self.moved |= parent != self._leaf
            self._leaf = number
        self._parents.append(parent)
        if name := as_id(entry.get("id")):
            self._numbers[name] = parent if number in self._attached else number

    def _find(self, name: object) -> int:
        """A parent that is missing, comes later or lies before the last reset means the leaf, so no cycle can form."""
        number = self._numbers.get(as_id(name), self._leaf)
        return number if number >= self._floor else self._leaf

    def _move(self, entry: Json) -> None:
        target = self._floor if entry.get("targetId", "") is None else self._find(entry.get("targetId"))
        self.moved |= target != self._leaf
        self._leaf = target

    def _walk(self) -> bytearray:
        active = bytearray(len(self._parents))
        number = self._leaf
        while number != _ROOT:
            active[number] = True
            number = self._parents[number]
        for number in self._attached:
            anchor = self._parents[number]
            active[number] = anchor == _ROOT or active[anchor]
        return active
