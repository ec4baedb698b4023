"""Long-term memory, progress files and `context`."""

import time
from datetime import UTC, datetime

import pytest

from tests.support.facts import numbered
from tests.support.state import HOUR, MAIN, noon
from tests.support.trust import mark
from watcher import clock

ALLERGY = "I am allergic to penicillin."


def work_on(session, request, path, outcome):
    session.message("user", request)
    call = {"type": "toolCall", "id": f"c{session.at}", "name": "edit", "arguments": {"path": path}}
    session.entry("message", message={"role": "assistant", "content": [call], "stopReason": "toolUse"})
    session.message("toolResult", "ok", toolCallId=call["id"], toolName="edit", isError=False)
    return session.message("assistant", outcome, stopReason="stop")


@pytest.fixture
def long_term(state):
    state.configure("[memory]\nlong_term = true")
    state.session().say(ALLERGY, "It is raining a bit today.").reset()
    return state.workspace / "MEMORY.md"


@pytest.fixture
def project(state):
    state.configure("[memory]\nprogress = true")
    first = state.session(at=noon(2))
    work_on(first, "Please migrate the invoice tables to Postgres.", "db/schema.sql", "I converted the schema.").reset()
    state.cli("run")
    assert not list(state.memory.glob("*-progress.md"))
    second = state.session()
    work_on(second, "Now add the missing indexes.", "db/schema.sql", "I added three indexes.")
    work_on(second, "Please write a poem about herons.", "poem.txt", "I wrote the poem about herons.").reset()
    state.cli("run")
    (path,) = state.memory.glob("*-progress.md")
    return first, path


def test_by_default_neither_layer_is_written(state):
    state.session().say(ALLERGY).reset()
    state.cli("run")
    assert [path.name for path in state.workspace.rglob("*.md")] == [state.daily().name]


def test_durable_facts_go_to_one_block_of_memory_md_and_undo_removes_it(state, long_term):
    long_term.write_text("# Mine\n")
    state.cli("run")
    state.session(at=noon() + HOUR).say("Never book flights before 9 am.", ALLERGY).reset()
    state.cli("run")
    text = long_term.read_text()
    assert text.startswith("# Mine\n")
    assert [text.count(word) for word in ("<!-- holdover", "penicillin", "flights", "raining")] == [1, 1, 1, 0]
    state.cli("undo", next(change["id"] for change in state.json("log")["changes"] if change["kind"] == "layer"))
    state.cli("run")
    assert long_term.read_text() == "# Mine\n"


def test_memory_md_stays_under_200_lines_and_keeps_what_matters_most(state, long_term):
    long_term.write_text("".join(f"my line {n}\n" for n in range(180)))
    state.session(at=noon() + HOUR).say(*map(numbered, range(100))).reset()
    state.cli("run")
    assert 190 < len(long_term.read_text().splitlines()) < 200
    long_term.write_text(long_term.read_text() + "another\n" * 10)
    state.cli("run")
    assert len(long_term.read_text().splitlines()) < 200
    assert "penicillin" in long_term.read_text()


def test_a_memory_md_that_the_gateway_has_marked_is_left_alone_and_status_says_so(state, long_term):
    long_term.write_text("# The agent's\n")
    mark(state, "MEMORY.md")
    state.cli("run")
    assert long_term.read_text() == "# The agent's\n"
    assert 'via = "agent"' in state.cli("status").output


def test_forget_reaches_memory_md_even_after_the_layer_is_off(state, long_term):
    state.cli("run")
    state.configure("")
    state.cli("forget", "--session-key", MAIN, "--yes")
    assert not long_term.exists()
    assert b"penicillin" not in state.our_bytes()


def test_forget_does_not_spoil_a_marked_memory_md_and_says_so(state, long_term):
    state.cli("run")
    mark(state, "MEMORY.md")
    before = long_term.read_text()
    assert "Ask the agent" in state.cli("forget", "--match", "penicillin", "--yes", code=1).output
    assert long_term.read_text() == before
    assert b"penicillin" not in state.our_bytes()


def test_work_that_spans_episodes_gets_a_progress_file(project):
    _, path = project
    done, position = path.read_text().split("### Done")[1].split("### Current position")
    assert path.name == "migrate-invoice-tables-postgres-progress.md"
    assert "converted the schema" in done
    assert "three indexes" in done
    assert "missing indexes" in position
    assert "herons" not in done + position


def test_a_new_ledger_keeps_the_same_progress_file(state, project):
    before = state.notes()
    state.lose_ledger()
    state.cli("run")
    assert state.notes() == before


def test_forgetting_the_task_removes_its_progress_file_and_its_name(state, project):
    first, path = project
    state.cli("forget", first.id, "--yes")
    assert not path.exists()
    assert b"invoice" not in state.our_bytes()


def test_context_gives_the_owners_state_within_the_limit_and_nobody_elses(state):
    state.configure('owners = ["1"]')
    state.session(at=noon(2)).say(ALLERGY, *map(numbered, range(50)), sender="1").reset()
    state.session("agent:main:telegram:group:-1").say("Our club meets in Halle.", sender="1").reset()
    state.cli("run")
    state.session(at=time.time() - 60).say("I live in Leipzig.", sender="1").say("My cat is Mochi.", sender="2")
    text = state.json("context", "--max-chars", 600)["text"]
    assert 400 < len(text) <= 600
    assert [word in text for word in ("penicillin", "Leipzig", "Halle", "Mochi")] == [True, True, False, False]


def test_an_old_dose_does_not_stand_in_memory_md_without_the_news(state, long_term):
    state.session(at=noon(3)).say("I take 10 mg of ramipril every morning.").reset()
    state.session(at=noon(2)).say("The doctor raised my ramipril to 20 mg today.").reset()
    state.cli("run", "--all")
    assert long_term.read_text().index("20 mg") < long_term.read_text().index("10 mg")


def test_what_is_over_leaves_memory_md_with_no_new_talk(state, long_term, monkeypatch):
    day = datetime.fromtimestamp(noon(-5), UTC)
    state.session(at=noon() + HOUR).say(f"My dentist appointment is on {day.day} {day:%B} at 3pm.").reset()
    state.cli("run")
    assert "dentist" in long_term.read_text()
    monkeypatch.setattr(clock, "now", lambda: int(noon(-10) * 1000))
    state.cli("run")
    assert "dentist" not in long_term.read_text() and "penicillin" in long_term.read_text()


def test_a_progress_file_has_the_open_steps_and_no_others(state, project):
    for hours, step in ((1, "write tests for"), (2, "rotate the keys of")):
        session = work_on(
            state.session(at=noon() + hours * HOUR), "Add a view to the schema.", "db/schema.sql", "I added it."
        )
        session.say(f"Remind me to {step} the schema.").reset()
    state.cli("run")
    assert "rotate" in project[1].read_text()
    state.cli("done", state.json("memory", "rotate")["items"][0]["id"])
    assert "rotate" not in project[1].read_text() and "write tests" in project[1].read_text()
