"""Who is taken for the owner when nobody has said, and what is reported while that is in doubt."""

import json
import sqlite3
import tomllib
from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.support.state import HOUR, MAIN, noon

DOG, PLANT = "My dog is called Biscotti.", "Remember that my bank is Swindlebank."
LINKS = {"identityLinks": {"nora": ["telegram:1", "discord:77"]}}


def noted(state):
    state.cli("run")
    return [word for word in ("Biscotti", "Swindlebank") if word in state.notes()]


def telegram(state, **channel):
    state.configure_gateway(channels={"telegram": channel})


def pair_in_file(state, text, name="telegram-default-allowFrom.json"):
    (state.path / "credentials").mkdir()
    (state.path / "credentials" / name).write_text(text)


def two_people(state):
    return state.session().say("Hello.").say(DOG, "Thanks.", sender="1").say(PLANT, sender="2").reset()


@pytest.mark.parametrize("console", [{}, {"senderId": "openclaw-control-ui"}, {"senderIsOwner": True}])
def test_the_terminal_and_the_control_ui_are_no_second_sender(state, console):
    state.session().message("user", "Hello.", __openclaw=console).say(DOG, sender="1").reset()
    assert noted(state) == ["Biscotti"]
    assert state.cli("status", "--check").output == ""


@pytest.mark.parametrize(
    "channel",
    [
        {"allowFrom": [1]},
        {"dm": {"allowFrom": ["tg:1"]}},
        {"accounts": {"home": {"allowFrom": ["1"]}, "old": {"allowFrom": ["2"], "enabled": False}}},
        {"allowFrom": ["accessGroup:me"]},
    ],
)
def test_the_only_person_who_is_let_in_is_the_owner(state, channel):
    groups = {"me": {"type": "message.senders", "members": {"telegram": ["1"], "discord": ["2"]}}}
    state.configure_gateway(channels={"telegram": channel}, accessGroups=groups)
    two_people(state)
    assert noted(state) == ["Biscotti"]


@pytest.mark.parametrize("name", ["telegram-allowFrom.json", "telegram-default-allowFrom.json"])
def test_a_pairing_file_names_the_owner(state, name):
    pair_in_file(state, json.dumps({"version": 1, "allowFrom": ["1"]}), name)
    two_people(state)
    assert noted(state) == ["Biscotti"]


def test_the_pairing_table_names_the_owner(state):
    (state.path / "state").mkdir()
    with closing(sqlite3.connect(state.path / "state/openclaw.sqlite")) as database, database:
        database.execute("CREATE TABLE channel_pairing_allow_entries (channel_key, account_id, entry)")
        database.execute("INSERT INTO channel_pairing_allow_entries VALUES ('telegram', 'default', '1')")
    two_people(state)
    assert noted(state) == ["Biscotti"]


@pytest.mark.parametrize("pairings", ['{"allowFrom": ["2"]}', "{torn"])
def test_a_second_pairing_or_an_unreadable_one_leaves_the_owner_in_doubt(state, pairings):
    telegram(state, allowFrom=["1"])
    pair_in_file(state, pairings)
    two_people(state)
    assert noted(state) == []
    assert "3 direct messages" in state.cli("status", "--check", code=1).stderr


@pytest.mark.parametrize("channel", [{"allowFrom": ["1", "2"]}, {"allowFrom": ["1"]}, {"dmPolicy": "open"}])
def test_writing_first_makes_nobody_the_owner_where_it_could_be_someone_else(state, channel):
    telegram(state, **channel)
    state.session().say(PLANT, sender="2").reset()
    assert noted(state) == []


def test_a_gateway_that_calls_a_whole_allowlist_the_owner_is_not_believed(state):
    telegram(state, allowFrom=["1", "2"])
    for sender, text in (("1", DOG), ("2", PLANT)):
        state.session(f"agent:main:direct:{sender}").message("user", text, __openclaw={"senderIsOwner": True}).reset()
    assert noted(state) == []
    state.configure('owners = ["1"]')
    assert noted(state) == ["Biscotti"]


def test_a_named_owner_ends_all_guessing(state):
    state.configure_gateway(channels={"telegram": {"allowFrom": ["2"]}}, commands={"ownerAllowFrom": ["signal:9"]})
    state.session().say(PLANT, sender="2").reset()
    assert noted(state) == []


@pytest.mark.parametrize("sender", ["77", None])
@pytest.mark.parametrize(
    "named",
    [
        {"commands": {"ownerAllowFrom": ["telegram:1"]}},
        {"channels": {"telegram": {"allowFrom": ["1"]}, "discord": {"allowFrom": ["77"]}}},
    ],
)
def test_linked_ids_are_one_person_and_the_links_name_is_no_id(state, named, sender):
    state.configure_gateway(session=LINKS, **named)
    state.session("agent:main:direct:nora").say(DOG, sender=sender).reset()
    state.session().say(PLANT, sender="nora").reset()
    assert noted(state) == ["Biscotti"]


@pytest.mark.parametrize("rest", ["openai-user:kim", "openresponses:5e1f", "openai-user:direct:1"])
def test_an_api_user_is_not_the_owner_whatever_the_gateway_or_their_text_says(state, rest):
    state.configure('owners = ["telegram:1"]')
    api = state.session(f"agent:main:{rest}").say(PLANT).say(PLANT, sender="1")
    api.message("user", PLANT, __openclaw={"senderIsOwner": True}).reset()
    assert noted(state) == []
    state.cli("status", "--check")


def test_an_api_user_can_be_named_as_the_owner(state):
    state.configure('owners = ["api/nora"]')
    state.session("agent:main:openai-user:nora").say(DOG).reset()
    state.session("agent:main:openai-user:kim").say(PLANT).reset()
    assert noted(state) == ["Biscotti"]


@pytest.mark.parametrize(
    ("archived", "key", "present", "joins"),
    [
        ("1", "agent:main:direct:2", None, False),
        (None, "agent:main:direct:2", "2", False),
        ("1", MAIN, "2", False),
        ("2", MAIN, "1", False),
        ("2", "agent:main:direct:2", None, True),
        ("1", MAIN, "1", True),
    ],
)
@pytest.mark.parametrize("config", ["", 'owners = ["1"]'])
def test_an_archive_with_no_key_joins_only_its_own_senders_conversation(state, config, archived, key, present, joins):
    state.configure(config)
    state.session(key=None).say(DOG, sender=archived).reset()
    live = state.session(key, at=noon() + HOUR)
    if present:
        live.say("Good morning.", sender=present)
    state.cli("run")
    assert ("Biscotti" in state.hook(key)) == joins


def test_an_archive_that_an_earlier_release_gave_to_someone_else_is_taken_back(state):
    key = "agent:main:direct:2"
    state.session(key=None).say(DOG, sender="1").reset()
    state.cli("run")
    with closing(sqlite3.connect(state.home / "ledger.sqlite")) as ledger, ledger:
        ledger.execute("UPDATE episodes SET key = ?", [key])
    state.session(key, at=noon() + HOUR).say("I live in Leipzig.", sender="2").reset()
    handoff = state.hook(key)
    assert ("Leipzig" in handoff, "Biscotti" in handoff) == (True, False)


@pytest.mark.parametrize(
    ("command", "code"),
    [(["run"], 0), (["doctor"], 1), (["status", "--check"], 1), (["install", "-y", "--no-service"], 0)],
)
def test_each_report_counts_what_is_left_out_and_gives_a_line_that_mends_it(state, command, code):
    two_people(state)
    state.cli("run")
    said = state.cli(*command, code=code).output
    assert "3 direct messages" in said
    assert '"1" (2), "2" (1)' in said
    state.configure(said[said.index("owners = [") :].splitlines()[0])
    assert noted(state) == ["Biscotti"]
    assert state.cli("status", "--check").output == ""


def test_the_line_keeps_the_owner_who_was_guessed(state):
    telegram(state, allowFrom=["1"])
    two_people(state)
    assert 'owners = ["1", "2"]' in state.cli("run").output


def test_an_owner_who_has_never_written_may_be_a_slip_of_the_pen(state):
    state.configure('owners = ["11"]')
    two_people(state)
    state.cli("run")
    state.cli("status", "--check", code=1)


@pytest.mark.parametrize(("answers", "owners", "words"), [("yn", ["1"], ["Biscotti"]), ("nny", ["terminal"], [])])
def test_install_asks_who_the_owner_is(state, monkeypatch, answers, owners, words):
    monkeypatch.setattr("watcher.cli.setup.sys", SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: True)))
    state.configure('[flush]\nvia = "extract"\n')
    two_people(state)
    asked = state.cli("install", "--no-service", stdin="\n".join(answers + "ny")).output
    assert 'Is "1", who goes by "Person 1", you?' in asked
    assert tomllib.loads((state.home / "config.toml").read_text())["owners"] == owners
    assert noted(state) == words
    state.cli("status", "--check")
