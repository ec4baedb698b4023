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


def _span(opening: str, closing: str, open_ended: bool = False) -> Span:
    return Span(opening, re.compile(closing), open_ended)


INTERNAL = (
    _span("<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>", "<<<END_OPENCLAW_INTERNAL_CONTEXT>>>", open_ended=True),
    _span("<<<EXTERNAL_UNTRUSTED_CONTENT", r"<<<END_EXTERNAL_UNTRUSTED_CONTENT[^>\n]{0,80}>>>", open_ended=True),
)
# These can come before the envelope.
LEADING = (
    *INTERNAL,
    _span("Context:\n<active_memory_plugin>", "</active_memory_plugin>"),
    _span("<active_memory_plugin>", "</active_memory_plugin>"),
    _span("<relevant-memories>", "</relevant-memories>"),
    _span(
        "[Startup context loaded by runtime]",
        r"END_QUOTED_NOTES(?!\s*\[Untrusted daily memory)(?:\s*\.\.\.\[additional[^\n]*)?",
    ),
    _span("[Bootstrap truncation warning]", r"\n\n", open_ended=True),
)
INJECTED = (
    *LEADING,
    _span('<file name="', "</file>"),
    _span("[Replying to ", r"\[/Replying\]"),
    _span("[Quoting ", r"\[/Quoting\]"),
)
THOUGHTS = tuple(_span(f"<{tag}>", f"</{tag}>") for tag in ("think", "thinking", "thought", "antthinking"))


def without(text: str, spans: tuple[Span, ...]) -> str:
    for span in spans:
        if span.opening not in text:
            continue
        kept, place = [], 0
        while (start := text.find(span.opening, place)) >= 0 and (end := span.end(text, start)) is not None:
            kept.append(text[place:start])
            place = end
        text = "".join(kept) + text[place:]
    return text


def leading_end(text: str, place: int) -> int | None:
    """Where the span that starts at this place ends, if one does."""
    for span in LEADING:
        if text.startswith(span.opening, place):
            return span.end(text, place)
    return None
