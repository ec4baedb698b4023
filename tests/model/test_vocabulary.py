"""Counting with tiktoken's real vocabulary, served from loopback."""

import os

import pytest

from tests.model.install import vocabulary_file
from tests.support.curating import CURATED, Http, Server, talk
from watcher.home import Home
from watcher.models import vocabulary

pytestmark = pytest.mark.model


@pytest.fixture
def home(state, monkeypatch):
    with Server() as mirror:
        mirror.script = lambda path: Http(200, vocabulary_file().read_bytes())
        monkeypatch.setenv("HOLDOVER_VOCABULARY_URL", mirror.url)
        vocabulary.fetch(Home(state.path))
    return Home(state.path)


def test_a_fetched_vocabulary_is_not_fetched_again_and_counts_exactly(home):
    environment = dict(os.environ)
    vocabulary.fetch(home)
    assert vocabulary.counter(home)("hello world") == 2
    assert os.environ == environment


def test_special_tokens_and_a_million_spaces_are_just_text(home):
    count = vocabulary.counter(home)
    assert count("<|endoftext|>") > 1 and count(" " * 1_000_000) > 1000


def test_every_prompt_keeps_to_its_budget_in_any_script(state, home):
    with Server() as server:
        state.configure(server.config(max_prompt_tokens=2500))
        talk(state, *(f"箱子{n}在阁楼里. " + f"里面是第{n}年的冬衣 🧣🧤 a9Fz{n}. " * 60 for n in range(12)))
        state.cli("run")
    assert len(server.prompts) > 5 and max(map(vocabulary.counter(home), server.prompts)) <= 2500
    assert state.notes().count(CURATED + "箱子") == 12
