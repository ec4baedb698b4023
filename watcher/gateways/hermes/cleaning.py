"""Separates what people and the model said from what Hermes added to it."""

import json
import re

from processors.recalled import without_recalled
from processors.turns import HANDOFF_TITLE
from watcher.gateways.common.markup import spoken_part, without_plugin_blocks, without_tokens
from watcher.gateways.common.values import as_list, as_text, dig

_PARTS = "\0json:"
_SUMMARY_START = re.compile(r"^\[CONTEXT (?:COMPACTION[^\n]*|SUMMARY\]:)", re.MULTILINE)
_SUMMARY_END = "--- END OF CONTEXT SUMMARY"
_MACHINE_PROMPT = re.compile(
    r"\[(?:System: |SYSTEM: |IMPORTANT: |ASYNC DELEGATION|Continuing toward |Background process "
    r"|Your active task list|Session was just handed off|Cron delivery: )"
    r"|You've reached the maximum number of tool-calling iterations|You just executed tool calls but returned"
)
_SKILL = ("[IMPORTANT: The user has invoked the ", "[SYSTEM: The user has invoked the ")
_SKILL_REQUEST = re.compile(
    r"(?:alongside the skill invocation|\nUser instruction): (.*?)(?=\n\n\[(?:Runtime note:|Loaded as part of)|\Z)",
    re.DOTALL,
)
# What other people said in the channel comes before these marks.
_OWN_MESSAGE = re.compile(r"^\[(?:New message|Current addressed message[^\]\n]*)\]\n", re.MULTILINE)
_LEAD_IN = re.compile(
    r'\[Replying to(?: your previous message)?: "'
    r'(?:(?>\[[^\[\]\n]{0,200}\]|.){0,500}?|.{0,500}?)"\]\n\n'  # the quotation may hold a list of strings
    r"|\[The user (?:sent|attached) an image[^\n]*:\n.*?\]\n\[If you need a closer look[^\n]*\]\s*"
    r"|\[(?:System note: |Note: model was just switched|Triggering message id: |The user (?:sent|attached) )"
    r".*?\](?:\s*\n|\s*\Z)"
    r"|\[(?:[A-Z][a-z]{2} \d{4}-\d\d-\d\d \d\d:|\d{4}-\d\d-\d\dT)[^\]\n]*\]\s*",
    re.DOTALL,
)
# None of these has an end mark, so whatever follows goes with it.
_TRAILER = re.compile(
    r"^(?:--- (?:Attached Context|Context Warnings) ---$|\[Content of [^\n]*\]:$|<memory-context>"
    rf"|\[Your active task list|\[System note: |{re.escape(HANDOFF_TITLE)})",
    re.MULTILINE,
)
_SENT = re.compile(r"\[The user (?:sent|attached) (an image)?")
_IMAGE_HINTS = re.compile(
    r"(?:\AWhat do you see in this image\?)?(?:\n{0,2}^\[(?:Image attached(?: at)?: [^\n]*|screenshot|image)\]$)+",
    re.MULTILINE,
)
_PIN = re.compile(
    r"\[The user shared a location pin\.\]\n(?:Venue: (.*)\n)?(?:Address: (.*)\n)?latitude: (.*)\nlongitude: (.*)"
    r"\nMap: .*\nAsk what .*"
)
_SPEAKER = re.compile(r"\[([^\]\n]{1,240})\] ")
_VOICE = re.compile(r'"([^"\n]+)"')
_SILENCE = ("[SILENT]", "NO_REPLY", "(empty)")


def text_of(content: object) -> str:
    """A message with pictures is stored as a list of parts."""
    if isinstance(content, str) and content.startswith(_PARTS):
        try:
            content = json.loads(content.removeprefix(_PARTS))
        except (ValueError, RecursionError):
            return ""
    if isinstance(content, str):
        return content
    parts = (
        as_text(dig(part, "text")) or ("[image]" if "image" in as_text(dig(part, "type")) else "")
        for part in as_list(content)
    )
    return "\n".join(filter(None, parts)).encode("utf-8", "replace").decode()


def is_summary(text: str) -> bool:
    return "[CONTEXT " in text and bool(_SUMMARY_START.search(text))


def summary_in(text: str) -> str:
    """Hermes may merge a summary into a copy of a message, which is read from its original row."""
    return _SUMMARY_START.split(without_recalled(text), maxsplit=1)[-1].partition(_SUMMARY_END)[0].strip()


def clean_prompt(text: str) -> str:
    """Empty for a prompt that Hermes wrote itself."""
    if text.startswith(_SKILL):
        return str(["", *_SKILL_REQUEST.findall(text)][-1]).strip()
    text = _OWN_MESSAGE.split(without_recalled(text))[-1].lstrip()
    text, in_place_of_words = without_plugin_blocks(text), ""
    while lead_in := _LEAD_IN.match(text):
        if sent := _SENT.match(text):
            in_place_of_words = "[image]" if sent[1] else "[attachment]"
        text = without_plugin_blocks(text[lead_in.end() :].lstrip())
    if _MACHINE_PROMPT.match(text):
        return ""
    text = _TRAILER.split(text, maxsplit=1)[0]
    if "[" in text:
        text = _PIN.sub(_place, _IMAGE_HINTS.sub("\n[image]", text))
    # Without a turn of its own, the reply to a picture would pass for the reply to the message before.
    return without_tokens(text).strip() or in_place_of_words


def _place(pin: re.Match[str]) -> str:
    return f"📍 {', '.join(filter(None, pin.groups()))}"


def as_spoken(text: str) -> str:
    """Hermes stores a voice note as a line in quotes, with no other mark."""
    voice = _VOICE.fullmatch(text)
    return voice[1] if voice else text


def split_speaker(text: str) -> tuple[str, str]:
    """In a session that several people share, Hermes puts the sender's display name first."""
    named = _SPEAKER.match(text)
    return (named[1], text[named.end() :]) if named else ("", text)


def clean_reply(text: str) -> str:
    text = spoken_part(without_recalled(text)).partition(HANDOFF_TITLE)[0].strip()
    return "" if text in _SILENCE else text
