import json
import os
import time

import pytest

from tests.support.state import DAY, HOUR, MAIN
from watcher.gateways import open_gateway
from watcher.gateways.capabilities import Busy
from watcher.gateways.openclaw.inject import lock as inject_lock

SUMMARY = "## Decisions\n- The greenhouse gets polycarbonate panels, which arrive on 4 March."
GROUP = "agent:main:telegram:group:-100"


def on_release(state, release):
    state.configure_gateway(meta={"lastTouchedVersion": release})


@pytest.fixture(autouse=True)
def no_installed_gateway(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))


@pytest.fixture
def old(state):
    on_release(state, "2026.7.35")
    return state.session(at=time.time() - 2 * HOUR).say("My dentist is Dr. Okafor.").compact(SUMMARY).reset()


@pytest.fixture
def new(state, old):
    return state.session(at=time.time() - 60).say("I play the bassoon.")


def entries(session):
    return [json.loads(line) for line in session.path.read_text().splitlines()]


def sent(session):
    """What a gateway gives the model: the newest compaction's summary, and the entries from its first kept one."""
    branch = entries(session)[1:]
    assert [entry["parentId"] for entry in branch] == [None, *(entry["id"] for entry in branch[:-1])]
    session.leaf = branch[-1]["id"]
    newest = next((entry for entry in reversed(branch) if entry["type"] == "compaction"), {})
    start = [entry["id"] for entry in branch].index(newest["firstKeptEntryId"]) if newest else 0
    return newest.get("summary", "") + json.dumps([entry.get("message") for entry in branch[start:]])


def inject(state, *arguments, code=0):
    return state.json("inject", "--session-key", MAIN, *arguments, code=code)


def watch(state):
    return state.json("run", "--from-watch")


def test_one_appended_line_carries_the_summary_and_keeps_the_sessions_turns(state, new):
    before = new.path.read_bytes()
    assert inject(state, "--dry-run")["injected"]
    assert new.path.read_bytes() == before
    assert [inject(state)["injected"] for _ in range(2)] == [True, False]
    assert new.path.read_bytes().removeprefix(before).count(b"\n") == 1
    assert all(word in sent(new) for word in ("polycarbonate", "Okafor", "bassoon"))
    assert [path.name for path in state.sessions().iterdir() if "lock" in path.name] == []


def test_the_sessions_own_compaction_stays_in_force_through_inject_and_undo(state, new):
    new.compact("The attic gets hemp fibre.").say("My car is a Volvo.")
    before = sent(new)
    inject(state)
    assert all(word in sent(new) for word in ("polycarbonate", "hemp", "Volvo"))
    assert "bassoon" not in sent(new)
    state.cli("undo")
    assert sent(new).replace(", null", "") == before.replace(", null", "")


def test_our_entry_is_never_read_back_as_a_summary(state, new):
    inject(state)
    state.cli("undo")
    inject(state)
    shown = state.cli("show", new.path).output
    assert "bassoon" in shown
    assert not any(words in shown for words in ("polycarbonate", "Nothing came before"))


def test_undo_only_appends_and_watch_does_not_inject_again(state, new):
    watch(state)
    sent(new)
    before = new.say("My car is a Volvo.").path.read_bytes()
    state.cli("undo", "--dry-run")
    assert "Okafor" in sent(new)
    state.cli("undo")
    state.lose_ledger()
    watch(state)
    assert new.path.read_bytes().startswith(before)
    assert [word in sent(new) for word in ("Okafor", "bassoon", "Volvo")] == [False, True, True]


def test_undo_refuses_once_the_gateway_has_summarised_the_handoff(state, new):
    inject(state)
    sent(new)
    before = new.compact("Okafor, and the bassoon.").path.read_bytes()
    assert "its own summary" in state.cli("undo", code=1).output
    assert new.path.read_bytes() == before


def test_undo_after_a_reset_leaves_the_archive_alone(state, new):
    inject(state)
    before = new.reset().path.read_bytes()
    state.session(at=time.time())
    assert "has ended" in state.cli("undo").output
    assert new.path.read_bytes() == before


def test_watch_injects_once_and_a_plain_run_never(state, new):
    state.cli("run")
    assert "Okafor" not in sent(new)
    watch(state)
    assert "polycarbonate" in sent(new)
    new.say("My car is a Volvo.")
    watch(state)
    state.lose_ledger()
    watch(state)
    assert [entry["type"] for entry in entries(new)].count("compaction") == 1
    assert state.json("log")["changes"][0]["kind"] == "inject"


def test_watch_leaves_it_to_an_installed_hook(state, new):
    state.cli("install", "--yes", "--no-service")
    watch(state)
    assert "Okafor" not in sent(new)


def test_watch_gives_a_manual_reset_the_facts_only(state, old, new):
    state.log_reset(MAIN, new.at - 3)
    watch(state)
    assert ("Okafor" in sent(new), "polycarbonate" in sent(new)) == (True, False)


def test_watch_comes_back_soon_while_a_turn_runs(state, new, set_clock):
    new.say("And now?", reply="")
    set_clock(new.at)
    assert watch(state)["next_due_at_ms"] <= new.at * 1000 + 2000
    assert "Okafor" not in sent(new)
    new.message("assistant", "Nothing.", stopReason="stop")
    watch(state)
    assert "Okafor" in sent(new)


BUSY = {
    "locked": lambda state, new: new.path.with_suffix(".jsonl.lock").write_text('{"pid": 1}'),
    "running": lambda state, new: state.edit_index("main", lambda index: index[MAIN].update(status="running")),
    "in a tool call": lambda state, new: new.message("assistant", "One moment.", stopReason="toolUse"),
    "half written": lambda state, new: new.path.write_bytes(new.path.read_bytes()[:-1]),
    "emptied for a rewrite": lambda state, new: new.path.write_bytes(b""),
    "not created yet": lambda state, new: new.path.unlink(),
    "moved on": lambda state, new: new.say("More."),
    "reset": lambda state, new: new.reset(),
}


@pytest.mark.parametrize("situation", BUSY)
def test_nothing_is_written_when_the_gateway_gets_in_between(state, new, situation):
    gateway = open_gateway(state.path)
    live = gateway.injector("").live(gateway.agents()[0], MAIN)
    BUSY[situation](state, new)
    before = state.snapshot()
    with pytest.raises(Busy):
        live.inject("A handoff.")
    assert state.snapshot() == before


@pytest.mark.parametrize("situation", list(BUSY)[:6])
def test_the_command_says_when_the_transcript_stays_busy(state, new, situation, monkeypatch):
    monkeypatch.setattr("watcher.jobs.by_hand.inject.PAUSE_SECONDS", 0)
    state.cli("run")
    BUSY[situation](state, new)
    assert "Try again" in inject(state, code=1)["errors"][0]


@pytest.mark.parametrize("names_pid", [True, False])
def test_a_lock_that_we_abandoned_is_replaced_and_one_that_was_stolen_is_left(tmp_path, names_pid):
    lock = tmp_path / "s.jsonl.lock"
    lock.write_text('{"holdover":"killed"}')
    with inject_lock.held(tmp_path / "s.jsonl", MAIN, names_pid):
        assert json.loads(lock.read_text()).get("pid") == (os.getpid() if names_pid else None)
        lock.write_text("the gateway's")
    assert lock.read_text() == "the gateway's"


def test_a_transcript_with_a_broken_link_is_refused(state, new):
    new.leaf = "gone"
    before = new.say("More.").path.read_bytes()
    assert "links are broken" in inject(state, code=1)["errors"][0]
    assert new.path.read_bytes() == before


@pytest.mark.parametrize(("release", "cause"), [("2026.5.19", "not known"), ("2026.9.6", "SQLite"), ("", "unknown")])
def test_other_releases_are_pointed_to_the_hook(state, new, release, cause):
    on_release(state, release)
    [error] = inject(state, code=2)["errors"]
    assert cause in error and "holdover install" in error
    assert "holdover install" in watch(state)["notices"][0]
    assert "Okafor" not in sent(new)


def test_the_oldest_release_warns_of_its_next_compaction(state, new):
    assert inject(state, "--dry-run")["notices"] == []
    on_release(state, "2026.3.13")
    assert "next compacts" in inject(state)["notices"][0]


def test_from_hands_over_that_archive_however_old(state, new):
    ancient = state.session(key="", at=time.time() - 90 * DAY).say("I sail a Folkboat.")
    ancient.compact(SUMMARY.replace("greenhouse", "boathouse")).reset()
    inject(state, "--from", ancient.path)
    assert [word in sent(new) for word in ("Folkboat", "boathouse", "Okafor")] == [True, True, False]


def test_from_refuses_another_conversations_archive_and_what_is_no_archive(state, new):
    group = state.session(GROUP).say("The book club meets on Thursday.").reset()
    state.configure_gateway(agents={"list": [{"id": "main"}, {"id": "work"}]}, meta={"lastTouchedVersion": "2026.7.35"})
    work = state.session("", agent="work").say("The merger is secret.").reset()
    before = new.path.read_bytes()
    assert GROUP in inject(state, "--from", group.path, code=2)["errors"][0]
    assert "agent work" in inject(state, "--from", work.path, code=2)["errors"][0]
    inject(state, "--from", new.path, code=2)
    inject(state, "--from", state.path / "openclaw.json", code=1)
    inject(state, "--from", state.path / "absent", code=1)
    assert new.path.read_bytes() == before


def test_a_first_session_and_an_unknown_key_get_clear_errors(state):
    on_release(state, "2026.3.13")
    assert "no live conversation" in inject(state, code=2)["errors"][0]
    state.session().say("Hello.")
    assert "nothing to hand over" in inject(state, code=1)["errors"][0]


def test_forget_withdraws_an_injected_handoff_and_says_what_remains(state, new):
    inject(state)
    assert "stays in that transcript" in state.cli("forget", "--match", "Okafor", "--yes").output
    assert ("Okafor" in sent(new), "bassoon" in sent(new)) == (False, True)
