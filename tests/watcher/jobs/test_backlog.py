"""A backlog of short episodes is saved in groups, with the same result as one by one."""

import errno
import multiprocessing
import random
import re
import shutil

import pytest

from tests.support import faults
from tests.support.facts import code, numbered
from tests.support.state import State, noon
from watcher import shared_files, workers
from watcher.gateways.openclaw.trust import PRELUDE_BYTES
from watcher.notes import noting

COUNT = 24


def fill(state):
    for number in range(COUNT):
        state.session(at=noon(3 - number % 2) + number * 60, session_id=f"s{number}").say(numbered(number)).reset()
    state.memory.mkdir()
    state.daily(noon(3)).write_bytes(b"# Theirs\r\n- No line break at the end")


def counts(state):
    notes = state.notes()
    return [notes.count(code(number)) for number in range(COUNT)]


def files(state):
    return {path.name: re.sub(rb"holdover \w{12}", b"", path.read_bytes()) for path in state.memory.iterdir()}


def test_groups_write_what_single_episodes_would(tmp_path, monkeypatch):
    states = [State(tmp_path / name) for name in ("grouped", "single")]
    for state in states:
        fill(state)
        state.session(at=noon(3) + 60, session_id="repeat").say(numbered(0)).reset()
        state.daily(noon(2)).write_bytes(b"x" * (PRELUDE_BYTES - 900) + b"\n")  # the later ones need a stand-in
    states[0].cli("run")
    monkeypatch.setattr(workers, "GROUP_SIZE", 1)
    states[1].cli("run")
    assert files(states[0]) == files(states[1])
    assert len(files(states[0])) == 3
    assert counts(states[0]) == [1] * COUNT


def test_a_backlog_is_saved_from_inside_another_program_s_worker(state):
    fill(state)
    worker = multiprocessing.get_context("fork").Process(target=state.cli, args=["run"], daemon=True)
    worker.start()
    worker.join()
    assert worker.exitcode == 0
    assert counts(state) == [1] * COUNT


def test_a_day_is_written_once_and_each_episode_is_undone_alone(state, monkeypatch):
    fill(state)
    appended, append = [], shared_files.append
    monkeypatch.setattr(shared_files, "append", lambda path, data: (appended.append(path), append(path, data)))
    state.cli("run")
    assert appended == [state.daily(noon(3)), state.daily(noon(2))]
    for left in reversed(range(COUNT)):
        state.cli("undo")
        assert sum(counts(state)) == left
    assert files(state) == {state.daily(noon(3)).name: b"# Theirs\r\n- No line break at the end"}


@pytest.mark.parametrize("is_during_the_write", [False, True])
def test_a_bullet_that_is_corrected_between_two_groups_is_followed(state, monkeypatch, is_during_the_write):
    fill(state)
    monkeypatch.setattr(workers, "GROUP_SIZE", 4 * workers.LEAST_SIZE)
    owner, name = (shared_files, "append") if is_during_the_write else (noting, "plan")
    original, day = getattr(owner, name), state.daily(noon(3))

    def correct_first(*arguments):
        if code(0).encode() in (data := day.read_bytes()):
            day.write_bytes(data.replace(code(0).encode(), b"the-corrected-one"))
        original(*arguments)

    monkeypatch.setattr(owner, name, correct_first)
    state.cli("run")
    remembered = " ".join(item["text"] for item in state.json("memory", "--all")["items"])
    assert "the-corrected-one" in remembered
    assert code(0) not in remembered


def test_an_episode_that_fails_leaves_nothing_behind_and_stops_no_other(state, monkeypatch):
    fill(state)
    state.session(at=noon(3) + 300, session_id="repeat").say(numbered(4)).reset()
    plan = noting.plan

    def failing(sidecar, agent, batch, *rest):
        plan(sidecar, agent, batch, *rest)
        if batch.episode.session_id == "s4":
            raise ValueError

    with monkeypatch.context() as patch:
        patch.setattr(noting, "plan", failing)
        state.cli("run", code=1)
    assert counts(state) == [1] * COUNT
    assert not any("s4" in change["summary"] for change in state.json("log", "--limit", "99")["changes"])
    state.cli("run")
    assert counts(state) == [1] * COUNT


@pytest.mark.parametrize("fault", [faults.kill, faults.fail_with(errno.ENOSPC)], ids=["kill", "full-disk"])
@pytest.mark.parametrize("trials", [6, pytest.param(60, marks=pytest.mark.soak)])
def test_an_interrupted_backlog_is_saved_once(tmp_path, fault, trials):
    state, saved = State(tmp_path / "live"), tmp_path / "saved"
    fill(state)
    shutil.copytree(state.path, saved)

    def put_back():
        shutil.rmtree(state.path)
        shutil.copytree(saved, state.path)

    state.cli("run")
    whole = files(state)
    put_back()
    steps, generator = faults.steps_of(state, ["run"]), random.Random(1)
    outcomes = []
    for kind in ("file", "database"):
        of_kind = [step for step, its_kind in enumerate(steps) if its_kind == kind]
        for step in generator.sample(of_kind, min(trials, len(of_kind))):
            put_back()
            outcomes.append(faults.run_with_fault(state, ["run"], step, fault))
            state.cli("run")
            assert files(state) == whole, step
    assert any(outcomes)
    assert faults.CRASHED not in outcomes


def test_a_write_of_many_blocks_that_was_cut_short_is_finished(state, monkeypatch):
    fill(state)

    def cut_short(path, data):
        with path.open("ab") as file:
            file.write(data[: data.rindex(b"<!-- /holdover", 0, len(data) // 2) - 9])
        raise OSError(errno.EIO, "Input/output error")

    with monkeypatch.context() as patch:
        patch.setattr(shared_files, "append", cut_short)
        state.cli("run", code=1)
    state.cli("run")
    assert counts(state) == [1] * COUNT
    assert state.notes().count("<!-- holdover") == state.notes().count("<!-- /holdover") == COUNT
