"""A lost or damaged ledger."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.facts import TWELVE
from tests.support.state import HOUR, noon


@pytest.mark.parametrize("damage", ["lost", "overwritten", "torn"])
def test_the_notes_stay_as_they_are_and_the_handoff_comes_back(state, damage):
    session = state.session()
    for fact in TWELVE.values():
        session.say(fact)
        state.cli("run")
    session.reset(manual=True)
    before, ledger = state.notes(), state.home / "ledger.sqlite"
    if damage == "lost":
        state.lose_ledger()
    else:
        sound = ledger.read_bytes()
        ledger.write_bytes(sound[: 4096 * (damage == "torn")].ljust(len(sound), b"\xa5"))
    assert ("damaged" in state.cli("run").output) == (damage != "lost")
    assert state.notes() == before
    assert {word: state.hook().count(word) for word in TWELVE} == dict.fromkeys(TWELVE, 1)


def test_facts_come_back_from_the_notes_when_the_transcript_has_expired(state):
    session = state.session().say(*TWELVE.values()).reset()
    state.cli("run")
    for path in state.sessions().glob(f"{session.id}*"):
        path.unlink()
    state.lose_ledger()
    state.cli("run")
    assert [word for word in TWELVE if word not in state.hook()] == []


def test_undone_notes_stay_undone_and_found_blocks_can_be_undone(state):
    state.session().say(TWELVE["Biscotti"]).reset()
    state.session(at=noon() + HOUR).say(TWELVE["Leipzig"]).reset()
    state.cli("run")
    state.cli("undo")
    state.lose_ledger()
    state.cli("run")
    assert (state.notes().count("Biscotti"), state.notes().count("Leipzig")) == (1, 0)
    state.cli("undo")
    assert state.notes() == ""


def test_a_ledger_from_a_later_release_is_refused_and_left_alone(state):
    state.cli("run")
    with closing(sqlite3.connect(state.home / "ledger.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    before = (state.home / "ledger.sqlite").read_bytes()
    assert "Upgrade holdover" in state.cli("run", code=1).stderr
    assert (state.home / "ledger.sqlite").read_bytes() == before


def test_our_folder_is_private(state):
    state.session().say(TWELVE["Biscotti"]).reset()
    state.cli("run")
    assert state.home.stat().st_mode & 0o777 == 0o700
    assert (state.home / "ledger.sqlite").stat().st_mode & 0o777 == 0o600


def test_with_no_transcripts_the_bullets_are_still_separate_and_still_end_each_other(state):
    state.session(at=noon(3)).say("Mila is allergic to peanuts.", "I need to renew my passport.", "I row.").reset()
    state.session(at=noon(2)).say("I renewed my passport", reply="Great, passport renewed.").reset()
    state.cli("run", "--all")
    state.lose_ledger()
    for path in state.sessions().iterdir():
        path.unlink()
    state.cli("run", "--all")
    states = {item["text"]: item["state"] for item in state.json("memory", "--all")["items"]}
    assert states["I need to renew my passport."] == "done"
    assert ": Mila is allergic to peanuts.\n" in state.json("context")["text"] + "\n"


def test_a_line_of_the_journal_that_is_no_record_is_passed_over(state):
    state.home.mkdir()
    (state.home / "journal.jsonl").write_text('[1]\n{"at": 1}\n')
    state.session().say("I live in Leipzig.").reset()
    state.cli("run")
    assert "Leipzig" in state.notes()
