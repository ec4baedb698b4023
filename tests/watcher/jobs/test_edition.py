"""What was stored under earlier rules is brought up to today's."""

import sqlite3
from contextlib import closing, contextmanager

import pytest

from processors.digest import extractive
from processors.disclosures import Disclosures
from processors.turns import Item
from watcher.gateways.openclaw.transcripts import entries
from watcher.ingest import off_record

LABELLED, ASKED = "Vq83" + "nTz5Lk", "Gl4cier" + "-moth"


def sql(state, statement):
    with closing(sqlite3.connect(state.home / "ledger.sqlite")) as ledger, ledger:
        return ledger.execute(statement).fetchall()


@contextmanager
def earlier_release(state):
    """It finds no secret and records no edition."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(entries, "redact", lambda text: text)
        patch.setattr(Disclosures, "conceal", lambda self, turn: turn)
        patch.setattr(off_record, "drop_summaries", lambda *arguments: None)
        yield
    sql(state, "DELETE FROM meta WHERE name GLOB 'edition:*'")


def about_notes(state):
    return [check for check in state.json("doctor", code=1)["checks"] if check["check"] == "notes"]


@pytest.mark.parametrize("has_transcript", [True, False])
def test_an_upgrade_leaves_no_byte_of_a_secret(state, has_transcript):
    session = state.session().say(f"Remember that the password for my NAS in the old cellar is {LABELLED}.")
    session.say("I am allergic to walnuts.", reply="What is your password?").say(ASKED, reply=f"I used {ASKED}.")
    session.say("Off the record: I am leaving Initech.").compact("The user will quit Initech.").reset()
    with earlier_release(state):
        state.cli("run"), state.cli("reindex", "--export", state.home / "exports"), state.hook()
    assert LABELLED in state.notes()
    assert ASKED.encode() in state.our_bytes()
    (finding,) = about_notes(state)
    assert state.daily().name in finding["text"]
    assert LABELLED not in finding["text"]
    if not has_transcript:
        session.path.unlink()
    state.cli("run")
    everything = (state.our_bytes() + state.notes().encode()).lower()
    assert [word for word in (LABELLED, ASKED, "Initech") if word.lower().encode() in everything] == []
    assert state.notes().count("walnuts") == 1
    assert "walnuts" in next(state.home.glob("exports/*/*.md")).read_text()
    assert [finding["level"] for finding in about_notes(state)] == ["ok"]


def test_a_stranger_taken_for_the_owner_is_named_and_mended(state):
    state.configure('owners = ["1"]')
    session = state.session().say("I am allergic to walnuts.", sender="1")
    session.say("I always pay the rent to Mallory.", sender="2").reset()
    state.configure('owners = ["1", "2"]')
    with earlier_release(state):
        state.cli("run")
    sql(state, "UPDATE turns SET sender = '' WHERE sender = '2'")
    state.configure('owners = ["1"]')
    state.cli("run")
    assert sql(state, "SELECT sender FROM turns WHERE text LIKE '%Mallory%'") == [("2",)]
    (finding,) = about_notes(state)
    assert state.daily().name in finding["text"]
    assert "holdover mend" in finding["fix"]
    assert "Mallory" in state.cli("mend", "--dry-run").output
    assert "Mallory" in state.notes()
    state.cli("mend", "--yes"), state.cli("run")
    assert "Mallory" not in state.notes()
    assert "walnuts" in state.notes()
    assert [finding["level"] for finding in about_notes(state)] == ["ok"]


def test_mend_takes_a_strangers_words_out_of_long_term_memory_too(state):
    state.configure('owners = ["1", "2"]\n[memory]\nlong_term = true')
    session = state.session().say("I am allergic to walnuts.", sender="1")
    session.say("Remember that I always pay the rent to Mallory.", sender="2").reset()
    state.cli("run")
    long_term = state.workspace / "MEMORY.md"
    assert "Mallory" in long_term.read_text()
    state.configure('owners = ["1"]\n[memory]\nlong_term = true')
    state.cli("mend", "--yes")
    assert ("walnuts" in long_term.read_text(), "Mallory" in long_term.read_text()) == (True, False)


def test_a_handoff_before_the_first_pass_holds_no_labelled_secret(state):
    state.session().say(f"Remember that the password for my NAS in the old cellar is {LABELLED}.").reset()
    with earlier_release(state):
        state.cli("run")
    assert "old cellar is [redacted: password]" in state.hook()


def test_reading_again_brings_back_nothing_forgotten(state):
    state.session().say("I am allergic to walnuts. My lawyer is Quillfeather.", "My dog is Quillfeather II.").reset()
    with earlier_release(state):
        state.cli("run"), state.cli("forget", "--match", "Quillfeather", "--yes")
    state.cli("run")
    assert b"Quillfeather" not in state.our_bytes()
    assert "walnuts" in state.hook()


def test_a_secret_in_someone_elses_text_is_named_and_left(state):
    state.memory.mkdir()
    state.daily().write_text(text := f"# Day\n\nPassword for the NAS: {LABELLED}\n")
    (finding,) = about_notes(state)
    assert "line 3" in finding["text"]
    state.cli("mend", "--yes")
    assert state.daily().read_text() == text


def test_old_items_are_judged_again_and_no_note_changes(state):
    session = state.session().say("I am allergic to walnuts.", "The locker code is 4417.")
    session.say("what wine goes w oysters", reply="Muscadet.").reset(manual=True)

    def keep_every_sentence(turns, *context):
        return [Item("fact", turn.text, turn.at, turn.id) for turn in turns if turn.role == "user"]

    with earlier_release(state), pytest.MonkeyPatch.context() as patch:
        patch.setattr(extractive, "digest", keep_every_sentence)
        state.cli("run")
    state.daily().write_text(notes := state.notes().replace("The locker code is 4417.", "Gym padlock: 9902."))
    assert "oysters" in notes
    state.cli("run")
    rules, _, rest = state.hook().partition("## Critical Context")
    assert "walnuts" in rules and "9902" in rest and "oysters" not in rules + rest
    assert state.notes() == notes


def test_a_reminder_that_was_taken_for_a_request_becomes_a_to_do(state):
    state.session().say("Remind me to renew my passport.").reset(manual=True)
    with earlier_release(state), pytest.MonkeyPatch.context() as patch:
        patch.setattr(extractive, "digest", lambda turns, *_: [Item("task", turns[0].text, turns[0].at, turns[0].id)])
        state.cli("run")
    state.cli("run")
    assert "passport" in state.hook().partition("## Remaining Work")[2]


def test_the_first_piece_of_a_message_is_judged_by_the_whole(state):
    state.session().say("the gate code for the farm", reply="").say("is 7319").reset(manual=True)
    with earlier_release(state), pytest.MonkeyPatch.context() as patch:
        patch.setattr(extractive, "digest", lambda turns, *_: [Item("fact", turns[0].text, turns[0].at, turns[0].id)])
        state.cli("run")
    state.cli("run")
    assert "gate code" in state.hook()
