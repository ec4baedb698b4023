"""The HTTP routes against each API's published types; keys; and what `doctor` is told."""

import json
import socket
import time
from collections.abc import Iterator

import pytest
from pydantic import TypeAdapter

from processors.tokens import estimate
from tests.support.curating import CURATED, FACTS, Http, Server, curate, response, talk
from tests.support.state import HOUR, noon
from watcher.errors import ConfigError, HoldoverError
from watcher.gateways import open_gateway
from watcher.home import Home
from watcher.models import health, vocabulary
from watcher.models.endpoint import Endpoint
from watcher.settings import FlushSettings
from watcher.sidecar import Sidecar

KEY = "key-" + "Zq7Lm2Xv9Rt4Kp1W"


@pytest.fixture
def server():
    with Server() as server:
        yield server


def published_types(via):
    if via == "openai":
        from openai.types.chat import ChatCompletion as Response
        from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming as Request
    else:
        from anthropic.types import Message as Response
        from anthropic.types.message_create_params import MessageCreateParamsNonStreaming as Request
    return TypeAdapter(Request), Response


def unrolled(value):
    """pydantic checks an iterable only as it is read, and leaves out the keys that a type does not have."""
    if isinstance(value, dict):
        return {name: unrolled(entry) for name, entry in value.items()}
    return [unrolled(entry) for entry in value] if isinstance(value, list | Iterator) else value


@pytest.mark.parametrize(("via", "path"), [("openai", "/v1/chat/completions"), ("anthropic", "/v1/messages")])
def test_requests_and_our_scripted_responses_fit_the_published_types(state, server, via, path):
    state.configure(server.config(via, reasoning_effort="low"))
    talk(state)
    state.cli("run")
    (sent_to, _, body), (request_type, response_type) = server.requests[0], published_types(via)
    assert (sent_to, unrolled(request_type.validate_python(body))) == (path, body)
    assert body.get("output_config", body.get("reasoning_effort")) in ("low", {"effort": "low"})
    assert response_type.model_validate(response(path, "text", 7)).model == "m"


@pytest.mark.parametrize("via", ["openai", "anthropic"])
def test_the_address_and_key_headers_are_those_of_the_providers_own_client(server, tmp_path, via):
    (tmp_path / "key").write_text(KEY)
    server.script = lambda prompt: "Hello."
    Endpoint(FlushSettings(via, model="m", base_url=server.url, api_key_file="key"), tmp_path).ask("Hi.")
    request = {"model": "m", "max_tokens": 5, "messages": [{"role": "user", "content": "Hi."}]}
    if via == "openai":
        from openai import OpenAI

        OpenAI(base_url=server.url, api_key=KEY).chat.completions.create(**request)
    else:
        from anthropic import Anthropic

        Anthropic(base_url=server.url.removesuffix("/v1"), api_key=KEY).messages.create(**request)
    names = ("authorization", "x-api-key", "content-type")
    ours, theirs = ({path, *((name, sent[name]) for name in names if sent[name])} for path, sent, _ in server.requests)
    assert ours >= theirs and KEY in str(theirs)
    our_version, their_version = (sent["anthropic-version"] or "" for _, sent, _ in server.requests)
    assert our_version <= their_version and bool(our_version) == bool(their_version)


def test_a_server_that_rejects_an_optional_field_is_asked_without_it(state, server):
    def fussy(prompt):
        body = server.requests[-1][2]
        if "max_tokens" in body:
            return Http(400, "Unsupported parameter: use 'max_completion_tokens' instead.")
        return Http(400, "no json_schema here") if "response_format" in body else curate(prompt)

    server.script = fussy
    state.configure(server.config())
    talk(state)
    state.cli("run")
    assert CURATED in state.notes()
    body = server.requests[-1][2]
    assert unrolled(published_types("openai")[0].validate_python(body)) == body


def test_a_server_that_wants_max_completion_tokens_has_to_say_so_once(state, server):
    complaint = Http(400, "Unsupported parameter: use 'max_completion_tokens' instead.")
    server.script = lambda prompt: complaint if "max_tokens" in server.requests[-1][2] else curate(prompt)
    state.configure(server.config())
    for hours in (0, 1):
        talk(state, *FACTS, f"My locker is number {hours}.", at=noon() + hours * HOUR)
        state.cli("run")
    assert ["max_tokens" in body for _, _, body in server.requests] == [True, False, False]


@pytest.mark.parametrize(
    ("via", "ending", "cause"),
    [
        ("openai", {"finish_reason": "stop"}, "is empty"),
        ("openai", {"finish_reason": "length"}, "ran out of tokens"),
        ("openai", {"finish_reason": "content_filter"}, "refused"),
        ("openai", {"message": {"role": "assistant", "content": None, "refusal": "I cannot."}}, "refused"),
        ("anthropic", {"stop_reason": "end_turn"}, "is empty"),
        ("anthropic", {"stop_reason": "max_tokens"}, "ran out of tokens"),
        ("anthropic", {"stop_reason": "refusal"}, "refused"),
    ],
)
def test_a_refusal_and_an_exhausted_answer_are_told_from_an_empty_one(state, server, via, ending, cause):
    body = response("/messages" if via == "anthropic" else "", "", 3000)
    (body if via == "anthropic" else body["choices"][0]).update(ending)
    published_types(via)[1].model_validate(body)
    server.script = lambda prompt: Http(200, json.dumps(body))
    state.configure(server.config(via))
    talk(state)
    report = state.json("run", code=1)
    assert cause in report["errors"][0] and report["model"]["tokens"] == 3000


@pytest.mark.parametrize(
    ("refusal", "cause"),
    [
        (Http(429, '{"error": {"code": "insufficient_quota"}}'), "quota or credit is used up"),
        (Http(400, '{"error": {"type": "billing_error"}}'), "quota or credit is used up"),
        (Http(402), "quota or credit is used up"),
        (Http(429), "tried again later"),
        (Http(400, "Unsupported parameter: 'reasoning_effort'"), "flush.reasoning_effort"),
    ],
)
def test_a_refused_request_says_what_would_mend_it(state, server, refusal, cause):
    server.script = lambda prompt: refusal
    state.configure(server.config(reasoning_effort="low"))
    talk(state)
    assert cause in state.cli("run", code=1).output and len(server.requests) == 1


def test_a_conflict_is_tried_again_at_once(state, server):
    server.script = lambda prompt: Http(409) if len(server.requests) == 1 else curate(prompt)
    state.configure(server.config())
    talk(state)
    state.cli("run")
    assert CURATED in state.notes()


def test_a_wait_in_milliseconds_counts_before_one_in_seconds(state, server, set_clock):
    server.script = lambda prompt: Http(429, headers=(("retry-after-ms", "600000"), ("retry-after", "1")))
    state.configure(server.config())
    talk(state)
    state.cli("run", code=1)
    server.script, now = curate, time.time()
    for seconds, requests in ((300, 1), (700, 2)):
        set_clock(now + seconds)
        state.cli("run")
        assert len(server.requests) == requests


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_key_file_is_read_however_it_was_saved_and_the_key_is_kept_nowhere(state, server, tmp_path, encoding):
    (tmp_path / "key").write_text(KEY + "\r\n", encoding)
    state.configure(server.config(api_key_file=str(tmp_path / "key")))
    server.script = lambda prompt: Http(401, f"Incorrect API key: {KEY}")
    talk(state)
    assert KEY not in state.cli("run", code=1).output
    assert server.requests[0][1]["authorization"] == f"Bearer {KEY}"
    assert KEY.encode() not in state.our_bytes()


def test_the_providers_usual_key_goes_to_another_server_only_when_named(state, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.script = lambda prompt: "Hello."
    for variable in ("", "OPENAI_API_KEY"):
        Endpoint(FlushSettings("openai", model="m", base_url=server.url, api_key_env=variable), state.home).ask("Hi.")
    assert [headers["authorization"] for _, headers, _ in server.requests] == [None, f"Bearer {KEY}"]


@pytest.mark.parametrize("setting", ["api_key_env", "api_key_file", "base_url"])
def test_a_key_pasted_into_the_wrong_setting_is_not_printed(server, tmp_path, setting):
    with pytest.raises(ConfigError, match=setting) as raised:
        Endpoint(FlushSettings("openai", model="m", base_url=server.url)._replace(**{setting: KEY}), tmp_path)
    assert KEY not in str(raised.value)


def test_a_server_that_is_down_costs_nothing(state, server):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        state.configure(server.config(base_url=f"http://127.0.0.1:{closed.getsockname()[1]}"))
        talk(state)
        report = state.json("run", code=1)
    assert "cannot connect" in report["errors"][0] and report["model"]["tokens"] == 0
    assert FACTS[0] in state.notes()


def problems(state):
    sidecar = Sidecar(open_gateway(state.path))
    try:
        return health.problems(sidecar, sidecar.agents[0])
    finally:
        sidecar.close()


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"model": ""}, "needs a model"),
        ({"base_url": "localhost:8080"}, "not a web address"),
        ({"api_key_env": "HOLDOVER_TEST_UNSET"}, "no API key"),
        ({"api_key_file": "missing"}, "no such file"),
        ({"api_key_file": "config.toml"}, "more than an API key"),
        ({"via": "anthropic", "reasoning_effort": "none"}, "no reasoning effort"),
        ({"timeout_seconds": 0}, "is 0"),
        ({"max_prompt_tokens": 500}, "no room"),
        ({"daily_token_cap": 1000}, "no call fits"),
    ],
)
def test_a_setting_that_cannot_work_is_found_without_a_call(state, server, keys, cause):
    state.configure(server.config(**keys))
    ((problem, fix),) = problems(state)
    assert cause in problem and fix and server.requests == []


def test_sound_settings_are_no_problem_until_a_call_fails(state, server):
    state.configure(server.config())
    assert problems(state) == []
    server.script = lambda prompt: Http(401)
    talk(state)
    state.cli("run", code=1)
    assert "HTTP 401" in problems(state)[0][0]


@pytest.mark.parametrize(
    ("defaults", "cause"),
    [
        ({"model": "claude-cli/opus"}, "CLI backend claude-cli"),
        ({"model": {"primary": "a/b"}, "models": {"a/*": {"agentRuntime": {"id": "claude-cli"}}}}, "CLI backend"),
        ({"model": "own/b", "cliBackends": {"own": {"command": "own"}}}, "CLI backend own"),
        ({"sandbox": {"mode": "non-main"}}, "sandbox"),
        ({}, "cannot find the gateway's command"),
    ],
)
def test_an_agent_turn_is_refused_where_it_cannot_work(state, tmp_path, defaults, cause):
    state.configure_gateway(agents={"defaults": {"workspace": str(state.workspace), **defaults}})
    state.configure(f'gateway_command = "{tmp_path}/none"\n[flush]\nvia = "agent"\n')
    talk(state)
    assert cause in problems(state)[0][0]
    assert cause in state.cli("run", code=1).output
    assert FACTS[0] in state.notes()


@pytest.mark.parametrize("cause", ["hash is wrong", "HTTP 404", "TimeoutError"])
def test_without_the_true_vocabulary_tokens_are_estimated(state, server, monkeypatch, cause):
    replies = {"hash is wrong": Http(200, "IQ== 0\n"), "HTTP 404": Http(404)}
    server.script = lambda path: replies.get(cause) or Http(200, server.hang(path))
    monkeypatch.setenv("HOLDOVER_VOCABULARY_URL", server.url)
    home = Home(state.path)
    with pytest.raises(HoldoverError, match=cause):
        vocabulary.fetch(home, timeout_seconds=60 if cause in replies else 0.2)
    assert not vocabulary.is_present(home) and vocabulary.counter(home) is estimate
