"""Markup that plugins and models leave in a message, whichever gateway stores it."""

import re

from processors.memory.slugs import TEMPLATE_TOKEN
from watcher.gateways.common.spans import span, without

_THOUGHT_TAGS = ("think", "thinking", "thought", "antthinking", "reasoning", "REASONING_SCRATCHPAD")
_CALL_TAGS = (
    *("tool_call", "tool_calls", "tool_use", "tool_result", "tool_response", "minimax:tool_call"),
    *("function_call", "function_calls", "function_results"),
)
_NOT_SAID = (
    *(span(f"<{tag}>", f"</{tag}>") for tag in (*_THOUGHT_TAGS, *_CALL_TAGS)),
    span("<function=", "</function>"),
    span('<invoke name="', "</invoke>"),
    span("[TOOL_CALL]", r"\[/TOOL_CALL\]"),
    span("<|tool_calls_section_begin|>", r"<\|tool_calls_section_end\|>", open_ended=True),
    span("<｜tool▁calls▁begin｜>", "<｜tool▁calls▁end｜>", open_ended=True),
    span("<|channel|>analysis", r"<\|end\|>", open_ended=True),
)
_CUT_OFF = re.compile(rf"^[ \t]*<(?:{'|'.join(_THOUGHT_TAGS + _CALL_TAGS)})>|^<function=", re.MULTILINE)
# Some models' templates open the thought themselves, so the reply only closes it.
_THOUGHT_END = re.compile(rf"^</(?:{'|'.join(_THOUGHT_TAGS)})>|</think>$", re.MULTILINE)
# HTML's own tags are single words, so pasted HTML stays.
_PLUGIN_TAG = re.compile(
    r"<([A-Za-z][A-Za-z0-9]*+[-_][\w-]{1,60}|memory|memories|context|recall)(?: [^<>\n]{0,500}?)?(/)?>"
)
_CONTEXT_TAG = re.compile(r"^<[\w-]{0,40}(?:memor|context|recall|reminder)", re.MULTILINE | re.IGNORECASE)
_LINE_END = re.compile(r"[ \t]*(?:\n|\Z)")


def plugin_block_end(text: str, place: int) -> int | None:
    """Where the element that starts here ends, if it has a made-up name and its lines to itself."""
    if not (tag := _PLUGIN_TAG.match(text, place)):
        return None
    end = tag.end()
    if not tag[2]:
        closing = f"</{tag[1]}>"
        if (found := text.find(closing, end)) < 0:
            return None
        end = found + len(closing)
    return end if _LINE_END.match(text, end) else None


def without_plugin_blocks(text: str) -> str:
    """Any such element at the head of a message goes; further down, only one whose name speaks of context."""
    while end := plugin_block_end(text, 0):
        text = text[end:].lstrip()
    kept, place = [], 0
    while (tag := _CONTEXT_TAG.search(text, place)) and (end := plugin_block_end(text, tag.start())):
        kept.append(text[place : tag.start()])
        place = end
    return "".join(kept) + text[place:]


def without_tokens(text: str) -> str:
    """A chat template's tokens go, and the sentences beside them stay."""
    return TEMPLATE_TOKEN.sub("\n", text) if "<" in text or "[" in text else text


def spoken_part(reply: str) -> str:
    """A reply without thinking, or tool calls that the model wrote out as text."""
    if "<" not in reply and "[" not in reply:
        return reply
    reply = _THOUGHT_END.split(without(reply, _NOT_SAID))[-1]
    if cut := _CUT_OFF.search(reply):
        reply = reply[: cut.start()] + reply[cut.end() :].partition("<final>")[2]
    return without_tokens(reply.replace("<|channel|>final", ""))
