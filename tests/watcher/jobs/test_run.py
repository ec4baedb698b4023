"""Which episodes a pass finds, and when it saves them."""

import json
import os
import shutil
import time

import pytest
import zstandard

from processors.digest import extractive
from processors.digest.extractive import digest
from tests.rig.captures import copy_capture
from tests.support.facts import TWELVE, code, numbered
from tests.support.state import HOUR, MAIN, MINUTE, State, day_of, noon


def test_twelve_facts_reach_the_notes_once_however_often_it_runs(state):
    state.session().say(*TWELVE.values()).reset()
    assert state.json("run")["saved"] == 1
    before = state.notes()
    assert state.json("run")["saved"] == 0
    assert state.notes() == before
    assert {word: before.count(word) for word in TWELVE} == dict.fromkeys(TWELVE, 1)


@pytest.mark.parametrize("release", ["2026.3.13", "2026.7.35", "2026.9.6"])
def test_a_real_capture_gives_the_owners_facts_and_not_the_groups(tmp_path, release):
    state = State(tmp_path)
    shutil.rmtree(state.path)
    copy_capture(release, tmp_path)
    state.configure("[merge]\nauto = false")
    state.cli("run", "--all")
    notes = (state.memory / "2026-12-24.md").read_text() + "".join(
        p.read_text() for p in state.memory.glob("*-holdover.md")
    )
    assert [notes.count(word) for word in ("Biscotti", "allergic to peanuts", "QX7-4821", "book club")] == [1, 1, 1, 0]


def test_a_live_episode_is_saved_after_thirty_quiet_minutes_though_heartbeats_go_on(state, set_clock):
    session = state.session().say("My dog is called Biscotti.")
    last_word = session.at
    for _ in range(5):
        session.at += 5 * MINUTE
        session.say(
            "Read HEARTBEAT.md if it exists. If nothing needs attention, reply HEARTBEAT_OK.", reply="HEARTBEAT_OK"
        )
    set_clock(last_word + 29 * MINUTE)
    waiting = state.json("run")
    assert (waiting["pending"], state.notes()) == (1, "")
    assert waiting["next_due_at_ms"] == (last_word - 1 + 30 * MINUTE) * 1000
    set_clock(last_word + 30 * MINUTE)
    state.cli("run")
    assert "Biscotti" in state.notes()
    assert "HEARTBEAT" not in state.notes()


def test_talk_after_a_quiet_flush_is_added_at_the_reset(state):
    session = state.session().say("My dog is called Biscotti.")
    state.cli("run")
    session.say("I live in Leipzig.").reset()
    state.cli("run")
    assert (state.notes().count("Biscotti"), state.notes().count("Leipzig")) == (1, 1)


def test_a_session_that_the_index_has_left_behind_is_saved_at_once(state):
    state.session(at=time.time() - 20).say("My dog is called Biscotti.")
    assert state.json("run")["pending"] == 1
    state.session(at=time.time())
    state.cli("run")
    assert "Biscotti" in state.notes()


def test_an_orphan_joins_the_only_direct_conversation(state):
    state.session(key=None).say("My dog is called Biscotti.")
    live = state.session(at=noon() + HOUR)
    state.cli("run")
    assert "Biscotti" in state.notes()
    assert "Biscotti" in state.hook(session_id=live.id)


def test_an_orphan_of_unknown_key_is_counted_and_enters_no_handoff(state):
    state.session(key=None).say("My dog is called Biscotti.")
    live = state.session(at=noon() + HOUR)
    state.session(key="agent:main:direct:42", at=noon() + HOUR)
    state.cli("run")
    assert state.hook(session_id=live.id) == ""
    assert state.json("status")["agents"][0]["without_key"] == 1


def test_files_beside_transcripts_are_not_conversations(state):
    session = state.session(key=None).say("My dog is called Biscotti.")
    for suffix in (
        "trajectory.jsonl",
        "checkpoint.0b5f7c1e-0c1d-4b7a-9a53-1f2e3d4c5b6a.jsonl",
        "jsonl.tmp",
        "jsonl.bak.1",
    ):
        shutil.copy(session.path, session.path.with_name(f"{session.id}.{suffix}"))
    session.path.unlink()
    assert state.json("run")["turns"] == 0


def test_copies_of_one_session_are_one_episode(state):
    session = state.session().say("My dog is called Biscotti.")
    imports = state.path / "agents/main/session-sqlite-import-archive"
    imports.mkdir()
    shutil.copy(session.path, imports / f"{session.path.name}.imported-1766600000000")
    state.cli("run")
    shutil.copy(session.say("I live in Leipzig.").path, session.path.with_name("a-copy.jsonl"))
    session.reset()
    session.path.with_name(session.path.name + ".zst").write_bytes(zstandard.compress(session.path.read_bytes()))
    state.cli("run")
    assert len(state.json("status", "--episodes")["agents"][0]["episodes"]) == 1
    assert (state.notes().count("Biscotti"), state.notes().count("Leipzig")) == (1, 1)


def test_orphans_of_cron_runs_get_no_notes(state):
    for number in range(200):
        state.session(key=None).say(f"[cron:{number} mail] {numbered(number)}", reply="I sent the report to the shop.")
    assert state.json("run")["skipped"] == {"automated run": 200}
    assert state.notes() == ""
    assert code(7).encode() not in state.our_bytes()


def test_an_empty_session_is_skipped_with_the_reason(state):
    state.session().reset()
    assert "Skipped 1 episode: empty" in state.cli("run").output
    assert not state.memory.exists()


def test_a_read_only_workspace_is_skipped_and_caught_up_once_it_is_writable(state):
    state.session().say("My dog is called Biscotti.").reset()
    state.workspace.chmod(0o555)
    assert "read-only workspace" in state.cli("run").output
    assert "read-only workspace" in state.cli("status").output
    assert "Biscotti" in state.hook()
    state.workspace.chmod(0o755)
    state.cli("run")
    assert state.notes().count("Biscotti") == 1


def test_the_first_run_covers_a_week_and_says_what_waits(state):
    for days_ago in (40, 20, 2):
        archive = state.session(at=noon(days_ago)).say(numbered(days_ago)).reset()
        touch(archive.path, archive.at)
    assert "Older work waits: 2 transcripts" in state.cli("run").output
    assert noted(state, 40, 20, 2) == [2]
    state.cli("run", "--since", day_of(noon(25)))
    assert noted(state, 40, 20, 2) == [20, 2]
    assert state.json("run", "--all")["older"] == 0
    assert noted(state, 40, 20, 2) == [40, 20, 2]


def test_a_run_after_months_of_downtime_leaves_no_gap(state, set_clock):
    set_clock(noon(100))
    state.cli("run")
    archive = state.session(at=noon(90)).say(numbered(90)).reset()
    touch(archive.path, archive.at)
    set_clock(noon(0))
    state.cli("run")
    assert noted(state, 90) == [90]


def test_a_dry_run_says_what_it_would_save_and_changes_nothing(state):
    state.session().say("My dog is called Biscotti.").reset()
    before = state.snapshot()
    assert state.json("run", "--dry-run")["notes"] == {str(state.daily()): 1}
    assert state.snapshot() == before
    assert not state.home.exists()


def test_an_unreadable_index_is_an_error_and_makes_no_orphans(state):
    state.session(at=time.time() - 20).say("My dog is called Biscotti.")
    index = state.sessions() / "sessions.json"
    sound = index.read_text()
    index.write_text(sound[:20])
    assert "sessions.json" in state.cli("run", code=1).stderr
    assert "sessions.json" in state.cli("status").stdout
    state.cli("status", "--check", code=1)
    assert state.notes() == ""
    index.write_text(sound)
    assert state.json("run")["pending"] == 1


def test_the_index_is_not_read_while_no_transcript_comes_or_goes(state):
    session = state.session().say("My dog is called Biscotti.")
    state.cli("run")
    (state.sessions() / "sessions.json").write_text("{ half written")
    session.say("I live in Leipzig.")
    state.cli("run")
    assert "Leipzig" in state.notes()


def test_an_unreadable_source_fails_the_run_and_the_rest_is_still_saved(state):
    broken = state.sessions() / "broken.jsonl.reset.2026-12-24T10-00-00.000Z.zst"
    broken.write_bytes(b"\x28\xb5\x2f\xfd not a frame")
    state.session().say("My dog is called Biscotti.").reset()
    for _ in range(2):
        result = state.cli("run", "--all", code=1)
        assert broken.name in result.stderr
        assert "Nothing new" not in result.output
    assert "Biscotti" in state.notes()
    assert state.json("status")["agents"][0]["failed"] == 1
    broken.unlink()
    state.cli("run")
    assert state.json("status")["agents"][0]["failed"] == 0


def test_damaged_lines_are_counted_and_the_rest_is_kept(state):
    session = state.session().say("My dog is called Biscotti.")
    with session.path.open("a") as file:
        file.write('undefined\n{"type":"message","id":"torn\n')
    session.say("I live in Leipzig.").reset()
    assert state.json("run")["lost_lines"] == 2
    assert "Biscotti" in state.notes()
    assert "Leipzig" in state.notes()


def test_a_deleted_session_is_not_remembered(state):
    session = state.session(at=time.time() - 20).say("My dog is called Biscotti.")
    state.cli("run")
    session.path.rename(f"{session.path}.deleted.2026-12-24T10-00-00.000Z")
    assert state.json("run")["skipped"] == {"deleted in the gateway": 1}
    assert "Biscotti" not in state.notes() + state.hook()


def test_a_turn_on_an_abandoned_branch_reaches_neither_notes_nor_handoff(state):
    session = state.session(at=time.time() - 60).say("I live in Leipzig.")
    fork = session.leaf
    session.say("My dog is called Biscotti.")
    state.cli("run")
    session.leaf = fork
    session.say("I drive a green Skoda.").reset()
    state.cli("run")
    for text in (state.notes(), state.hook()):
        assert ("Leipzig" in text, "Biscotti" in text, "Skoda" in text) == (True, False, True)


def test_each_agent_has_its_own_notes(state, tmp_path):
    (tmp_path / "work").mkdir()
    state.configure_gateway(agents={"list": [{"id": "main"}, {"id": "work", "workspace": str(tmp_path / "work")}]})
    state.session().say("My dog is called Biscotti.").reset()
    state.session("agent:work:main", agent="work").say("The staging server listens on port 8443.").reset()
    state.cli("run")
    work = (tmp_path / "work/memory" / state.daily().name).read_text()
    assert ("8443" in work, "Biscotti" in work, "8443" in state.notes()) == (True, False, False)


def test_a_missing_workspace_is_an_error_until_the_config_says_where_it_is(state, tmp_path):
    state.configure_gateway(agents={"list": [{"id": "main", "workspace": str(tmp_path / "elsewhere")}]})
    state.session().say("My dog is called Biscotti.").reset()
    assert "set `workspace`" in state.cli("run", code=1).stderr
    assert state.json("status")["agents"][0]["failed"] == 1
    state.configure(f"[agents.main]\nworkspace = {json.dumps(str(state.workspace))}")
    state.cli("run")
    assert state.notes().count("Biscotti") == 1


def noted(state, *numbers):
    return [number for number in numbers if code(number) in state.notes()]


def touch(path, at):
    os.utime(path, (at, at))


def test_a_backlog_that_other_cores_help_with_gives_the_same_notes_and_errors(tmp_path, monkeypatch):
    outcomes = []
    for cores in ({0}, {0, 1}):
        monkeypatch.setattr(os, "sched_getaffinity", lambda pid, cores=cores: cores, raising=False)
        state = State(tmp_path / str(len(cores)))
        for number in range(24):
            session = state.session(at=noon(2) + number * HOUR).say(numbered(number), *["ok"] * 50)
            session.message("toolResult", os.urandom(250_000).hex()).reset()
        cut_short = session.path.with_name(session.path.name + ".zst")
        cut_short.write_bytes(zstandard.compress(session.path.read_bytes())[:-999])
        assert cut_short.name in state.cli("run", code=1).stderr
        outcomes.append([line for line in state.notes().splitlines() if not line.startswith("<!--")])
    assert outcomes[0] == outcomes[1]
    assert noted(state, *range(24)) == list(range(24))


def test_an_episode_that_cannot_be_saved_holds_up_no_other_and_is_tried_again(state, monkeypatch):
    for number in range(3):
        state.session(at=noon() + number * HOUR, session_id=f"session-{number}").say(numbered(number)).reset()

    def digest_with_a_bug(turns, *context):
        if numbered(1) in turns[0].text:
            raise IndexError(turns[0].text)
        return digest(turns, *context)

    with monkeypatch.context() as patch:
        patch.setattr(extractive, "digest", digest_with_a_bug)
        errors = state.cli("run", code=1).stderr
    assert "cannot save session session-1" in errors and code(1) not in errors
    assert (noted(state, 0, 1, 2), state.json("status")["agents"][0]["failed"]) == ([0, 2], 1)
    state.cli("run")
    assert (noted(state, 0, 1, 2), state.json("status")["agents"][0]["failed"]) == ([0, 1, 2], 0)


def test_a_transcript_that_was_empty_when_it_appeared_still_gets_its_key(state):
    session = state.session().say(numbered(1))
    whole = session.path.read_bytes()
    session.path.write_bytes(b"")
    state.cli("run")
    session.path.write_bytes(whole)
    state.cli("run")
    assert [each["session_key"] for each in state.json("status", "--episodes")["agents"][0]["episodes"]] == [MAIN]
