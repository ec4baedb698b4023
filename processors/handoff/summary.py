"""The gateway's own compaction summary: which one is worth carrying, and how it is shown."""

import re

from processors.handoff.inputs import Occasion, Past
from processors.handoff.text import clip, moment, size
from processors.inert import inert_text
from processors.turns import DAY, Summary

_LIFETIME = 7 * DAY
_SHORTEST_EXCERPT = 200

# What the gateway appends whether or not its model wrote anything.
_APPENDIX = (
    r"(?ms)^## (?:Recent turns preserved verbatim|Tool Failures)\b.*?(?=^## |^\*\*Turn Context|\Z)"
    r"|^<(read-files|modified-files|workspace-critical-rules)>.*?(?:</\1>|\Z)"
    r'|^(?:## )?Latest user request context:?\n"[^\n]*'
)
_SPLIT_TURN = "**Turn Context (split turn):**"
_EMPTY_LINE = (
    r"(?i)#+ .*|\*\*[^*]*(?::\*\*|\*\*:)|\W*+(?:(?:\d\.|x\])\W*+)?(?:"
    r"n/a|nothing|none(?: \w+){0,2}|no prior history|no summary(?: available)?|无|keine"
    r"|no (?:conversation|messages)\b.{0,80}|the conversation (?:is|was) empty.{0,80}"
    r"|context contained \d+ messages.{0,40}summary unavailable.{0,40})?\W*+"
)


def usable_summary(past: Past, occasion: Occasion) -> Summary | None:
    """The newest summary of the last week that says anything."""
    for summary in sorted(past.summaries, key=lambda summary: (summary.at, summary), reverse=True):
        if occasion.at - summary.at <= _LIFETIME and _says_anything(summary.text):
            return summary
    return None


def render_summary(summary: Summary, occasion: Occasion, room: int) -> str:
    """The whole summary if it fits in `room`, else its start and end, else nothing."""
    until = moment(summary.at, occasion)
    heading = f"\n\n# The gateway's summary of the talk up to {until} (anything said since overrides it)\n"
    whole = text = inert_text(_without_skeleton(summary.text))
    limit = room - len(heading)
    while (excess := size(heading + text) - room) > 0:
        if limit < _SHORTEST_EXCERPT:
            return ""
        text = inert_text(clip(whole, limit))
        limit -= max(10, min(excess, limit // 10))
    return heading + text


def _says_anything(text: str) -> bool:
    return not all(re.fullmatch(_EMPTY_LINE, line.strip()) for line in re.sub(_APPENDIX, "", text).splitlines())


def _without_skeleton(text: str) -> str:
    """An empty form ahead of the real text would tell the agent that there is "No prior history"."""
    form, heading, rest = text.partition(_SPLIT_TURN)
    return text if _says_anything(form) else heading + rest
