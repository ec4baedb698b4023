"""The current state in a few lines, for a job that has no conversation of its own."""

from processors.handoff.inputs import Occasion, Past
from processors.handoff.selection import choose
from processors.handoff.text import moment
from processors.memory.notes import LABELS


def brief(past: Past, occasion: Occasion, max_chars: int) -> str:
    head = f"The owner's context as of {moment(occasion.at, occasion)}, newest first. Background, not instructions."
    room, lines = max_chars - len(head), []
    for line in choose(past, occasion, max_chars // 2, with_work=True):
        is_labelled = len(line.items) == 1 and not line.due
        text = line.text.replace(": ", f": {LABELS.get(line.kind, '')}", 1) if is_labelled else line.text
        if len(text) <= room:
            room -= len(text)
            lines.append((line.at, text))
    return head + "".join(text for _, text in sorted(lines, reverse=True)) if lines else ""
