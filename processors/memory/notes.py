"""Items as the bullets of a daily note, and back."""

import re
from collections.abc import Iterable

from processors.inert import inert_line
from processors.turns import Item, Kind

LABELS: dict[Kind, str] = {
    "ask": "Open ask: ",
    "task": "Asked: ",
    "blocker": "Blocked: ",
    "goal": "Goal: ",
    "state": "State: ",
    "progress": "In progress: ",
    "resolved": "Resolved: ",
    "remaining": "To do: ",
}
_ASSISTANT = "Assistant: "
_LIST_MARK = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+")


def bullet(item: Item) -> str:
    if item.speaker not in ("", "assistant"):
        label = f"{item.speaker} said: "
    else:
        label = LABELS.get(item.kind, _ASSISTANT if item.speaker else "")
    return f"- {inert_line(label + item.text)}"


def item_from(line: str, at: int) -> Item:
    """The item that a bullet shows, as far as the bullet tells."""
    text = unmarked(line)
    if text.startswith(_ASSISTANT):
        return Item("outcome", text.removeprefix(_ASSISTANT), at, "", speaker="assistant")
    for kind, label in LABELS.items():
        if text.startswith(label):
            return Item(kind, text.removeprefix(label), at, "")
    return Item("fact", text, at, "")


def unmarked(line: str) -> str:
    mark = _LIST_MARK.match(line)
    return line[mark.end() if mark else 0 :].strip()


def bullets(body: str) -> list[str]:
    return [line.strip() for line in body.split("\n") if _LIST_MARK.match(line)]


def note(local_time: str, lines: Iterable[str]) -> str:
    return "\n".join([f"## {local_time} Conversation notes", *lines])


def without(body: str, unwanted: Iterable[str]) -> str:
    """The body less these lines; empty once only headings are left."""
    dropped = {line.strip() for line in unwanted}
    kept = [line for line in body.split("\n") if line.strip() not in dropped]
    return "\n".join(kept) if any(line.strip() and not line.startswith("#") for line in kept) else ""


def shows(line: str, item: Item) -> bool:
    """Whether this bullet is the item's, whatever its label."""
    return unmarked(line) == unmarked(bullet(item)) or item_from(line, 0).text in (item.text, inert_line(item.text))
