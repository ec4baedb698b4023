"""Items as the bullets of a daily note, and back."""

import re
from collections.abc import Iterable

from processors.inert import inert_line
from processors.memory.layout import LIST_MARK, entries, unwrapped
from processors.needle import Needle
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
    "todo": "To do: ",
}
_ASSISTANT = "Assistant: "
_WHEN = re.compile(r"For (20\d\d-\d\d-\d\d(?: \d\d:\d\d)?)(?: to (20\d\d-\d\d-\d\d))?: ")
_SAID = re.compile(r"[^:]{1,60} said: ")


def bullet(item: Item) -> str:
    if item.speaker not in ("", "assistant"):
        label = f"{item.speaker} said: "
    else:
        label = LABELS.get(item.kind, _ASSISTANT if item.speaker else "")
    when = f"For {item.due.replace('T', ' ')}{f' to {item.until}' if item.until else ''}: " if item.due else ""
    return f"- {inert_line(when + label + item.text)}"


def item_from(line: str, at: int) -> Item:
    """The item that a bullet shows, as far as the bullet tells."""
    text = unmarked(line)
    if when := _WHEN.match(text):
        item = item_from(text[when.end() :], at)
        kind: Kind = "todo" if item.kind == "remaining" else "event"
        return item._replace(kind=kind, due=when[1].replace(" ", "T"), until=when[2] or "")
    if text.startswith(_ASSISTANT):
        return Item("outcome", text.removeprefix(_ASSISTANT), at, "", speaker="assistant")
    for kind, label in LABELS.items():
        if text.startswith(label):
            return Item(kind, text.removeprefix(label), at, "")
    return Item("fact", text, at, "")


def unmarked(line: str) -> str:
    mark = LIST_MARK.match(line)
    return line[mark.end() if mark else 0 :].strip()


def bullets(body: str) -> list[str]:
    return [unwrapped(entry) for entry in entries(body) if LIST_MARK.match(entry)]


def note(local_time: str, lines: Iterable[str]) -> str:
    return "\n".join([f"## {local_time} Conversation notes", *lines])


def without(body: str, unwanted: Iterable[str]) -> str:
    """The body less these lines; empty once only headings are left."""
    if not (dropped := {line.strip() for line in unwanted}):
        return _unless_only_headings(body.split("\n"))
    kept = (entry for entry in entries(body) if unwrapped(entry) not in dropped)
    return _unless_only_headings([line for entry in kept for line in entry.split("\n") if line.strip() not in dropped])


def without_needle(body: str, needle: Needle) -> str:
    """The body less each sentence that holds the needle. The rest of its bullet stays."""
    if not needle.is_in(body):
        return body
    kept = []
    for entry in entries(body):
        line = unwrapped(entry)
        if not needle.is_in(line):
            kept.append(entry)
            continue
        text = item_from(line, 0).text
        label = line.removesuffix(text) + (said[0] if (said := _SAID.match(text)) else "")
        if not needle.is_in(label) and (rest := needle.cut_from(line.removeprefix(label))):
            kept.append(label + rest)
    return needle.cut_from(_unless_only_headings(kept))


def _unless_only_headings(lines: list[str]) -> str:
    return "\n".join(lines) if any(line.strip() and not line.startswith("#") for line in lines) else ""


def shows(line: str, item: Item) -> bool:
    """Whether this bullet is the item's, whatever its label."""
    return unmarked(line) == unmarked(bullet(item)) or item_from(line, 0).text in (item.text, inert_line(item.text))
