import json
import sys

import pytest

from processors.recalled import CLOSING, OPENING
from processors.turns import HANDOFF_TITLE
from tests.watcher.gateways.hermes.homes import ALICE
from watcher.gateways.hermes.plugin import HermesPlugin

COMMAND = [sys.executable, "-m", "watcher", "hook"]
QUESTION = "Who serviced the boiler?"


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr("watcher.delivery.relay.RECALL_SECONDS", 60)


@pytest.fixture
def fresh(hermes):
    hermes.configure('owners = ["alice"]')
    hermes.session().say("My dog is called Biscotti.").say("Any news?", reply="Ottokar serviced the boiler.").end()
    return hermes.session()


def context(hermes, session, *history, message=QUESTION):
    request = json.loads(hermes.request(session, *history, {"role": "user", "content": message}))
    request["extra"] |= {"user_message": message, "sender_id": session.user}
    return json.loads(hermes.cli("hook", stdin=json.dumps(request)).stdout).get("context", "")


@pytest.mark.parametrize(
    "original",
    ["# mine\nmodel: x\n", "plugins:\r\n  enabled:\r\n  - theirs # kept\r\n", "plugins: {enabled: [a], disabled: []}"],
)
def test_uninstall_gives_back_the_same_bytes(hermes, original):
    hermes.config.write_bytes(original.encode())
    hermes.cli("install", "--yes", "--no-service")
    assert HermesPlugin(hermes.path).state() == (True, [])
    hermes.cli("uninstall")
    assert hermes.config.read_bytes() == original.encode()
    assert not (hermes.path / "plugins").exists()


def test_uninstall_finds_ours_in_a_config_that_hermes_rewrote(hermes):
    plugin = HermesPlugin(hermes.path)
    plugin.install(COMMAND)
    hermes.config.write_text("plugins:\n  enabled:\n  - a\n  - holdover\n")
    plugin.uninstall()
    assert hermes.config.read_text() == "plugins:\n  enabled:\n  - a\n"


def test_an_earlier_hook_gets_no_recall_until_install_is_run_again(hermes, fresh):
    assert OPENING not in context(hermes, fresh)
    HermesPlugin(hermes.path).install(COMMAND)
    handoff, _, recalled = context(hermes, fresh).partition(OPENING)
    assert handoff.startswith(HANDOFF_TITLE)
    assert "Ottokar" in recalled


def test_what_hermes_replays_is_not_recalled_again(hermes, fresh):
    HermesPlugin(hermes.path).install(COMMAND)
    first = context(hermes, fresh)
    asked, reply = {"role": "user", "content": QUESTION}, {"role": "assistant", "content": "Hm."}
    assert "Ottokar" in context(hermes, fresh, {**asked, "api_content": first.partition(OPENING)[0]}, reply)
    assert "Ottokar" not in context(hermes, fresh, {**asked, "api_content": first}, reply)


def test_recall_takes_only_the_room_that_hermes_has(hermes):
    hermes.config.write_text("hooks: {output_spill: {max_chars: 900}}")
    hermes.configure('owners = ["alice"]\n[handoff]\nmode = "none"\nmanual_mode = "none"')
    HermesPlugin(hermes.path).install(COMMAND)
    for number in range(8):
        hermes.session().say(f"Firm {number} serviced the boiler, " + f"and part{number} was fine, " * 8).end()
    text = context(hermes, hermes.session())
    assert ("Firm" in text, len(text) <= 900, text.endswith(CLOSING)) == (True, True, True)


def test_a_recall_that_fails_does_not_cost_the_handoff(hermes, fresh, monkeypatch):
    HermesPlugin(hermes.path).install(COMMAND)
    monkeypatch.setattr("watcher.delivery.serving.answer", lambda *_: 1 / 0)
    assert "Biscotti" in context(hermes, fresh)
    assert hermes.json("status")["agents"][0]["recall"]["failed"] == 1


def command(hermes, words, key=ALICE, sender="alice"):
    request = {"version": 2, "hook_event_name": "tool", "op": "command", "sessionKey": key, "senderId": sender}
    return json.loads(hermes.cli("hook", stdin=json.dumps({**request, "text": words})).stdout)["text"]


def test_a_change_after_the_handoff_reaches_the_owners_next_turn_once_and_so_does_its_undo(hermes, fresh):
    HermesPlugin(hermes.path).install(COMMAND)
    hermes.cli("run")
    history = [{"role": "user", "content": "Hi.", "api_content": HANDOFF_TITLE}, {"role": "assistant", "content": "."}]
    fresh.say("Hi.")
    others = hermes.session("agent:main:irc:dm:bob", user="bob").say("Hi.")

    def next_turn():
        told = context(hermes, fresh, *history, message="Thanks!")
        history.extend([{"role": "user", "content": "Thanks!", "api_content": told}, history[1]])
        return [line for line in told.splitlines() if line.startswith("- ")]

    assert "`/holdover undo " in command(hermes, "retire Biscotti")
    assert [next_turn(), next_turn()] == [["- No longer holds: My dog is called Biscotti."], []]
    assert context(hermes, others, *history[:2], message="Thanks!") == ""
    hermes.cli("undo")
    assert next_turn() == ["- Holds: My dog is called Biscotti."]


def test_the_command_does_not_answer_another_profiles_chat(hermes, fresh):
    assert "Biscotti" in command(hermes, "")
    assert command(hermes, "", ALICE.replace("main", "work")) == ""
