import json
import os
import subprocess

import pytest

from processors.turns import HANDOFF_TITLE
from tests.support.state import HOUR
from tests.watcher.gateways.hermes.homes import ALICE, SUMMARY

DOG = "My dog is called Biscotti."
PLAIN = {"role": "user", "content": "Hello."}
SERVED = {**PLAIN, "api_content": f"Hello.\n\n{HANDOFF_TITLE}\nText."}
REPLY = {"role": "assistant", "content": "Hi."}


@pytest.fixture
def fresh(hermes):
    """The session that /new has just opened."""
    hermes.session().say(DOG).end()
    return hermes.session()


def in_own_process(hermes, request):
    process = hermes.spawn("hook", stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    output, errors = process.communicate(request.encode())
    return process.returncode, output.strip(), errors.decode()


def test_the_first_turn_gets_the_facts_and_a_path_that_the_agent_can_open(hermes, fresh):
    handoff = hermes.hook(fresh)
    assert handoff.startswith(HANDOFF_TITLE)
    assert all(text in handoff for text in ("Biscotti", "with /new", str(hermes.daily())))


@pytest.mark.parametrize(
    "history",
    [
        [SERVED, PLAIN, REPLY, PLAIN],
        [PLAIN, REPLY, PLAIN],
        [
            {"role": "user", "content": HANDOFF_TITLE, "api_content": f"{HANDOFF_TITLE}\n\nAnother hook's text"},
            REPLY,
            PLAIN,
        ],
    ],
    ids=["first call failed", "installed late", "marker pasted by the user"],
)
def test_it_is_given_while_the_model_does_not_have_it(hermes, fresh, history):
    assert "Biscotti" in hermes.hook(fresh, *history)


@pytest.mark.parametrize(
    "history",
    [
        [SERVED, REPLY, PLAIN],
        [{"role": "user", "content": SUMMARY.format("Pets.")}, REPLY, PLAIN],
        [{"role": "user", "content": [{"type": "image_url"}]}],
        [SERVED, PLAIN],
    ],
    ids=["delivered", "compacted away", "a picture cannot carry it", "a message about to be merged cannot"],
)
def test_it_is_not_given(hermes, fresh, history):
    assert hermes.hook(fresh, *history) == ""


def test_a_split_a_branch_and_a_resume_are_no_resets(hermes, fresh):
    fresh.say("Hello.").end("session_switch")
    branch = hermes.session(parent=fresh, config={"_branched_from": fresh.id}).say("Hello.").end()
    continued = hermes.session().say("Hello.").split("Greetings.")
    assert [hermes.hook(session, PLAIN, REPLY, PLAIN) for session in (branch, continued, fresh.resume())] == [""] * 3


def test_after_a_resume_the_resumed_session_is_the_parent(hermes):
    old = hermes.session().say(DOG).end()
    hermes.session().end("session_switch")
    old.resume().say("My vet is called Okafor.").end()
    handoff = hermes.hook(hermes.session())
    assert all(text in handoff for text in ("Biscotti", "Okafor", f"Previous session: {old.id}."))


def test_expiry_is_not_taken_for_a_manual_reset(hermes):
    session = hermes.session().say(DOG)
    hermes.tick(2 * HOUR)
    session.end("session_reset").update("expiry_finalized = 1")
    assert "after being idle" in hermes.hook(hermes.session())


def test_a_second_new_in_a_row_gives_a_clean_slate(hermes, fresh):
    fresh.end()
    assert hermes.hook(hermes.session()) == ""


def test_the_terminal_and_a_chat_get_nothing_of_each_other(hermes, fresh):
    hermes.terminal().say("My laptop is called anvil.").end("cli_close")
    at_terminal, in_chat = hermes.hook(hermes.terminal("tui")), hermes.hook(fresh)
    assert ("anvil" in at_terminal, "Biscotti" in at_terminal) == (True, False)
    assert ("anvil" in in_chat, "Biscotti" in in_chat) == (False, True)
    assert hermes.hook(hermes.terminal("cron")) == ""


@pytest.mark.parametrize(("config", "limit"), [("", 10_000), ("hooks: {output_spill: {max_chars: 3000}}", 3000)])
def test_it_stays_within_the_limit_of_hermes(hermes, config, limit):
    hermes.config.write_text(config)
    hermes.configure('[handoff]\nmode = "last_n"')
    hermes.session().say(*(f"Verse {number}: " + "la di da " * 100 for number in range(20)), reply="Go on. " * 130).end(
        "idle"
    )
    assert limit // 2 < len(hermes.hook(hermes.session())) <= limit


def test_status_shows_the_delivery_after_later_turns_that_got_nothing(hermes, fresh):
    hermes.hook(fresh)
    hermes.hook(fresh, SERVED, REPLY, PLAIN)
    assert hermes.json("status")["agents"][0]["last_handoff"]["session_key"] == ALICE
    assert json.loads((hermes.home / "last-call.json").read_text())["chars"] == 0


@pytest.mark.parametrize("damage", ["config.yaml", "state.db", "holdover/config.toml", "request", "home"])
def test_no_damage_fails_the_turn(hermes, fresh, damage):
    request = "{" if damage == "request" else hermes.request(fresh)
    hermes.configure("")
    if damage == "home":
        hermes.path.rename(hermes.path.with_name("moved"))
    elif damage != "request":
        (hermes.path / damage).write_text("[}" * 100)
    code, output, errors = in_own_process(hermes, request)
    assert (code, output) == (0, b"{}")
    assert errors.startswith("error: ")


def test_a_hook_that_is_stuck_gives_up_by_itself(hermes, fresh):
    hermes.home.mkdir()
    os.mkfifo(hermes.home / "config.toml")
    assert in_own_process(hermes, hermes.request(fresh))[:2] == (0, b"{}")
    assert json.loads((hermes.home / "last-call.json").read_text())["via"] == "none"


def test_a_turn_that_has_its_handoff_loads_no_database_config_or_ledger(hermes, fresh, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    _, output, imports = in_own_process(hermes, hermes.request(fresh, SERVED, REPLY, PLAIN))
    assert output == b"{}"
    assert [name for name in ("hermes.arrivals", "sqlite3", "yaml", "ledger") if name in imports] == ["hermes.arrivals"]
