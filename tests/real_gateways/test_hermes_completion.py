"""`via = "gateway"` on the real `hermes chat`."""

import json

import pytest

from tests.rig.hermes import CONFIG, install
from tests.rig.model import Model, text_of
from tests.watcher.gateways.hermes.homes import HermesHome
from watcher.errors import HoldoverError
from watcher.gateways import open_gateway
from watcher.gateways.hermes.completion import HermesCompleter

pytestmark = pytest.mark.gateway

CURATED = "The user has a dog called Biscotti."


@pytest.fixture
def model():
    with Model(lambda request: json.dumps({"items": [{"kind": "fact", "text": CURATED, "turn": 1}]})) as model:
        yield model


@pytest.fixture
def hermes(tmp_path, model, monkeypatch):
    hermes = HermesHome(tmp_path)
    hermes.config.write_text(CONFIG.format(url=model.url, extra=""))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    return hermes


def test_notes_are_curated_by_one_call_with_no_tools_that_is_not_itself_remembered(hermes, model, tmp_path):
    (tmp_path / "private.txt").write_text("the combination of the safe")
    (hermes.path / "profiles/other").mkdir(parents=True)
    (hermes.path / "active_profile").write_text("other")
    hermes.configure(f'gateway_command = "{install() / "hermes"}"\n[flush]\nvia = "gateway"\nmin_turns = 1')
    hermes.session().say("My dog is called Biscotti.", f"See @file:{tmp_path}/private.txt").end()
    hermes.cli("run")
    assert hermes.json("run")["skipped"] == {"automated run": 1}
    [request] = model.requests
    assert not request.get("tools")
    assert "combination" not in text_of(request)
    assert hermes.notes().count(CURATED) == 1


def test_a_refusal_is_an_error_that_quotes_no_talk(hermes, model):
    model.reply = lambda request: 401
    gateway = open_gateway(hermes.path)
    with pytest.raises(HoldoverError, match="`hermes chat` failed: the login was refused") as raised:
        HermesCompleter(gateway, str(install() / "hermes")).complete(gateway.agents()[0], "--Biscotti", "other", 120)
    assert "Biscotti" not in str(raised.value)
    assert (model.requests[0]["model"], text_of(model.requests[0], "user")) == ("other", "--Biscotti")
