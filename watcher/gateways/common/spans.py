"""Stretches of text between two marks that the gateway, a plugin or the model put there."""

import re
from typing import NamedTuple


class Span(NamedTuple):
    opening: str
    closing: re.Pattern[str]
    open_ended: bool  # with no closing mark it runs to the end; otherwise it is then ordinary text

    def end(self, text: str, start: int) -> int | None:
        if closed := self.closing.search(text, start):
            return closed.end()
        return len(text) if self.open_ended else None


def span(opening: str, closing: str, open_ended: bool = False) -> Span:
    return Span(opening, re.compile(closing), open_ended)


def without(text: str, spans: tuple[Span, ...]) -> str:
    for each in spans:
        if each.opening not in text:
            continue
        kept, place = [], 0
        while (start := text.find(each.opening, place)) >= 0 and (end := each.end(text, start)) is not None:
            kept.append(text[place:start])
            place = end
        text = "".join(kept) + text[place:]
    return text
