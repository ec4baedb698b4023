"""The entries of a live transcript that the gateway sends to the model."""

from pathlib import Path
from typing import NamedTuple

from watcher.errors import HoldoverError
from watcher.gateways.capabilities import Busy
from watcher.gateways.common.parsing import parse
from watcher.gateways.common.values import Json, as_dict, as_id
from watcher.gateways.openclaw.transcripts.branches import is_aside


class NotBetweenTurns(Busy):
    def __init__(self, key: str, cause: str) -> None:
        super().__init__(f"cannot write to the transcript of {key} now: {cause}", "Try again after its next reply.")


class ActiveBranch(NamedTuple):
    session_id: str
    root: str
    leaf: str
    newest_compaction: Json
    own_compaction: Json  # the newest that is not ours
    was_injected: bool


def is_ours(entry: Json) -> bool:
    return "holdover" in as_dict(entry.get("details"))


def read_branch(path: Path, key: str) -> ActiveBranch:
    """Stricter than reading for notes: a wrong guess about the gateway's branch would hide turns from the model."""
    header: Json = {}
    last: Json = {}
    message: Json = {}
    parents: dict[str, object] = {}
    compactions: dict[str, Json] = {}
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if not line.endswith(b"\n"):
                raise NotBetweenTurns(key, "its last line is unfinished")
            found, lost = parse(line) if line.strip() else ([], False)
            if lost or len(found) > 1:
                raise _unsound(path, f"line {number} is damaged")
            for last in found:
                header = header or last
                parents[as_id(last.get("id"))] = last.get("parentId", "")
                if last.get("type") == "message":
                    message = as_dict(last.get("message"))
                elif last.get("type") == "compaction":
                    compactions[as_id(last.get("id"))] = last
    if (message.get("role"), message.get("stopReason")) != ("assistant", "stop"):
        raise NotBetweenTurns(key, "its last turn has no finished reply")
    if last.get("type") == "leaf" or is_aside(last):
        raise NotBetweenTurns(key, "it has just changed branches")
    if (header.get("type"), header.get("version")) != ("session", 3):
        raise _unsound(path, "it has no header of format 3")
    names = _ancestry(path, parents, as_id(last.get("id")))
    on_branch = [compactions[name] for name in names if name in compactions]
    return ActiveBranch(
        session_id=as_id(header.get("id")),
        root=names[-1],
        leaf=names[0],
        newest_compaction=next(iter(on_branch), {}),
        own_compaction=next((entry for entry in on_branch if not is_ours(entry)), {}),
        was_injected=any(map(is_ours, compactions.values())),
    )


def _ancestry(path: Path, parents: dict[str, object], leaf: str) -> list[str]:
    names: list[str] = []
    name: object = leaf
    while name is not None:
        if not (isinstance(name, str) and name and name in parents):
            raise _unsound(path, "its parent links are broken")
        names.append(name)
        name = parents.pop(name)
    return names


def _unsound(path: Path, cause: str) -> HoldoverError:
    return HoldoverError(
        f"cannot inject into {path}: {cause}", "It was not changed. `holdover install` hands over without writing it."
    )
