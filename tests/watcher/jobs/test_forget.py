import os
import time

import pytest

from tests.support.state import HOUR, MAIN, noon

DOG, CITY = "My dog is called Biscotti.", "I live in Leipzig."
GROUP = "agent:main:telegram:group:-100"


def everything(state):
    return (state.notes() + state.hook()).encode() + state.our_bytes()


@pytest.fixture
def talk(state):
    first = (
        state.session().say(DOG).compact("The user has a dog, Biscotti, and walks him by the river each day.").reset()
    )
    state.session(at=noon() + HOUR).say(CITY).reset()
    state.cli("run")
    assert "Biscotti" in state.hook()
    return first


@pytest.mark.parametrize("how", ["session", "match"])
def test_it_leaves_no_byte_and_a_new_ledger_brings_nothing_back(state, talk, how):
    output = state.cli("forget", *([talk.id] if how == "session" else ["--match", "BISCOTTI"]), "--yes").output
    assert talk.path.name in output
    for _ in range(2):
        assert b"biscotti" not in everything(state).lower()
        assert state.notes().count("Leipzig") == 1
        assert "Leipzig" in state.hook()
        state.lose_ledger()
        state.cli("run", "--all")


def test_a_match_takes_only_its_sentence(state):
    state.session().say(f"{CITY} {DOG} I drive a green Skoda.").reset()
    state.cli("forget", "--match", "dog is called  biscotti", "--yes")
    state.cli("run")
    assert [word in state.notes() for word in ("Leipzig", "Biscotti", "Skoda")] == [True, False, True]


def test_a_conversation_is_forgotten_with_its_old_archives_and_no_other(state, talk):
    old = state.session(at=noon(60)).say("I drive a green Skoda.").reset()
    os.utime(old.path, (old.at, old.at))
    state.session(GROUP).say("Our club meets in Halle.").reset()
    state.cli("forget", "--session-key", MAIN, "--yes")
    state.cli("run", "--all")
    assert state.notes() + state.hook() == ""
    assert "Halle" in state.hook(GROUP, "other")


@pytest.mark.parametrize("what", [("--session-key", MAIN), ("--match", "Biscotti")])
def test_later_talk_is_remembered_but_a_later_summary_brings_nothing_back(state, what):
    session = state.session().say(DOG, "Biscotti bit the postman.")
    state.cli("forget", *what, "--yes")
    session.at = time.time() + 1
    session.say("Biscotti is my favourite biscuit.").compact(
        "Biscotti bit the postman, who has since sued the family."
    ).reset()
    state.cli("run")
    assert "favourite biscuit" in state.notes()
    assert b"postman" not in everything(state)


def test_it_reaches_bullets_that_were_edited_or_lost_their_markers(state, talk):
    kept = state.notes().replace("called", "named").splitlines()
    state.daily().write_text("\n".join(kept) + "\n")
    state.cli("run")
    state.daily().write_text("".join(f"{line}\n" for line in kept if not line.startswith("<!--")))
    state.cli("forget", talk.id, "--yes")
    assert ("Biscotti" in state.notes(), "Leipzig" in state.notes()) == (False, True)


def test_it_lists_the_agents_own_text_and_leaves_it(state, talk):
    (state.workspace / "MEMORY.md").write_text("The dog: Biscotti\n")
    beyond = state.json("forget", "--match", "Biscotti", "--yes")["out_of_reach"]
    assert any("MEMORY.md" in place for place in beyond)
    assert (state.workspace / "MEMORY.md").read_text() == "The dog: Biscotti\n"


@pytest.mark.parametrize(("arguments", "code"), [((), 2), (("--dry-run",), 0)])
def test_nothing_is_forgotten_without_a_yes(state, talk, arguments, code):
    state.cli("forget", talk.id, *arguments, code=code)
    assert "Biscotti" in state.notes()


def test_an_unknown_session_is_a_usage_error(state):
    assert "status --episodes" in state.cli("forget", "nonesuch", "--yes", code=2).stderr
