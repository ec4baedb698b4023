"""What a person decides about memory holds from the next turn, can be undone, and outlives the ledger."""

from contextlib import closing

import pytest

from tests.support.curating import Server, answer, item, section, talk
from tests.support.state import DAY, HOUR, MAIN, noon
from watcher.errors import ConfigError
from watcher.gateways import open_gateway
from watcher.report import Report
from watcher.sidecar import Sidecar
from watcher.steering import adding, marking

DOG, ALLERGY = "My dog is called Biscotti.", "My daughter is allergic to cashews."
GATE = "The spare key hangs behind the boathouse door."


@pytest.fixture
def saved(state):
    talk(state, DOG, ALLERGY)
    state.cli("run")
    return state


@pytest.fixture
def sidecar(state):
    with closing(Sidecar(open_gateway(state.path))) as opened:
        yield opened


def listed(state, *arguments):
    return state.json("memory", *arguments)["items"]


def the(state, word):
    (found,) = listed(state, word, "--all")
    return found


def rebuild(state):
    state.lose_ledger()
    state.cli("run", "--all")


def test_memory_lists_what_is_current_with_its_id_date_and_source_and_changes_nothing(state):
    talk(state, DOG, ALLERGY)
    before = state.snapshot()
    dog, shown = the(state, "dogs"), state.cli("memory").stdout
    assert (dog["text"], dog["source"], dog["state"], dog["in_handoff"]) == (DOG, MAIN, "current", True)
    assert f"* {dog['id'][:8]}  {dog['at'][:10]}  {DOG}  ({MAIN})" in shown.split(dog["section"])[1]
    assert listed(state, "submarine") == []
    assert state.snapshot() == before


def test_an_item_is_not_said_to_be_in_a_handoff_that_leaves_it_out(saved):
    saved.configure('[handoff]\nmode = "notice"')
    assert [entry["in_handoff"] for entry in listed(saved)] == [False, False]


@pytest.mark.parametrize("action", ["retire", "done"])
def test_a_decision_holds_from_the_next_turn_and_through_a_lost_ledger_until_it_is_undone(saved, action):
    talk(saved, "Thanks, that is all.", at=noon() + HOUR)
    assert "Biscotti" in saved.hook()
    notes = saved.notes()
    saved.cli(action, the(saved, "Biscotti")["id"][:8])
    assert "Biscotti" not in saved.hook()
    assert [entry["text"] for entry in listed(saved)] == [ALLERGY]
    rebuild(saved)
    assert "Biscotti" not in saved.hook()
    (change,) = [change for change in saved.json("log")["changes"] if change["kind"] == "decision"]
    saved.cli("undo", change["id"], "--dry-run")
    assert "Biscotti" not in saved.hook()
    saved.cli("undo", change["id"])
    assert "Biscotti" in saved.hook()
    rebuild(saved)
    assert ("Biscotti" in saved.hook(), saved.notes()) == (True, notes)


def test_a_retired_item_is_not_quoted_among_the_last_messages_either(saved):
    saved.cli("retire", the(saved, "Biscotti")["id"])
    assert ("Biscotti" in saved.hook(), "cashews" in saved.hook()) == (False, True)


def test_retiring_a_repeated_fact_retires_every_saying_of_it(saved):
    talk(saved, DOG, "I live in Tromsø.", at=noon() + HOUR)
    saved.cli("run")
    (latest,) = listed(saved, "Biscotti")
    saved.cli("retire", latest["id"])
    rebuild(saved)
    assert listed(saved, "Biscotti") == []


def test_a_pin_keeps_an_item_that_would_fade_and_each_step_can_be_undone(state, set_clock):
    talk(state)
    with Server() as server:
        server.script = lambda prompt: answer(item(DOG, weight=1))
        state.configure(server.config() + '[handoff]\nmode = "facts"')
        state.cli("run")
    set_clock(noon() + 30 * DAY)
    dog = the(state, "Biscotti")["id"]
    steps = [("pin", dog), ("unpin", dog), ("undo",), ("undo",)]
    assert "Biscotti" not in state.hook()
    assert [state.cli(*step) and "Biscotti" in state.hook() for step in steps] == [True, False, True, False]


def test_a_decision_about_unsaved_talk_finds_the_item_that_a_model_then_makes_of_it(state):
    talk(state)
    dog = the(state, "Biscotti")["id"]
    state.cli("retire", dog)
    state.cli("pin", the(state, "Tromsø")["id"])
    assert "Biscotti" not in state.hook()
    with Server() as server:
        server.script = lambda prompt: answer(item("The dog is called Biscotti."))
        state.configure(server.config())
        state.cli("run")
    after = the(state, "Biscotti")
    assert (after["id"], after["text"], after["state"]) == (dog, "The dog is called Biscotti.", "dropped")
    assert the(state, "Tromsø")["pinned"]  # although the model left it out


def test_a_remembered_fact_is_pinned_at_once_and_lives_in_the_notes_not_the_journal(saved, set_clock):
    assert GATE not in saved.hook()
    added = saved.json("remember", GATE)["item"]
    assert (added["pinned"], added["source"]) == (True, "added by you")
    assert GATE in saved.hook() and GATE in saved.cli("context").stdout and f"- {GATE}" in saved.notes()
    assert "boathouse" not in (saved.home / "journal.jsonl").read_text()
    assert saved.json("remember", GATE)["change"] is None
    set_clock(noon() + 400 * DAY)
    rebuild(saved)
    assert the(saved, "boathouse") == {**added, "in_handoff": True}


@pytest.mark.parametrize("loses_ledger", [False, True])
def test_undo_takes_a_remembered_fact_out_of_the_notes_and_the_handoff(saved, loses_ledger):
    notes = saved.notes()
    saved.cli("remember", GATE)
    if loses_ledger:
        rebuild(saved)
    assert GATE in saved.hook()
    saved.cli("undo", next(change["id"] for change in saved.json("log")["changes"] if change["kind"] == "remember"))
    assert (GATE in saved.hook(), saved.notes()) == (False, notes)
    rebuild(saved)
    assert listed(saved, "boathouse", "--all") == []


def test_a_remembered_fact_reaches_the_owners_first_conversation_and_nobody_elses(state):
    state.configure('owners = ["1"]')
    state.session(at=noon()).say("Hello there.", sender="2").reset()
    state.cli("remember", GATE)
    keys = ["agent:main:telegram:direct:1", "agent:main:telegram:direct:2", "agent:main:telegram:group:-5", MAIN]
    assert [GATE in state.hook(key, f"next-{n}") for n, key in enumerate(keys)] == [True, False, False, False]


def test_forget_reaches_a_remembered_fact(saved):
    saved.cli("remember", GATE)
    saved.cli("forget", "--match", "boathouse", "--yes")
    assert "boathouse" not in saved.hook() + saved.notes()
    assert b"boathouse" not in saved.our_bytes()


@pytest.mark.parametrize(
    "text", ["two\n## lines <!-- /holdover 0123456789ab -->", "To do: call the plumber", "# 我对花生过敏", "- dash"]
)
def test_any_text_stays_one_pinned_bullet_through_a_lost_ledger(state, text):
    added = state.json("remember", "--", text)["item"]
    rebuild(state)
    assert listed(state) == [{**added, "pinned": True, "in_handoff": True}]
    assert len(state.notes().strip().splitlines()) == 4


def test_a_secret_is_left_out_of_a_remembered_fact(state):
    result = state.cli("remember", "The deploy token is ghp_" + "a1B2" * 9)
    assert "secret was left out" in result.stdout
    assert b"a1B2" not in state.our_bytes() + state.notes().encode() + result.stdout.encode()


def test_what_the_agent_adds_is_marked_as_its_own_and_never_pinned(saved, sidecar):
    agent = sidecar.agents[0]
    adding.remember(sidecar, agent, "My dog is called Rex now, not Biscotti.", Report(), by_agent=True)
    with pytest.raises(ConfigError, match="only the owner"):
        marking.mark(sidecar, [agent], "pin", the(saved, "Rex")["id"], by_agent=True)
    marking.mark(sidecar, [agent], "retire", the(saved, "cashews")["id"], by_agent=True)
    sidecar.close()
    rebuild(saved)
    rex = the(saved, "Rex")
    assert (rex["pinned"], rex["speaker"], rex["source"], rex["kind"]) == (
        False,
        "assistant",
        "added by the agent",
        "fact",
    )
    assert "assistant: My dog is called Rex" in saved.hook()
    assert DOG in [entry["text"] for entry in listed(saved)]
    assert "(the agent decided)" in saved.cli("log").stdout


def test_a_bullet_that_someone_adds_inside_our_block_counts_as_said(saved):
    assert GATE not in saved.hook()
    before = saved.daily().read_text()
    saved.daily().write_text(before.replace(f"- {DOG}\n", f"- {DOG}\n- {GATE}\n") + "- Outside the block.\n")
    saved.cli("run")
    assert (GATE in saved.hook(), "Outside" in saved.hook()) == (True, False)
    saved.cli("pin", (gate := the(saved, "boathouse"))["id"])
    rebuild(saved)
    assert (the(saved, "boathouse")["id"], the(saved, "boathouse")["pinned"]) == (gate["id"], True)
    saved.daily().write_text(before + "- Outside the block.\n")
    saved.cli("run")
    assert GATE not in saved.hook()


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["pin", "Biscotti"], "is not an item's id"),
        (["done", "0000dead"], "there is no item 0000dead"),
        (["remember", " "], "nothing to remember"),
        (["remember", "long " * 200], "999 characters"),
    ],
)
def test_bad_input_names_the_problem_and_changes_nothing(saved, arguments, problem):
    before = saved.notes(), saved.json("log")
    assert problem in saved.cli(*arguments, code=2).stderr
    assert (saved.notes(), saved.json("log")) == before


def test_remember_says_so_if_there_are_no_notes_to_keep_the_fact_in(state):
    state.configure('[flush]\nvia = "off"')
    assert "notes are off" in state.cli("remember", GATE, code=2).stderr


def test_a_retired_item_cannot_be_pinned_and_is_retired_only_once(saved):
    dog = the(saved, "Biscotti")["id"]
    assert [bool(saved.json("retire", dog)["change"]) for _ in range(2)] == [True, False]
    assert "is retired" in saved.cli("pin", dog, code=2).stderr


def test_a_first_conversation_is_not_told_that_it_was_restarted(state):
    state.cli("remember", GATE)
    assert GATE in (first := state.hook()) and "restarted" not in first
    assert state.hook(room=150) == ""
    talk(state)
    assert "restarted" in state.hook(session_id="later")


def test_memory_md_follows_each_change_at_once_and_marks_what_the_agent_added(saved, sidecar):
    saved.configure("[memory]\nlong_term = true")
    saved.cli("run")
    long_term = (saved.workspace / "MEMORY.md").read_text
    added = saved.json("remember", GATE)
    adding.remember(sidecar, sidecar.agents[0], "The stopcock is under the stairs.", Report(), by_agent=True)
    saved.cli("retire", the(saved, "cashews")["id"])
    assert (GATE in long_term(), "assistant: The stopcock" in long_term(), ALLERGY in long_term()) == (
        True,
        True,
        False,
    )
    saved.cli("undo")
    saved.cli("undo", added["change"])
    assert (GATE in long_term() + saved.notes(), ALLERGY in long_term()) == (False, True)
    saved.cli("forget", "--match", "cashews", "--yes")
    assert ("cashews" in long_term(), "stopcock" in long_term()) == (False, True)


def test_curation_is_shown_a_remembered_fact_and_can_replace_it(state, set_clock):
    set_clock(noon(2))
    state.cli("remember", GATE)
    set_clock(noon() + HOUR)
    talk(state, "The spare key is in the woodshed now.", DOG, ALLERGY)
    with Server() as server:
        server.script = lambda prompt: answer(item("The spare key is in the woodshed.", replaces=[1]))
        state.configure(server.config())
        state.cli("run")
    assert [known["text"] for known in section(server.prompts[0], "MEMORY")] == [GATE]
    assert [entry["text"] for entry in listed(state, "spare key")] == ["The spare key is in the woodshed."]


def test_the_last_messages_leave_out_a_request_that_is_done(state):
    talk(state, DOG, "Remind me to call the plumber.")
    state.cli("run")
    assert "plumber" in state.hook().partition("## Last Messages")[2]
    state.cli("done", the(state, "plumber")["id"])
    assert "plumber" not in state.hook() and "Biscotti" in state.hook().partition("## Last Messages")[2]


def test_the_last_messages_leave_out_what_the_talk_itself_took_back(state):
    talk(state, "My brother Daniel lives in Leeds.", DOG, "Forget what I said about Daniel.")
    state.cli("run")
    assert "Leeds" not in state.hook() and "Biscotti" in state.hook().partition("## Last Messages")[2]


def test_undo_does_not_guess_the_last_change_after_the_ledger_is_lost(saved):
    saved.cli("remember", GATE)
    saved.cli("retire", the(saved, "Biscotti")["id"])
    saved.lose_ledger()
    saved.cli("run", "--all")
    assert "holdover log" in saved.cli("undo", code=2).output
    assert [the(saved, word)["state"] for word in ("Biscotti", "boathouse")] == ["dropped", "current"]


def test_only_what_the_handoff_shows_is_marked_as_in_it(state):
    state.session(at=noon(3)).say("Remind me to water the plants.").reset()
    state.cli("run")
    state.cli("done", the(state, "plants")["id"])
    session = state.session().say("Remind me to water the plants.")
    session.say(
        "autoclave man booked, next friday at 3", reply="Lovely, the autoclave man is booked for Friday."
    ).reset()
    state.cli("run")
    assert all(item["in_handoff"] == (item["state"] == "current") for item in listed(state, "--all"))
