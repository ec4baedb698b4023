"""Wrong clocks, full disks and scarce memory are told, and cost no talk."""

import shutil
import sqlite3
import time

import pytest

from tests.support.state import DAY, HOUR, day_of, noon
from tests.watcher.merge.test_merge import TALK, slug_text, write
from watcher.home import Home
from watcher.ingest import sources
from watcher.jobs import unfinished
from watcher.notes import saving

DOG, CITY = "My dog is called Biscotti.", "I live in Leipzig."


def raising(error):
    def fail(*arguments, **options):
        raise error

    return fail


def full_database():
    error = sqlite3.OperationalError("database or disk is full")
    error.sqlite_errorcode = sqlite3.SQLITE_FULL
    return error


@pytest.mark.parametrize(
    ("module", "name", "error", "told"),
    [
        (saving, "save", full_database(), "Free some disk space"),
        (saving, "save", MemoryError(), "memory ran out"),
        (sources.Writer, "add", MemoryError(), "memory ran out"),
    ],
)
def test_a_failed_pass_fails_the_check_until_one_succeeds(state, monkeypatch, module, name, error, told):
    state.cli("run")
    state.session().say(DOG).reset()
    with monkeypatch.context() as patch:
        patch.setattr(module, name, raising(error))
        assert told in state.cli("run", code=1).stderr
    assert told in state.cli("status", "--check", code=1).stderr
    state.cli("run")
    state.cli("status", "--check")
    assert DOG in state.notes()


def test_a_pass_that_is_cut_short_fails_the_check_and_a_running_one_does_not(state):
    state.cli("run")
    with pytest.raises(KeyboardInterrupt), unfinished.marked(Home(state.path)):
        state.cli("status", "--check")
        raise KeyboardInterrupt
    assert "did not finish" in state.cli("status", "--check", code=1).stderr


def test_a_full_disk_fails_the_check(state, monkeypatch):
    state.cli("run")
    usage = shutil.disk_usage(state.home)._replace(free=4096)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    assert "is full" in state.cli("status", "--check", code=1).stderr


def test_a_turn_from_the_future_is_saved_once_on_its_real_day(state, set_clock):
    session = state.session()
    session.at += 200 * DAY
    session.say(DOG)
    session.at -= 200 * DAY
    session.say(CITY)
    assert "dated in the future" in state.cli("run").output
    assert DOG in state.daily().read_text()
    assert "clock" in state.cli("status", "--check", code=1).stderr
    notes = state.notes()
    set_clock(time.time() + 300 * DAY)
    state.lose_ledger()
    state.cli("run")
    state.cli("status", "--check")
    assert state.notes() == notes


def test_a_session_wholly_in_the_future_is_told_and_does_not_pin_the_handoff(state):
    state.session(at=noon(-90)).say("Please repaint the shed door.").reset()
    state.cli("run")
    assert "in the future" in state.cli("status", "--check", code=1).stderr
    last = state.session().say("Please book the ferry to Visby.").reset()
    state.cli("run")
    state.cli("status", "--check")
    assert "Visby" in state.hook()
    assert state.json("status", "--episodes")["agents"][0]["episodes"][-1]["session"] == last.id


@pytest.mark.parametrize("days", [6.5, 400])
def test_a_first_run_under_a_clock_that_was_ahead_leaves_no_gap(state, set_clock, days):
    state.session(at=noon(3)).say(DOG).reset()
    set_clock(time.time() + days * DAY)
    state.cli("run")
    set_clock(time.time())
    assert "in the future" in state.cli("status", "--check", code=1).stderr
    assert "clock that was ahead" in state.cli("run").output
    assert DOG in state.notes()
    state.cli("status", "--check")


def test_a_first_run_under_a_clock_that_was_never_set_waits(state, set_clock):
    state.session(at=noon(30)).say(CITY).reset()
    state.session().say(DOG).reset()
    set_clock(10 * DAY)
    assert "Set the clock" in state.cli("run", code=1).stderr
    state.cli("status", "--check", code=1)
    set_clock(time.time())
    state.cli("run")
    assert DOG in state.notes() and CITY not in state.notes()


def test_the_first_run_takes_a_week_of_a_session_that_never_reset(state):
    session = state.session(at=noon(30)).say(CITY)
    session.at = noon(2)
    session.say(DOG)
    first = state.json("run")
    assert (first["saved"], first["older"]) == (1, 1)
    assert [path.name for path in state.memory.iterdir()] == [f"{day_of(noon(2))}.md"]
    assert state.json("run")["saved"] == 0
    state.cli("status", "--check")
    assert state.json("run", "--all")["older"] == 0
    assert CITY in state.daily(noon(30)).read_text() and state.notes().count(DOG) == 1


@pytest.mark.parametrize("marked", ["<!-- seen\nby a tool -->\n{}", "{}\n<!-- a --><!-- b -->\n\n<!-- seen -->\n"])
def test_a_slug_file_that_another_tool_marked_is_merged_without_the_mark(state, marked):
    write(state, marked.format(slug_text([*TALK, "user: The page starts with <!-- banner --> in Oslo."])))
    assert len(state.json("merge")["merged"]) == 1
    assert DOG in state.notes() and "banner" in state.notes() and "seen" not in state.notes()


def test_a_dry_run_of_merge_counts_the_room_that_earlier_files_take(state):
    for number, lines in enumerate((110, 110, 110, 3)):
        talk = [f"user: Crate {number}-{n} is stored in the loft above the workshop." for n in range(lines)]
        write(state, slug_text(talk, at=noon() + HOUR + number, session=f"s-{number}"), slug=f"130{number}")
    promised, done = state.json("merge", "--dry-run"), state.json("merge")
    assert (promised["merged"], promised["left"]) == (done["merged"], done["left"])
    assert len(done["left"]) == 1


@pytest.mark.parametrize(("answer", "is_joined"), [("df -h", False), ("git log", False), ("Tuesday", True)])
def test_only_an_answer_is_joined_to_an_offer(state, answer, is_joined):
    state.session().say("How is the boiler?", reply="It is old. Shall I call the plumber?").say(answer).reset()
    state.cli("run")
    assert ("plumber? →" in state.notes()) == is_joined


def test_a_store_that_keeps_no_replies_gives_no_open_asks(state):
    state.session().say("Please renew my passport.", "Great.", "Order new tyres for the van.", reply=None).reset()
    state.cli("run")
    assert "tyres" in state.notes() and "Open ask" not in state.notes()
