"""Tells what a person said from commands and from the prompts that machines send in the user's role."""

import re
from typing import Literal, NamedTuple

from processors.recalled import without_recalled
from watcher.gateways.base import Reason
from watcher.gateways.common.values import Json, dig
from watcher.gateways.openclaw.messages.cleaning import clean_prompt
from watcher.gateways.openclaw.messages.envelopes import Body, unwrap
from watcher.gateways.openclaw.messages.senders import Sender, recorded_sender

# job: starts a run of its own, such as cron. chore: the gateway's housekeeping within a conversation.
# aside: a command or a retry, after which the talk goes on as it was.
Origin = Literal["human", "job", "chore", "aside"]

_RESET_PROMPT = re.compile(r"A new session was started via /new or /reset|\[OpenClaw session (new|reset)\]")
_JOB = re.compile(
    r"\[cron:[^\]\n]*\]|\[Subagent (?:Context|Task)\]|\[OpenClaw (?:heartbeat|cron)"
    r"|Read HEARTBEAT\.md if it exists|Follow the heartbeat monitor scratch"
    r"|A scheduled (?:reminder has been|cron event was) triggered"
    r"|Based on this conversation, generate a short 1-2 word filename slug"
    r"|SECURITY NOTICE: The following content is from an EXTERNAL|Task: [^\n]*\| (?:Job ID|Received): "
    r"|You are running a boot check|Write a dream diary entry|\[holdover memory flush\]"
)
_CHORE = re.compile(
    r"Pre-compaction memory flush|Save important context from this session to the daily memory file"
    r"|An async command (?:you ran earlier|completion event|the user already approved|did not run)"
    r"|\[Inter-session message\]|\[System Message\]|\[Queued announce messages|\[Internal task completion event\]"
    r"|\[OpenClaw (?:runtime|room|session|exec) |OpenClaw runtime (?:context|event)|Continue the OpenClaw runtime event"
    r"|Agent-to-agent announce step|\[Queue overflow\] Dropped|\[Post-compaction context refresh\]|\[System\] "
    r'|An? [\w -]{1,30} "[^\n]{0,300}" just (?:completed|finished|failed|timed out|ended)'
    r"[^\n]*\n\s*(?:Findings|Result):"
    r"|(?:Wake up, my friend!|醒醒，我的朋友！)\Z"  # the setup wizard's first message
)
_RETRY = re.compile(
    r"Continue where you left off\. The previous model attempt"
    r"|The previous (?:attempt (?:did not produce|compacted the)|assistant turn recorded reasoning)"
    r"|Continue (?:from the current transcript after|the current task from the existing transcript)"
    r"|Before accepting the previous final answer, apply|\[System\] Your previous turn was interrupted"
)
_APPENDED_RETRY = re.compile(rf"\n\n(?:{_RETRY.pattern})")
# The gateway ends scheduled prompts with its clock, which gives away those that the user has reworded.
_CLOCK = re.compile(r"\nCurrent time: [^\n]+\)(?: /|\nReference UTC:) \d{4}-\d\d-\d\d \d\d:\d\d UTC\Z")
_MACHINE_SENDERS = frozenset({"heartbeat", "cron-event", "exec-event"})

_COMMAND = re.compile(r"/([A-Za-z][\w-]*)(?:@\w+)?(?::\s*|\s+|\Z)")
_DIRECTIVES = re.compile("think|thinking|t|verbose|v|reasoning|reason|elevated|elev|fast|trace|model")
_MESSAGE_COMMANDS = ("skill", "steer", "tell")  # their tail goes to the model
_COMMANDS = re.compile(
    f"{_DIRECTIVES.pattern}|abort|acp|activation|agents|allowlist|approve|bash|btw|clear|commands|compact|config"
    "|context|debug|diagnostics|exec|export(?:-session|-trajectory)?|focus|goal|help|id|kill|login|mcp|models|name"
    "|pair|plugins?|queue|restart|send|session|side|status|stop|subagents|tasks|tools|trajectory|tts|unfocus|usage"
    "|whoami|memory"
)
_ROOT_FOLDERS = re.compile("bin|boot|data|dev|etc|home|lib|media|mnt|opt|proc|root|srv|sys|tmp|users|usr|var")


class Prompt(NamedTuple):
    origin: Origin
    text: str = ""
    sender: Sender = Sender()
    in_group: bool = False
    reset: Reason = "unknown"  # the manual reset that it shows


def read_prompt(message: Json, raw: str) -> Prompt:
    bodies, sender, in_group = unwrap(without_recalled(raw), recorded_sender(message))
    prompts = [_read_body(message, body, Prompt("human", "", sender, in_group)) for body in bodies]
    said = [prompt for prompt in prompts if prompt.origin == "human"]
    return said[0]._replace(text="\n\n".join(prompt.text for prompt in said)) if said else prompts[0]


def _read_body(message: Json, body: Body, prompt: Prompt) -> Prompt:
    sender = prompt.sender
    has_media = bool(body.has_media or dig(message, "__openclaw", "media") or message.get("MediaPath"))
    text = _APPENDED_RETRY.split(clean_prompt(body.text, sender.name, has_media, body.skipped), maxsplit=1)[0]
    if _JOB.match(body.skipped) or _CHORE.match(body.skipped):
        text = body.skipped  # a machine's prompt that quotes an envelope
    elif body.after_event:
        text = next(filter(_is_machines, text.split("\n\n")), text)
    prompt = prompt._replace(text=text)
    if reset := _RESET_PROMPT.match(text):
        return prompt._replace(origin="chore", reset="reset" if reset[1] == "reset" else "new")
    if _JOB.match(text) or sender.id in _MACHINE_SENDERS:
        return prompt._replace(origin="job")
    if dig(message, "provenance", "kind") not in (None, "external_user"):
        return prompt._replace(origin="aside" if _RETRY.match(text) else "job")
    if _CHORE.match(text):
        return prompt._replace(origin="chore")
    if text.endswith(" UTC") and _CLOCK.search(text):
        return prompt._replace(origin="job")
    if _RETRY.match(text) or dig(message, "__openclaw", "contextFreeCommand"):
        return prompt._replace(origin="aside")
    if command := _COMMAND.match(text):
        return _after_command(prompt, command[1].lower(), text[command.end() :])
    if not text:
        return prompt._replace(text="[attachment]") if has_media else prompt._replace(origin="chore")
    return prompt


def _is_machines(paragraph: str) -> bool:
    return any(pattern.match(paragraph) for pattern in (_RESET_PROMPT, _JOB, _CHORE))


def _after_command(prompt: Prompt, name: str, tail: str) -> Prompt:
    if name in ("new", "reset"):
        return prompt._replace(
            origin="human" if tail else "chore", text=tail, reset="new" if name == "new" else "reset"
        )
    words = tail.split(maxsplit=1)
    if _DIRECTIVES.fullmatch(name) and len(words) == 2 and not words[1].startswith("-"):
        return prompt._replace(text=words[1])  # a setting for one message, then the message
    if _COMMANDS.fullmatch(name):
        return prompt._replace(origin="aside")
    if tail or _ROOT_FOLDERS.fullmatch(name):  # "/backup is full" is talk
        return prompt._replace(text=tail) if name in _MESSAGE_COMMANDS else prompt
    return prompt._replace(origin="chore")  # a plugin's or a skill's command
