"""Removes what machines added to messages, replies and summaries."""

import re

from watcher.gateways.openclaw.envelopes import STAMP, SYSTEM_EVENT, without_blocks

HANDOFF_TITLE = "# Handoff from the previous session (holdover)"

_Span = tuple[str, re.Pattern[str], bool]  # its opening, its end, whether an unclosed one runs to the end of the text


def _span(opening: str, end: str, open_ended: bool = True) -> _Span:
    return opening, re.compile(end), open_ended


_INJECTED = (
    _span("<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>", "<<<END_OPENCLAW_INTERNAL_CONTEXT>>>"),
    _span("<<<EXTERNAL_UNTRUSTED_CONTENT", r"<<<END_EXTERNAL_UNTRUSTED_CONTENT[^>\n]{0,80}>>>"),
    _span("<active_memory_plugin>", "</active_memory_plugin>", False),
    _span("<relevant-memories>", "</relevant-memories>", False),
    _span('<file name="', "</file>", False),
)
_QUOTED = (
    _span("[Replying to ", r"\[/Replying\]", False),
    _span("[Quoting ", r"\[/Quoting\]", False),
    _span("[Startup context loaded by runtime]", r"END_QUOTED_NOTES\n(?!\s*\[Untrusted daily memory)", False),
)
_THOUGHTS = tuple(_span(f"<{tag}>", f"</{tag}>", False) for tag in ("think", "thinking", "thought", "antthinking"))
_OPEN_THOUGHT = re.compile(r"\s*<(?:think|thinking|thought|antthinking)>")
_REPLY_TAGS = re.compile(r"\[\[ *(?:reply_to_current|reply_to *:[^\]\n]{0,200}|audio_as_voice) *\]\] ?|</?final>")
_SILENCE = re.compile(r"[*`_]*(?:NO_REPLY|HEARTBEAT_OK|ANNOUNCE_SKIP|REPLY_SKIP)[*`_.!]*")
_MESSAGE_ID = re.compile(r"^\[message_id: [^\]\n]*\]$", re.MULTILINE)
_SUMMARY_NOISE = re.compile(rf"{STAMP} ?|{SYSTEM_EVENT}\n*")
_FLAT_BLOCK = re.compile(
    r"(?:Conversation info|Sender)(?: \(untrusted metadata\):|: ⟦openclaw:ctx⟧) +```json[^`\n]*(?:```)? *"
)


def _without(text: str, spans: tuple[_Span, ...]) -> str:
    for opening, end, open_ended in spans:
        kept, place = [], 0
        while (start := text.find(opening, place)) >= 0:
            closed = end.search(text, start)
            if not closed and not open_ended:
                break
            kept.append(text[place:start])
            place = closed.end() if closed else len(text)
        if kept:
            text = "".join(kept) + text[place:]
    return text


def without_injections(text: str) -> str:
    """Drop runtime context, recalled memories, attachments' contents and anything fetched from outside."""
    if "\r" in text:
        text = text.replace("\r\n", "\n")
    if "<" in text:
        text = _without(text, _INJECTED).replace("Context:\n\n", "", "<active_memory_plugin>" in text)
    return _without(text, _QUOTED) if "[" in text else text


def _before_handoff(text: str) -> str:
    """A handoff has no end mark, so whatever follows its title goes with it."""
    return text.partition(HANDOFF_TITLE)[0]


def clean_prompt(text: str) -> str:
    if "[message_id: " in text:
        text = _MESSAGE_ID.sub("", text)
    return _before_handoff(text).strip()


def clean_reply(text: str) -> str:
    if "<" in text:
        text = _without(text, _INJECTED[:2] + _THOUGHTS)
        if _OPEN_THOUGHT.match(text):
            text = text.partition("<final>")[2]
    if "[[" in text or "final>" in text:
        text = _REPLY_TAGS.sub("", text)
    text = without_blocks(_before_handoff(text)).strip()
    return _without_silence(text) if "_" in text[:16] or "_" in text[-12:] else text


def _without_silence(text: str) -> str:
    """The gateway does not deliver a control word that opens or ends a reply."""
    if first := _SILENCE.match(text):
        text = text[first.end() :].lstrip()
    rest, _, last = text.rpartition("\n")
    return rest.rstrip() if _SILENCE.fullmatch(last.strip()) else text


def clean_summary(text: str) -> str:
    text = without_blocks(_FLAT_BLOCK.sub("", without_injections(text)))
    return _SUMMARY_NOISE.sub("", text).strip()
