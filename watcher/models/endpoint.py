"""A model behind an HTTP API. A server's error text may echo a key or a prompt, so it is never passed on."""

import json
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from pathlib import Path

import httpx

from processors.digest.model.wording import SCHEMA, Schema
from watcher import clock
from watcher.errors import ConfigError, HoldoverError
from watcher.gateways.capabilities import Declined
from watcher.models import Reply
from watcher.models.apis import APIS, Body, is_out_of_quota, plainer, with_newer_limit
from watcher.models.keys import find_key
from watcher.models.transport import Response, exchange
from watcher.settings import FlushSettings

_CHECK_KEY = "Check the key that flush.api_key_env or flush.api_key_file names."
_CHECK_ADDRESS = "Check flush.base_url and flush.model."
_CHECK_SIZE = "Check flush.model. If its context is small, lower flush.max_prompt_tokens and flush.max_answer_tokens."
_NEXT_STEPS = {400: _CHECK_SIZE, 401: _CHECK_KEY, 403: _CHECK_KEY, 413: _CHECK_SIZE}
_AFTER_CONFLICT_SECONDS = 0.5


class Endpoint:
    """Raises `ConfigError` if the settings cannot work. A relative key file is looked for in `folder`."""

    def __init__(self, settings: FlushSettings, folder: Path, wants_newer_limit: bool = False) -> None:
        self.wants_newer_limit = wants_newer_limit  # `max_completion_tokens`, in place of `max_tokens`
        self._settings, self._api = settings, APIS[settings.via]
        if not settings.model:
            raise ConfigError(f'flush.via = "{settings.via}" needs a model', "Set flush.model in config.toml.")
        if settings.via == "anthropic" and settings.reasoning_effort in ("none", "minimal"):
            problem = f'the Messages API has no reasoning effort "{settings.reasoning_effort}"'
            raise ConfigError(problem, 'Set flush.reasoning_effort to "low", or leave it out.')
        url = _parse(settings.base_url or self._api.base_url)
        self._url = str(url.copy_with(path=self._api.url(url.path.rstrip("/"))))
        self._name = f"the model at {url.netloc.decode()}"
        self._headers = self._api.headers(find_key(settings, self._api, folder))

    def ask(self, prompt: str, schema: Schema = SCHEMA) -> Reply:
        settings = self._settings
        body = self._api.body(settings.model, prompt, settings.max_answer_tokens, schema)
        body |= self._api.effort(settings.reasoning_effort) if settings.reasoning_effort else {}
        response = self._post(body := with_newer_limit(body) if self.wants_newer_limit else body)
        if response.status == 409 and not _retry_after(response):  # a lock timed out, which passes at once
            time.sleep(_AFTER_CONFLICT_SECONDS)
            response = self._post(body)
        while response.status in (400, 422) and (other := self._mended(body, response)):
            response = self._post(body := other)
        if response.status != 200:
            raise self._declined(response)
        self.wants_newer_limit = "max_completion_tokens" in body
        try:
            return self._api.reply(json.loads(response.content))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise HoldoverError(f"{self._name} did not answer as {self._settings.via} does", _CHECK_ADDRESS) from None

    def _mended(self, body: Body, response: Response) -> Body | None:
        complaint = _complaint(response)
        if is_out_of_quota(response.status, complaint) or self._rejects_effort(response):
            return None
        return plainer(body, complaint)

    def _rejects_effort(self, response: Response) -> bool:
        return bool(self._settings.reasoning_effort) and response.status in (400, 422) and b"effort" in response.content

    def _declined(self, response: Response) -> Declined:
        status, problem = response.status, f"{self._name} answered HTTP {response.status}"
        if is_out_of_quota(status, _complaint(response)):
            problem += ": the account's quota or credit is used up"
            next_step = "Add credit, or raise the spend limit, with the provider. Until then, notes are extractive."
        elif self._rejects_effort(response):
            next_step = "This model does not take that flush.reasoning_effort. Change it, or leave it out."
        elif status in (408, 409, 429) or status >= 500:
            next_step = "It is tried again later."
        else:
            next_step = _NEXT_STEPS.get(status, _CHECK_ADDRESS)
        return Declined(problem, next_step, _retry_after(response))

    def _post(self, body: Body) -> Response:
        seconds = self._settings.timeout_seconds
        try:
            return exchange("POST", self._url, seconds, json=body, headers=self._headers)
        except TimeoutError:
            problem = f"{self._name} gave no answer in {seconds} seconds"
            raise HoldoverError(problem, "If it is just slow, raise flush.timeout_seconds.") from None
        except (httpx.ConnectError, httpx.ProxyError, ImportError):  # a SOCKS proxy needs a further package
            next_step = "Check that it runs, flush.base_url, and any proxy or certificate settings."
            raise Declined(f"cannot connect to {self._name}", next_step) from None
        except httpx.HTTPError as error:
            problem = f"the connection to {self._name} broke ({type(error).__name__})"
            raise HoldoverError(problem, "It is tried again later.") from None


def _parse(address: str) -> httpx.URL:
    try:
        url = httpx.URL(address.strip())
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or not 0 < (url.port or 1) < 2**16:
        raise ConfigError("flush.base_url is not a web address", 'Write it as "http://127.0.0.1:8080/v1".')
    return url


def _complaint(response: Response) -> str:
    return response.content.decode(errors="replace")


def _retry_after(response: Response) -> float:
    """In seconds. The standard header holds seconds or a date, and the providers' own is more exact."""
    with suppress(ValueError):
        if (milliseconds := float(response.headers.get("retry-after-ms", ""))) > 0:
            return milliseconds / 1000
    value = response.headers.get("retry-after", "")
    try:
        return float(value)
    except ValueError:
        try:
            return parsedate_to_datetime(value).timestamp() - clock.now() / 1000
        except (ValueError, OverflowError):
            return 0
