"""`holdover flush`."""

import time

import pytest

from tests.support.curating import CURATED, FACTS, Http, Server, talk
from tests.support.state import MAIN, State, noon, stamp

GROUP = "agent:main:telegram:group:-5"


@pytest.fixture
def server(state):
    with Server() as server:
        state.configure(server.config(via="extract"))
        yield server


def bullets(state):
    return [line.removeprefix("- ") for line in state.notes().splitlines() if line.startswith("- ")]


@pytest.mark.parametrize("by", ["file", "session", "key"])
def test_a_live_session_is_saved_now_and_no_other(state, by):
    state.session("agent:main:explicit:other").say("I play the oboe.").reset()
    session = state.session(at=time.time() - 60).say(*FACTS)
    name = {"file": session.path, "session": session.id, "key": MAIN}[by]
    assert state.json("flush", name)["saved"] == 1
    assert "Nothing new" in state.cli("flush", name).output
    assert bullets(state) == list(FACTS)


def test_a_session_from_before_the_first_runs_reach_is_found(state):
    session = talk(state, at=noon(90))
    state.cli("flush", session.id)
    assert bullets(state) == list(FACTS)


@pytest.mark.parametrize("by", ["file", "session"])
def test_a_deleted_session_is_remembered_only_when_named(state, by):
    session = state.session().say(*FACTS)
    path = session.path.rename(f"{session.path}.deleted.{stamp(session.at).replace(':', '-')}")
    state.cli("run")
    assert state.notes() == ""
    state.cli("flush", path if by == "file" else session.id, "--session-key", MAIN)
    state.cli("run")
    assert bullets(state) == list(FACTS)
    assert FACTS[0] in state.hook()


def test_a_foreign_transcript_enters_a_handoff_only_with_a_key(state, tmp_path):
    foreign = talk(State(tmp_path / "elsewhere")).path
    state.session(at=noon(2)).say("Hello.").reset()
    state.cli("flush", foreign)
    state.cli("run")
    assert bullets(state) == list(FACTS) and FACTS[0] not in state.hook()
    state.cli("flush", foreign, "--session-key", MAIN)
    assert bullets(state) == list(FACTS) and FACTS[0] in state.hook(session_id="later")


def test_a_foreign_transcripts_sender_does_not_unseat_the_owner(state, tmp_path):
    foreign = State(tmp_path / "elsewhere").session().say("I play the oboe.", sender="2").reset()
    session = state.session().say(FACTS[0], sender="1")
    assert "owner" in state.cli("flush", foreign.path).output
    session.say(FACTS[1], sender="1").reset()
    state.cli("run")
    assert bullets(state) == list(FACTS[:2])


def test_a_forgotten_session_stays_forgotten(state):
    session = talk(state)
    state.cli("run")
    state.cli("forget", session.id, "--yes")
    state.cli("flush", session.path, "--again")
    assert b"Biscotti" not in state.our_bytes() and state.notes() == ""


def test_via_saves_one_session_although_notes_are_off(state):
    state.configure('[flush]\nvia = "off"\n')
    session = talk(state)
    state.cli("run")
    assert "notes are off" in state.cli("flush", session.id).output
    state.cli("flush", session.id, "--via", "extract")
    assert bullets(state) == list(FACTS)


def test_again_by_the_same_route_changes_nothing(state):
    session = talk(state)
    state.cli("run")
    before, log = state.notes(), state.json("log")
    assert state.json("flush", session.id, "--again")["redone"] == 1
    assert (state.notes(), state.json("log")) == (before, log)


def test_again_with_a_model_replaces_the_notes_of_several_flushes_and_can_be_undone(state, server):
    session = state.session()
    for fact in FACTS:
        session.say(fact)
        state.cli("run")
    state.cli("flush", session.id, "--again", "--via", "openai")
    assert bullets(state) == [CURATED + fact for fact in FACTS]
    state.lose_ledger()
    state.cli("run")
    assert bullets(state) == [CURATED + fact for fact in FACTS]
    state.cli("flush", session.id, "--again")
    assert bullets(state) == list(FACTS)
    state.cli("flush", session.id, "--again", "--via", "openai")
    state.cli("undo")
    assert bullets(state) == list(FACTS)


def test_again_leaves_edited_notes_alone_and_writes_undone_ones_anew(state, server):
    edited, undone = talk(state, at=noon(2)), talk(state, "I play the oboe.", "I live in Graz.", "I hate figs.")
    state.cli("run")
    state.cli("undo")
    state.daily(noon(2)).write_text(text := state.notes().replace("Biscotti", "Cantuccini"))
    assert "stay as they are" in state.cli("flush", edited.id, undone.id, "--again", "--via", "openai").output
    assert state.daily(noon(2)).read_text() == text
    assert CURATED + "I play the oboe." in state.daily().read_text()
    assert len(server.requests) == 1


def test_again_keeps_the_notes_when_the_model_fails(state, server):
    session = talk(state)
    state.cli("run")
    before, server.script = state.notes(), lambda prompt: Http(500)
    assert "HTTP 500" in state.cli("flush", session.id, "--again", "--via", "openai", code=1).output
    assert state.notes() == before


def test_a_dry_run_changes_nothing(state, server):
    session = talk(state)
    before = state.snapshot()
    report = state.json("flush", session.path, "--via", "openai", "--session-key", MAIN, "--dry-run")
    assert (report["saved"], report["model"]["calls"]) == (1, 1)
    assert (state.snapshot(), server.requests) == (before, [])


def test_one_providers_settings_are_not_used_with_another(state):
    state.configure('[flush]\nvia = "openai"\nmodel = "m"\napi_key_env = "HOLDOVER_TEST_UNSET"\n')
    assert "needs a model" in state.cli("flush", talk(state).id, "--via", "anthropic", code=2).output


def test_a_bad_name_or_key_saves_nothing(state, tmp_path):
    session, group = talk(state), talk(state, key=GROUP)
    (tmp_path / "notes.txt").write_text("Not a transcript.\n")
    for arguments, cause, code in [
        ([session.id, "nothing"], "neither a file nor a session", 2),
        ([session.id, ""], "neither a file nor a session", 2),
        ([session.id, tmp_path / "notes.txt"], "holds no transcript", 1),
        ([session.id, tmp_path], "not a file", 1),
        ([session.id, "--session-key", "agent:other:main"], "not a conversation of agent main", 2),
        ([session.id, "--session-key", "agent:main:cron:1"], "not a conversation of agent main", 2),
        ([group.id, "--session-key", MAIN], "kept apart", 2),
    ]:
        assert cause in state.cli("flush", *arguments, code=code).output
    assert state.notes() == ""


def test_a_foreign_file_needs_an_agent_when_there_are_several(state, tmp_path):
    foreign = talk(State(tmp_path / "elsewhere")).path
    state.configure_gateway(agents={"list": [{"id": "main"}, {"id": "work"}]})
    assert "--agent" in state.cli("flush", foreign, code=2).output
    state.cli("flush", foreign, "--agent", "main")
    assert bullets(state) == list(FACTS)
