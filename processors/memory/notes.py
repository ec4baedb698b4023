"""Items as the bullets of a daily note, and back."""

import re
from collections.abc import Iterable

from processors.inert import inert_line
from processors.items import wording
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
_CHECKBOX = re.compile(r"\[([ xX])\] +(?=\S)")
_STRUCK = re.compile(r"~~([^~]+)~~$")
_SAID = re.compile(r"[^:]{1,60} said: ")
_ROLE = re.compile(r"^(?:user|assistant|\d{4}-\d\d-\d\d(?:, assistant)?): ")  # in merged files and derived ones
_HEADING = re.compile(r"## \d\d:\d\d Conversation notes$")
_OUR_WORDS = " ".join([*LABELS.values(), *wording.LABELS, "Conversation notes; user: For said: Asked to remember, on"])


def bullet(item: Item) -> str:
    if item.speaker not in ("", "assistant"):
        label = f"{item.speaker} said: "
    else:
        label = LABELS.get(item.kind, _ASSISTANT if item.speaker else "")
    when = f"For {item.due.replace('T', ' ')}{f' to {item.until}' if item.until else ''}: " if item.due else ""
    line = inert_line(when + label + item.text)
    return f"- \\{line}" if _CHECKBOX.match(line) or _STRUCK.match(line) else f"- {line}"


def item_from(line: str, at: int) -> Item:
    """The item that a bullet shows, as far as the bullet tells."""
    text = unmarked(line)
    if box := _CHECKBOX.match(text):
        item = _labelled(text[box.end() :], at)
        item = item._replace(kind="todo") if item.kind == "fact" else item
        return item if box[1] == " " else item._replace(state="done")
    if struck := _STRUCK.match(text):
        return _labelled(struck[1], at)._replace(state="dropped")
    return _labelled(text, at)


def _labelled(text: str, at: int) -> Item:
    if when := _WHEN.match(text):
        item = _labelled(text[when.end() :], at)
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


def holds(body: str, needle: Needle) -> bool:
    """Our own labels do not count, or to forget "Stan" would take all that the assistant said."""
    if not needle.is_in(body) or not needle.is_in(_OUR_WORDS):
        return needle.is_in(body)
    lines = (unwrapped(entry) for entry in entries(body) if not _HEADING.match(entry))
    texts = (item_from(line, 0).text for line in lines)
    return any(needle.is_in(wording.unlabelled(_ROLE.sub("", text).replace(" said: ", "\n", 1))) for text in texts)


def text_without(text: str, needle: Needle) -> str:
    """An item's text less each sentence of its own that holds the needle, and each addition that does."""
    kept = wording.without(text, needle.cut_from, lambda added: needle.is_in(added.words))
    return kept if needle.is_in(_OUR_WORDS) else needle.cut_from(kept)  # it may run into an addition


def without_needle(body: str, needle: Needle) -> str:
    """The body less each sentence that holds the needle. The rest of its bullet stays."""
    if not holds(body, needle):
        return body
    kept = []
    for entry in entries(body):
        label, text = _parted(unwrapped(entry))
        if not holds(entry, needle):
            kept.append(entry)
        elif not holds(label, needle) and (rest := text_without(text, needle)):
            kept.append(label + rest)
    rest = _unless_only_headings(kept)
    return needle.cut_from(rest) if holds(rest, needle) else rest


def _parted(line: str) -> tuple[str, str]:
    """A line's label, with the name of another speaker, and its text."""
    text = item_from(line, 0).text
    text = text[said.end() :] if (said := _SAID.match(text) or _ROLE.match(text)) else text
    return line.removesuffix(text), text


def _unless_only_headings(lines: list[str]) -> str:
    return "\n".join(lines) if any(line.strip() and not line.startswith("#") for line in lines) else ""


def shows(line: str, item: Item) -> bool:
    """Whether this bullet is the item's, whatever its label."""
    return unmarked(line) == unmarked(bullet(item)) or item_from(line, 0).text in (item.text, inert_line(item.text))
