"""Turns transcript entries into records, one entry at a time."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

import orjson

from processors.redact import redact
from processors.turns import HANDOFF_TITLE, MINUTE, Summary, Turn, short_hash
from watcher.gateways.base import Closing, Opening, Reason, Record, Sign
from watcher.gateways.common.tools import tool_turn
from watcher.gateways.common.values import Json, as_dict, as_id, as_list, as_text, as_time, dig
from watcher.gateways.openclaw.messages.cleaning import clean_reply, clean_summary, without_injections
from watcher.gateways.openclaw.messages.envelopes import without_labels
from watcher.gateways.openclaw.messages.forwards import Forwards, as_forwarded
from watcher.gateways.openclaw.messages.prompts import Prompt, read_prompt

_REASONS: dict[str, Reason] = {"new": "new", "reset": "reset", "daily": "daily", "idle": "idle"}
_RETRY_WINDOW = 30 * MINUTE  # the same words any later are the user's doing, not a failover's
_CALL_TYPES = ("toolCall", "toolUse", "tool_use", "functionCall")
_TEXT_TYPES = ("text", "input_text", "output_text")
_IMAGE_TYPES = ("image", "input_image", "image_url")


@dataclass(slots=True)
class Context:
    """What earlier entries mean for later ones. It goes into the cursor, so it holds no conversation text."""

    session_id: str = ""  # empty until the first entry
    entry: str = ""
    opened_at: int = 0
    reason: Reason = "unknown"
    at: int = 0
    count: int = 0  # entries so far
    prompted: bool = False
    muted: bool = False  # the latest prompt was a machine's
    in_group: bool = False
    unanswered: str = ""  # a hash of the user message that has no reply yet
    asked_at: int = 0
    sending: bool = False  # the latest reply called the `message` tool
    calls_at: int = 0  # where the source has the message whose tool calls await results
    waiting: list[int] = field(default_factory=list)  # those calls' places in its content


class Interpreter:
    def __init__(
        self, context: Context, fallback: Opening, signs: tuple[Sign, ...] = (), forwards: Forwards | None = None
    ) -> None:
        """`fallback` stands in for a missing header; its key and the signs go with every episode."""
        self.context = context
        self.records: list[Record] = []
        self._fallback = fallback
        self._signs = signs
        self._forwards = forwards
        self._blocks: list[Json] = []
        self._clock: object = None
        self._called_at = 0

    def fork(self) -> "Interpreter":
        """One that goes on from here without affecting this one."""
        other = Interpreter(
            replace(self.context, waiting=list(self.context.waiting)), self._fallback, (), self._forwards
        )
        other._blocks, other._clock, other._called_at = self._blocks, self._clock, self._called_at
        return other

    def announce(self) -> None:
        context = self.context
        opening = Opening(context.session_id, context.entry, context.opened_at, context.reason, self._fallback.key)
        self.records += (opening, *self._signs)

    def catch_up(self, entry: Json) -> None:
        """Take up again the message whose tool calls were waiting when the last read ended."""
        message = as_dict(entry.get("message"))
        self._blocks = as_list(message.get("content"))
        self._clock, self._called_at = self._identity(entry, message), self._time(entry, message)
        calls = {index for index, block in enumerate(self._blocks) if dig(block, "type") in _CALL_TYPES}
        self.context.waiting = [index for index in self.context.waiting if index in calls]

    def take(self, place: int, entry: Json) -> None:
        kind = entry.get("type")
        context = self.context
        if kind == "session":
            self._header(entry)
            return
        message = as_dict(entry.get("message"))
        if not context.session_id:
            self._open(self._fallback.session_id, "", self._time(entry, message) or self._fallback.at)
        if kind == "message":
            role = message.get("role")
            if role == "toolResult":
                self._result(message)
            elif role == "assistant":
                self._reply(place, entry, message)
            elif role == "user":
                self._prompt(entry, message)
            elif role == "bashExecution":
                self._shell(entry, message)
        elif kind == "compaction":
            self._summary(entry)
        elif kind == "reset":
            self._reset(entry)

    def settle(self) -> None:
        """Give up waiting for results."""
        for index in self.context.waiting:
            self._tool(self._blocks[index], None)
        self.context.waiting = []

    def _open(self, session_id: str, entry: str, at: int, reason: Reason = "unknown") -> None:
        context = self.context
        context.session_id, context.entry, context.reason = session_id, entry, reason
        context.opened_at = context.at = at
        context.prompted = context.muted = context.in_group = context.sending = False
        context.unanswered = ""
        self.announce()

    def _header(self, entry: Json) -> None:
        session_id = as_id(entry.get("id")) or self.context.session_id or self._fallback.session_id
        if session_id != self.context.session_id:
            self.settle()
            self._open(session_id, "", as_time(entry.get("timestamp")) or self._fallback.at)

    def _reset(self, entry: Json) -> None:
        self.settle()
        at = self._time(entry, {})
        self.records.append(Closing(at))
        reason = _REASONS.get(as_text(entry.get("reason")), "unknown")
        self._open(self.context.session_id, as_id(entry.get("id")) or str(at), at, reason)

    def _time(self, entry: Json, message: Json) -> int:
        return as_time(entry.get("timestamp")) or as_time(message.get("timestamp")) or self.context.at

    def _identity(self, entry: Json, message: Json) -> object:
        return (
            as_time(message.get("timestamp"))
            or as_time(entry.get("timestamp"))
            or f"#{as_id(entry.get('id')) or self.context.count}"
        )

    def _prompt(self, entry: Json, message: Json) -> None:
        self.settle()
        context = self.context
        context.at = self._time(entry, message)
        raw = _text_of(message.get("content"))
        prompt = read_prompt(message, raw)
        self._note_signs(prompt)
        if prompt.origin == "aside":
            return
        context.prompted, context.sending = True, False
        context.muted = prompt.origin != "human"
        said = short_hash(prompt.sender.id, prompt.text)
        if context.muted:
            return
        repeated = said == context.unanswered and context.at - context.asked_at < _RETRY_WINDOW
        context.unanswered, context.asked_at = said, context.at
        if repeated:
            return
        identity = short_hash("user", self._identity(entry, message), without_labels(raw))
        sender, name, is_owner = prompt.sender
        text = redact(prompt.text)
        if self._forwards and self._forwards.include(message, prompt.text, context.at):
            text = as_forwarded(text)
        self.records.append(Turn(identity, "user", context.at, text, sender, redact(name), is_owner))

    def _note_signs(self, prompt: Prompt) -> None:
        context = self.context
        if not context.prompted and prompt.reset != "unknown" and context.reason == "unknown":
            context.reason = prompt.reset
            self.announce()
        if not context.prompted and prompt.origin == "job":
            self.records.append(Sign("automated"))
        if prompt.in_group and not context.in_group:
            context.in_group = True
            self.records.append(Sign("group"))

    def _reply(self, place: int, entry: Json, message: Json) -> None:
        context = self.context
        if message.get("provider") == "openclaw":
            self._mirror(entry, message)
            return
        if message.get("stopReason") in ("aborted", "error"):
            return
        if context.waiting:
            self.settle()
        context.at = self._time(entry, message)
        if context.muted:
            return
        content = message.get("content")
        self._clock = self._identity(entry, message)
        self._blocks, self._called_at, context.calls_at = as_list(content), context.at, place
        raw = _text_of(content, context.waiting)
        context.sending = any(self._blocks[index].get("name") == "message" for index in context.waiting)
        self._say(message, raw, self._clock)

    def _mirror(self, entry: Json, message: Json) -> None:
        """Of the gateway's own rows, only the copy of a reply sent with the `message` tool is talk."""
        context = self.context
        kind = as_text(dig(message, "openclawDeliveryMirror", "kind"))
        # Older releases give the copy no kind.
        is_unmarked_copy = not kind and context.sending and message.get("model") == "delivery-mirror"
        if not context.muted and (is_unmarked_copy or kind.startswith("message-tool-source-re")):
            context.at = self._time(entry, message)
            self._say(message, _text_of(message.get("content")), self._identity(entry, message))

    def _say(self, message: Json, raw: str, clock: object) -> None:
        if not raw:
            return
        self.context.unanswered = ""
        blocks = as_list(message.get("content"))
        answer = _text_of([block for block in blocks if not _is_commentary(block)]) if blocks else raw
        if message.get("phase") != "commentary" and (text := clean_reply(answer)):
            identity = short_hash("assistant", clock, without_labels(raw))
            self.records.append(Turn(identity, "assistant", self.context.at, redact(text)))

    def _result(self, message: Json) -> None:
        call_id = message.get("toolCallId")
        for index in self.context.waiting:
            if self._blocks[index].get("id") == call_id:
                self.context.waiting.remove(index)
                details = as_dict(message.get("details"))
                failed = message.get("isError") is True or details.get("status") in ("error", "failed")
                error = (as_text(details.get("error")) or _text_of(message.get("content"))) if failed else None
                self._tool(self._blocks[index], error)
                return

    def _tool(self, call: Json, error: str | None) -> None:
        if turn := tool_turn(call, self._clock, self._called_at, error and without_injections(error)):
            self.records.append(turn)

    def _shell(self, entry: Json, message: Json) -> None:
        """A command that the user ran in the chat."""
        call = {"name": "bash", "arguments": {"command": message.get("command")}}
        error = "" if message.get("exitCode") else None
        turn = tool_turn(call, self._identity(entry, message), self._time(entry, message), error)
        if turn and not message.get("excludeFromContext"):
            self.records.append(turn)

    def _summary(self, entry: Json) -> None:
        raw = as_text(entry.get("summary"))
        if HANDOFF_TITLE in raw or "holdover" in as_dict(entry.get("details")):
            return
        if text := clean_summary(raw):
            identity = short_hash("summary", self._identity(entry, {}), raw)
            self.records.append(Summary(identity, self._time(entry, {}), redact(text)))


def _is_commentary(block: object) -> bool:
    """Some models think aloud in text blocks, and say so in the block's signature."""
    signature = as_text(dig(block, "textSignature"))
    if "commentary" in signature:
        with suppress(orjson.JSONDecodeError):
            return bool(dig(orjson.loads(signature), "phase") == "commentary")
    return False


def _text_of(content: object, calls: list[int] | None = None) -> str:
    """A message's text. The places of its tool calls are added to `calls`."""
    if type(content) is not list:
        return as_text(content)
    parts = []
    for index, block in enumerate(content):
        if type(block) is not dict:
            parts.append(as_text(block))
        elif (kind := block.get("type")) in _TEXT_TYPES:
            parts.append(as_text(block.get("text")))
        elif kind in _CALL_TYPES and calls is not None:
            calls.append(index)
        elif kind in _IMAGE_TYPES:
            parts.append("[image]")
    return "\n".join(parts)
