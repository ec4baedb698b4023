"""What tool calls leave behind: changed files, and a failure that nothing mended."""

import posixpath
import re
from collections.abc import Sequence

from processors.digest.extractive.exchange import changes_files
from processors.digest.extractive.replies import is_steering
from processors.language.prose import MAX_LINE, clip
from processors.turns import Item, Turn

_MOST_FILES = 30
_TO_DO_LIST = re.compile(r"(?i)(?:^|/)(?:to-?dos?|tasks|reminders)\.(?:md|txt)$")


def changed_files(turns: Sequence[Turn]) -> list[Item]:
    """A few lines that name the files changed last."""
    latest: dict[str, Turn] = {}
    for turn in reversed(turns):
        if turn.path and turn.path not in latest and not turn.failed and changes_files(turn):
            latest.setdefault(clip(" ".join(turn.path.split()), 200), turn)
    if all(map(_TO_DO_LIST.search, latest)):
        return []  # what went on the list is an item already
    groups: list[list[str]] = []
    for path in sorted(list(latest)[:_MOST_FILES]):
        if groups and len(_listing([*groups[-1], path])) <= MAX_LINE:
            groups[-1].append(path)
        else:
            groups.append([path])
    sources = (max((latest[path] for path in group), key=lambda turn: turn.at) for group in groups)
    return [
        Item("file", _listing(group), turn.at, turn.id, 0.4, "assistant", revises=0)
        for group, turn in zip(groups, sources, strict=True)
    ]


def last_failure(turns: Sequence[Turn]) -> list[Item]:
    """The failed call that the talk ends on. After an earlier one, the assistant's own words tell more."""
    if not turns or not (call := turns[-1]).failed or call.role != "tool":
        return []
    head = " ".join(call.text[:200].split())
    subject = " ".join(f"{call.tool or 'A tool call'} {call.path}".split())
    text = f"{subject} failed: {head}" if head and not is_steering(head) else f"{subject} failed"
    return [Item("blocker", clip(text, 240), call.at, call.id, 0.6, "assistant")]


def _listing(paths: list[str]) -> str:
    folder = posixpath.commonprefix(paths).rpartition("/")[0]
    if len(paths) == 1 or len(folder) < 20:
        return f"Changed {', '.join(paths)}"
    return f"Changed in {folder}/: {', '.join(path[len(folder) + 1 :] for path in paths)}"
