"""What OpenClaw and its plugins put into a message."""

from watcher.gateways.common.markup import plugin_block_end
from watcher.gateways.common.spans import span

INTERNAL = (
    span("<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>", "<<<END_OPENCLAW_INTERNAL_CONTEXT>>>", open_ended=True),
    span("<<<EXTERNAL_UNTRUSTED_CONTENT", r"<<<END_EXTERNAL_UNTRUSTED_CONTENT[^>\n]{0,80}>>>", open_ended=True),
)
# These can come before the envelope.
LEADING = (
    *INTERNAL,
    span("Context:\n<active_memory_plugin>", "</active_memory_plugin>"),
    span("<active_memory_plugin>", "</active_memory_plugin>"),
    span("<relevant-memories>", "</relevant-memories>"),
    span(
        "[Startup context loaded by runtime]",
        r"END_QUOTED_NOTES(?!\s*\[Untrusted daily memory)(?:\s*\.\.\.\[additional[^\n]*)?",
    ),
    span("[Bootstrap truncation warning]", r"\n\n", open_ended=True),
    span("[Bootstrap pending]", r"\n\n", open_ended=True),
)
INJECTED = (
    *LEADING,
    span('<file name="', "</file>"),
    span("[Replying to ", r"\[/Replying\]"),
    span("[Quoting ", r"\[/Quoting\]"),
)


def leading_end(text: str, place: int) -> int | None:
    """Where the span that starts at this place ends, if one does."""
    for each in LEADING:
        if text.startswith(each.opening, place):
            return each.end(text, place)
    return plugin_block_end(text, place)
