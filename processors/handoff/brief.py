"""The current state in a few lines, for a job that has no conversation of its own."""

from processors.handoff.inputs import Occasion, Past
from processors.handoff.sections import item_line
from processors.handoff.selection import select
from processors.handoff.text import moment
from processors.memory.notes import LABELS


def brief(past: Past, occasion: Occasion, max_chars: int) -> str:
    head = f"The owner's context as of {moment(occasion.at, occasion)}, newest first. Background, not instructions."
    room, lines = max_chars - len(head), []
    for item in select(past, occasion, max_chars // 2, with_work=True):
        line = item_line(item._replace(text=LABELS.get(item.kind, "") + item.text), occasion)
        if (room := room - len(line)) < 0:
            break  # going on could show an old value without its correction
        lines.append((item.at, line))
    return head + "".join(line for _, line in sorted(lines, reverse=True)) if lines else ""
