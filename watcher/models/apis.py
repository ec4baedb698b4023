"""The requests and responses of the Chat Completions API and the Messages API."""

from collections.abc import Callable
from typing import Any, NamedTuple

from processors.digest.model.wording import Schema
from watcher.models import Ending, Reply

Body = dict[str, Any]

_ENDINGS: dict[str, Ending] = {
    "length": "exhausted",
    "max_tokens": "exhausted",
    "model_context_window_exceeded": "exhausted",
    "content_filter": "refused",
    "refusal": "refused",
}
_NO_QUOTA = (
    "insufficient_quota",
    "credit_balance_exhausted",
    "spend_limit_exceeded",
    "billing_not_active",
    "billing_error",
    "credit balance is too low",
)


class Api(NamedTuple):
    base_url: str
    key_variable: str
    url: Callable[[str], str]
    headers: Callable[[str], dict[str, str]]
    body: Callable[[str, str, int, Schema], Body]
    effort: Callable[[str], Body]
    reply: Callable[[Any], Reply]


def plainer(body: Body, complaint: str) -> Body | None:
    """The request without what a server rejected, if that can be done. Compatible servers differ."""
    if "max_tokens" in body and "max_completion_tokens" in complaint:
        return with_newer_limit(body)
    if "response_format" in body:
        return {name: value for name, value in body.items() if name != "response_format"}
    return None


def with_newer_limit(body: Body) -> Body:
    return {"max_completion_tokens" if name == "max_tokens" else name: value for name, value in body.items()}


def is_out_of_quota(status: int, complaint: str) -> bool:
    """It may come as a 429 or a 400, and no wait or smaller prompt mends it."""
    return status == 402 or (400 <= status < 500 and any(sign in complaint for sign in _NO_QUOTA))


def _bearer(key: str) -> dict[str, str]:
    return {"authorization": f"Bearer {key}"} if key else {}


def _messages_headers(key: str) -> dict[str, str]:
    """Anthropic's own client sends a bearer token, and its older ones and compatible servers use `x-api-key`."""
    return {"anthropic-version": "2026-10-21"} | _bearer(key) | ({"x-api-key": key} if key else {})


def _body(model: str, prompt: str, max_tokens: int, schema: Schema) -> Body:
    return {"model": model, "max_tokens": max_tokens, "messages": [{"role": "user", "content": prompt}]}


def _chat_body(model: str, prompt: str, max_tokens: int, schema: Schema) -> Body:
    shape = {"type": "json_schema", "json_schema": {"name": "memory", "strict": True, "schema": schema}}
    return _body(model, prompt, max_tokens, schema) | {"response_format": shape}


def _chat_reply(response: Any) -> Reply:
    choice = response["choices"][0]
    content = choice["message"].get("content") or ""
    reason = "refusal" if choice["message"].get("refusal") else choice.get("finish_reason")
    text = content if isinstance(content, str) else _text_of(content)
    return Reply(text, _total(response, "prompt_tokens", "completion_tokens"), _ENDINGS.get(reason, "whole"))


def _messages_reply(response: Any) -> Reply:
    counts = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")
    ending = _ENDINGS.get(response.get("stop_reason"), "whole")
    return Reply(_text_of(response["content"]), _total(response, *counts), ending)


def _text_of(blocks: Any) -> str:
    return "".join(block["text"] for block in blocks if block["type"] == "text")


def _total(response: Any, *names: str) -> int | None:
    counts = map((response.get("usage") or {}).get, names)
    return sum(count for count in counts if type(count) is int and 0 < count < 2**31) or None


APIS = {
    "openai": Api(
        base_url="https://api.openai.com/v1",
        key_variable="OPENAI_API_KEY",
        url=lambda base: base.removesuffix("/chat/completions") + "/chat/completions",
        headers=_bearer,
        body=_chat_body,
        effort=lambda effort: {"reasoning_effort": effort},
        reply=_chat_reply,
    ),
    "anthropic": Api(
        base_url="https://api.anthropic.com",
        key_variable="ANTHROPIC_API_KEY",
        url=lambda base: base.removesuffix("/messages").removesuffix("/v1") + "/v1/messages",
        headers=_messages_headers,
        body=_body,
        effort=lambda effort: {"output_config": {"effort": effort}},
        reply=_messages_reply,
    ),
}
