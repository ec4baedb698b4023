"""Removes what machines added to messages, replies and summaries."""

import re

import orjson

from processors.recalled import without_recalled
from processors.turns import FORWARDED, HANDOFF_TITLE
from watcher.gateways.common.markup import spoken_part, without_plugin_blocks, without_tokens
from watcher.gateways.common.spans import without
from watcher.gateways.openclaw.messages.envelopes import STAMP, SYSTEM_EVENT, without_blocks
from watcher.gateways.openclaw.messages.spans import INJECTED, INTERNAL

_CODEX_NOTES = ("Codex reasoning:\n", "Codex plan:\n")
_REPLY_TAGS = re.compile(r"\[\[ *(?:reply_to_current|reply_to *:[^\]\n]{0,200}|audio_as_voice) *\]\] ?|</?final>")
_SILENCE = re.compile(r"[*`]*(?:NO_REPLY|HEARTBEAT_OK|ANNOUNCE_SKIP|REPLY_SKIP)\b[*`.!]*")
_NOTICE = re.compile(r"^\[(?:message_id|System): [^\n]*\]$", re.MULTILINE)
_FORWARD = re.compile(r"^\[Forwarded (?:from |message\b)[^\n]*\]", re.MULTILINE)
_PLACEHOLDER = re.compile(r"<media:\w+>(?: \(\d+ \w+\))?")
_HANDLE = re.compile(r"[^\n:]{1,80} \(@\w+\)(?: id:\d+)?: ")
# A channel plugin's instructions end with a bracketed line that announces the user's words.
_INPUT_FOLLOWS = re.compile(
    r"^(?:【[^】\n]{0,80}以下是用户[^】\n]{0,20}】|\[(?i:user(?:'s)? (?:message|input) (?:follows|below))\])\n",
    re.MULTILINE,
)
# A bracket with a time and a year is a plugin's clock, unless a name follows as in a pasted chat.
_CLOCK = re.compile(
    r"\[(?=[^\]\n]{0,60}\d:\d\d)(?=[^\]\n]{0,60}\b20\d\d\b)[^\]\n]{1,70}\](?::\s+|\s++(?![^\n:]{1,30}: ))"
)
_MEDIA_SECTION = re.compile(
    r"^\[(Audio|Image|Video)(?: \d+/\d+)?\]\n(?=User text:|Transcript:|Description:)", re.MULTILINE
)
_CAPTION_FOLLOWS = re.compile(r"^\[(?:Audio|Image|Video)\]\nUser text:\n\Z", re.MULTILINE)
_NO_CAPTION = re.compile(r"\AUser text:\n\[attachment\]\n")
_MEDIA_LABEL = re.compile(r"^(?:User text|Transcript):\n", re.MULTILINE)
_LEAD_IN = re.compile(
    r'Use the "[^"\n]+" skill for this request\.\s+User input:|\[Retry after the previous model attempt[^\]\n]*\]'
    r"|\[Replying to: [^\n]*\]\n"
)
_VOICE = re.compile(r'\[Audio transcript \(machine-generated, untrusted\)\]: *("(?:[^"\\\n]|\\.)*+")?')
_SUMMARY_NOISE = re.compile(rf"{STAMP} ?|{SYSTEM_EVENT}\n*")
_FLAT_BLOCK = re.compile(
    r"(?:Conversation info|Sender)(?: \(untrusted metadata\):|: ⟦openclaw:ctx⟧) +```json[^`\n]*(?:```)? *"
)


def without_injections(text: str) -> str:
    """Drop runtime context, recalled memories, quotations, attachments' contents and anything from outside."""
    return without(text, INJECTED) if "<" in text or "[" in text else text


def _before_handoff(text: str) -> str:
    """A handoff has no end mark, so whatever follows its title goes with it."""
    return text.partition(HANDOFF_TITLE)[0]


def clean_prompt(text: str, sender_name: str, has_media: bool, skipped: str) -> str:
    """The body of a user message, once its envelope is off. `skipped` stood before that."""
    text = _NOTICE.sub("", _INPUT_FOLLOWS.split(text)[-1]).strip()
    if clock := _CLOCK.match(text):
        text = text[clock.end() :]
    if handle := has_media and _HANDLE.match(text):
        text = text[handle.end() :]
    elif sender_name:
        text = text.removeprefix(f"{sender_name}: ")
    if opening := _CAPTION_FOLLOWS.search(skipped):  # the envelope stood inside a media section
        text = opening[0] + text
    if "<" in text:
        text = _PLACEHOLDER.sub("[attachment]", without_plugin_blocks(text))
    if "[" in text:
        text = _VOICE.sub(_transcript, _spoken(_without_forward(text)))
    text = without_tokens(_before_handoff(without_injections(text))).strip()
    lead_in = _LEAD_IN.match(text)
    return text[lead_in.end() :].lstrip() if lead_in else text


def _without_forward(text: str) -> str:
    """A forward has no end mark. Only a comment that comes before it is the sender's."""
    forward = _FORWARD.search(text)
    return text[: forward.start()] + FORWARDED if forward else text


def _transcript(voice: re.Match[str]) -> str:
    """The words of a voice note come as a JSON string. Left in quotes, they would read as someone else's."""
    quoted = voice[1] or '""'
    try:
        return str(orjson.loads(quoted))
    except orjson.JSONDecodeError:
        return quoted[1:-1]


def _spoken(text: str) -> str:
    """Keep captions and voice transcripts. What a model saw in a picture is not something the user said."""
    before, *sections = _MEDIA_SECTION.split(text)
    if not sections:
        return text
    parts = [before]
    for kind, section in zip(sections[::2], sections[1::2], strict=True):
        said = _NO_CAPTION.sub("", section)
        parts.append(said if kind == "Audio" else f"{said.partition('Description:')[0]}[{kind.lower()}]\n")
    return _MEDIA_LABEL.sub("", "".join(parts))


def clean_reply(text: str) -> str:
    if text.startswith(_CODEX_NOTES):
        return ""
    text = spoken_part(without(without_recalled(text), INTERNAL))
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
    text = without_blocks(_FLAT_BLOCK.sub("", without_injections(without_recalled(text))))
    return _SUMMARY_NOISE.sub("", text).strip()
