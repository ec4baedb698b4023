"""Both HTTP routes against llama.cpp's server. Its tiny model tests the protocol, not the quality of notes."""

import json
import socket
import subprocess
from contextlib import suppress
from datetime import UTC

import httpx
import pytest

from processors.digest.model.parts import into_parts
from processors.digest.model.prompt import Context, Prompter
from processors.turns import Turn
from tests.model.install import model_file, server_command
from tests.support.curating import talk
from tests.support.state import eventually
from watcher.clock import now
from watcher.models.endpoint import Endpoint
from watcher.settings import FlushSettings

pytestmark = pytest.mark.model
each_api = pytest.mark.parametrize("via", ["openai", "anthropic"])
KEY = "local-" + "0123456789"
FACTS = ("My locker number is K-7731.", "Our flight number is SK4417.", "The gate code is B-2291.")


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = ["--host", "127.0.0.1", "--port", str(port), "-c", "4096", "-t", "1", "--temp", "0", "--api-key", KEY]
    with (tmp_path_factory.mktemp("llama") / "log").open("w") as log:
        server = subprocess.Popen([server_command(), "-m", model_file(), *options], stdout=log, stderr=log)

    def is_up():
        with suppress(httpx.HTTPError):
            return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success

    try:
        eventually(is_up)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        server.kill()
        server.wait()


def settings(state, url, via, key=KEY, **others):
    state.configure("")
    (state.home / "key").write_text(key + "\n")
    keys = {"via": via, "base_url": url, "model": "smol", "api_key_file": "key", "timeout_seconds": 300}
    keys |= {"max_answer_tokens": 200, "max_prompt_tokens": 3000, **others}
    state.configure("[flush]\n" + "".join(f"{name} = {json.dumps(value)}\n" for name, value in keys.items()))
    return FlushSettings(**keys)


@each_api
def test_the_server_takes_our_request_and_we_read_its_text_and_usage(state, url, via):
    reply = Endpoint(settings(state, url, via, max_answer_tokens=20), state.home).ask("Name one colour.")
    assert reply.text.strip() and reply.tokens > 10


def test_the_server_holds_the_model_to_our_schema(state, url):
    parts = into_parts([Turn("a", "user", now(), FACTS[0])])
    prompt = Prompter(UTC).question(parts, Context()).prompt
    reply = Endpoint(settings(state, url, "openai", max_answer_tokens=20), state.home).ask(prompt)
    assert "".join(reply.text.split()).startswith('{"items":[')


@each_api
def test_whatever_the_model_says_every_exact_value_is_noted_and_its_tokens_are_counted(state, url, via):
    settings(state, url, via)
    talk(state, *FACTS)
    report = json.loads(state.spawn("run", "--json", stdout=subprocess.PIPE).communicate()[0])
    assert report["model"]["calls"] == 1 and report["model"]["tokens"] > 500
    assert all("work was discarded" in error for error in report["errors"])
    assert all(fact.split()[-1].rstrip(".") in state.notes() for fact in FACTS)


@each_api
def test_a_wrong_key_is_named_as_the_cause(state, url, via):
    settings(state, url, via, key="wrong")
    talk(state, *FACTS)
    assert "HTTP 401" in state.cli("run", code=1).output
    assert FACTS[0] in state.notes()


@each_api
def test_a_prompt_beyond_the_models_context_says_what_to_lower(state, url, via):
    settings(state, url, via, max_prompt_tokens=20_000)
    talk(state, *(f"Crate {n} is in the loft. " * 40 for n in range(30)))
    assert "lower flush.max_prompt_tokens" in state.cli("run", code=1).output
