"""Replace secrets with placeholders, and leave every other exact value alone.

This runs on every message, so a pattern is compiled and tried only where a cheap search found its cue.
"""

from processors.patterns import compiled
from processors.redact.labels import labelled_secrets
from processors.redact.patterns import Span
from processors.redact.shapes import shaped_secrets

_TERMINAL_CODE = r"\x1b(?:\[[0-9;:?]{0,40}[A-Za-z]|\(B)?"


class Redacted(str):
    """Text that knows what was taken out of it, so that a reply which repeats that can be redacted too."""

    secrets: dict[str, str]  # value -> what it is


def redact(text: str) -> str:
    """The text with each secret replaced by a placeholder such as `[redacted: api key]`. Idempotent."""
    if "\x1b" in text:  # a colour code hides where a secret or its name begins
        text = compiled(_TERMINAL_CODE).sub("", text)
    # Taking one secret out can uncover one that was glued to it.
    secrets: dict[str, str] = {}
    for _ in range(4):
        if not (spans := _secrets(text)):
            break
        secrets |= {text[start:end]: what for start, end, what in spans}
        text = _replace(text, spans)
    if not secrets:
        return text
    redacted = Redacted(text)
    redacted.secrets = secrets
    return redacted


def _replace(text: str, spans: list[Span]) -> str:
    pieces, done = [], 0
    for start, end, what in sorted(spans, key=lambda span: span[0]):
        if start >= done:
            pieces += [text[done:start], f"[redacted: {what}]"]
        done = max(done, end)
    return "".join(pieces) + text[done:]


def _secrets(text: str) -> list[Span]:
    lower = text.replace("İ", "i").lower()  # the one letter whose lower case is longer, which would shift positions
    if not lower.isascii():
        lower = lower.replace("\u00a0", " ").replace("\u202f", " ")  # French sets these before a colon
    return shaped_secrets(text, lower) + labelled_secrets(text, lower)
