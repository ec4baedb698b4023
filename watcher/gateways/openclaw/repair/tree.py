"""Makes entries a tree that the gateway can walk, in which every tool call has one result.

It keeps a few ids for each entry, and no text.
"""

from collections.abc import Iterator

from processors.turns import short_hash
from watcher.gateways.capabilities import Finding, Note
from watcher.gateways.common.values import Json, as_dict, as_id
from watcher.gateways.openclaw.repair.messages import (
    Call,
    calls_of,
    missing_result,
    result_id,
    set_aside,
    sound_message,
)
from watcher.gateways.openclaw.transcripts.branches import is_aside


class Mender:
    def __init__(self, note: Note, has_ids: bool) -> None:
        """Without `has_ids`, entries are given theirs as a matter of course, not as a repair."""
        self._note, self._has_ids = note, has_ids
        self._line = 0
        self._leaf: str | None = None
        self._names: list[str | None] = [None]  # by place in the original, whose header is at 0
        self._known: set[str] = set()
        self._seen: set[str] = set()  # hashes of whole entries
        self._renamed: dict[str, str] = {}
        self._followed: dict[str, str] = {}  # an entry -> the one that we put right after it
        self._adopted: dict[str, str] = {}  # a parent that had not appeared -> its first child
        self._open: dict[str, list[Call]] = {}  # an entry -> the calls that have no result by then

    def take(self, line: int, original: Json) -> Iterator[Json]:
        self._line = line
        entry = self._usable(original)
        if not entry:
            if (name := as_id(original.get("id"))) and name not in self._known and (parent := self._leaf):
                self._renamed[name] = parent
            self._names.append(None)
            return
        name = entry["id"] = self._name(entry)
        entry["parentId"] = self._parent(entry)
        self._mend_references(entry)
        if entry["type"] == "message":
            yield from self._pair(entry)
        elif waiting := self._open.get(entry["parentId"]):
            self._open[name] = waiting
        self._known.add(name)
        self._names.append(name)
        if entry["type"] == "leaf":
            self._leaf = entry.get("targetId", self._leaf)
        elif not is_aside(entry):
            self._leaf = name
        yield entry

    def finish(self) -> Iterator[Json]:
        return self._answer(self._leaf)

    def _found(self, kind: str, detail: str, lost: bool = False) -> None:
        self._note(Finding(self._line, kind, detail, lost))

    def _usable(self, entry: Json) -> Json:
        if "id" in entry:
            if (whole := short_hash(entry)) in self._seen:
                self._found("entry", "dropped an exact repeat of an earlier entry")
                return {}
            self._seen.add(whole)
        if entry.get("type") != "message":
            return dict(entry)
        message = sound_message(as_dict(entry.get("message")), self._found)
        return entry | {"message": message} if message else {}

    def _name(self, entry: Json) -> str:
        name = entry.get("id")
        if type(name) is str and name and name not in self._known:
            self._renamed.pop(name, None)
            return name
        fresh = self._fresh()
        if as_id(name):
            self._renamed[as_id(name)] = fresh
        if self._has_ids:
            self._found("link", "gave a new id to an entry that had none of its own")
        return fresh

    def _fresh(self) -> str:
        return short_hash("repair", self._line, len(self._known), self._leaf)

    def _parent(self, entry: Json) -> str | None:
        name, stated = entry["id"], as_id(entry.get("parentId"))
        parent = self._renamed.get(stated, stated)
        if name in self._adopted and self._leaf:
            # Its child came first. It stays on the branch, in the place that it has in the file.
            self._followed[self._leaf] = name
            self._found("link", "linked an entry that came after its child to the entry before it")
            return self._leaf
        if parent in self._known:
            while parent in self._followed:
                parent = self._followed[parent]
            if parent != entry["parentId"]:
                self._found("link", "pointed a parent link at the entry that now stands in that place")
            return parent
        if stated:
            self._adopted.setdefault(stated, name)
        if self._has_ids and entry.get("parentId", "") != self._leaf:
            self._found("link", "linked an entry whose parent is missing to the entry before it")
        return self._leaf

    def _mend_references(self, entry: Json) -> None:
        if entry["type"] == "leaf" and entry.get("targetId") is not None:
            if (target := as_id(entry["targetId"])) not in self._known or target != entry["targetId"]:
                entry["targetId"] = self._leaf
                self._found("link", "a change of branch named a missing entry; the branch now goes on as it was")
        elif entry["type"] == "compaction":
            self._mend_first_kept(entry)

    def _mend_first_kept(self, entry: Json) -> None:
        """The gateway hides all that precedes a compaction whose first kept entry is missing."""
        kept, place = as_id(entry.get("firstKeptEntryId")), entry.pop("firstKeptEntryIndex", None)
        if type(place) is int and not kept:
            entry["firstKeptEntryId"] = next(filter(None, self._names[max(place, 0) :]), entry["id"])
            if self._has_ids:
                self._found("link", "a compaction named its first kept entry by place; it now names its id")
        elif kept not in self._known and kept != entry["id"]:
            first = next(filter(None, self._names), entry["id"])
            entry["firstKeptEntryId"] = self._adopted.get(kept) or self._renamed.get(kept) or first
            self._found("link", "a compaction's first kept entry is missing; it now keeps from the nearest known one")

    def _pair(self, entry: Json) -> Iterator[Json]:
        message, waiting = entry["message"], self._open.get(entry["parentId"], [])
        if message["role"] == "toolResult":
            answered = next((call for call in waiting if call.id == result_id(message)), None)
            waiting = [call for call in waiting if call is not answered]
            if not answered:
                set_aside(entry)
                self._found("tool", "a tool result has no call; it is now a custom entry, which no model is sent")
        elif message.get("provider") != "openclaw" and not is_aside(entry):  # the gateway may speak during a call
            for result in self._answer(entry["parentId"]):
                entry["parentId"] = result["id"]
                yield result
            waiting = calls_of(entry, self._line)
        if waiting:
            self._open[entry["id"]] = waiting

    def _answer(self, parent: str | None) -> Iterator[Json]:
        for call in self._open.get(parent or "", []):
            name = self._fresh()
            self._note(Finding(call.line, "tool", "a tool call has no result; added one that says so"))
            self._known.add(name)
            yield missing_result(call) | {"id": name, "parentId": parent}
            parent = name
