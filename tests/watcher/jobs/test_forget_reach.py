"""Forget takes what it shows and no more, wherever our blocks have gone, and says what it could not do."""

import re
import shutil
import textwrap

import pytest

DOCTOR, ALLERGY = "My cardiologist is Dr. O\u2019Keefe in St. Albans.", "I am allergic to penicillin."
SUMMARY = "The user sees Dr. O'Keefe each month. They are restoring a sailing boat called Petrel in the harbour."


def workspace_text(state):
    return "".join(path.read_text() for path in state.workspace.rglob("*") if path.is_file())


@pytest.fixture
def session(state):
    session = state.session().say(f"{DOCTOR} {ALLERGY}").compact(SUMMARY).reset()
    state.cli("run")
    assert "Keefe" in state.notes()
    return session


@pytest.fixture(params=["session", "match"])
def what(request, session):
    return [session.id] if request.param == "session" else ["--match", "dr. o'keefe"]


def test_the_sentences_beside_it_stay_in_notes_handoff_summary_and_search(state, session):
    state.cli("forget", "--match", "Dr. O'Keefe", "--yes")
    for _ in range(2):
        handoff = state.hook()
        assert "penicillin" in state.notes()
        assert "penicillin" in handoff
        assert "Petrel" in handoff
        assert state.json("search", "penicillin")["hits"]
        assert not re.search(b"Keefe|Albans", state.our_bytes() + (state.notes() + handoff).encode())
        state.lose_ledger()
        state.cli("run", "--all")


def test_a_reworded_item_goes_only_with_the_sentence_that_it_retells(state):
    state.session().say("My lawyer is Marcus Quill of Leeds. I'm allergic to penicillin.").reset()
    state.cli("run")
    reworded = state.notes().replace("My lawyer is Marcus Quill of Leeds", "My lawyer is M. Quill of Leeds")
    state.daily().write_text(reworded.replace("I'm allergic", "The user is allergic"))
    state.cli("run")
    state.cli("forget", "--match", "Marcus Quill", "--yes")
    for text in (state.notes(), state.hook()):
        assert ("Quill" in text, "The user is allergic" in text) == (False, True)


def test_each_sentence_is_shown_before_the_question_and_in_a_dry_run(state, session):
    before = state.notes()
    shown = [DOCTOR, "The user sees Dr. O'Keefe each month."]
    assert state.json("forget", "--match", "keefe", "--dry-run")["sentences"] == shown
    for arguments, code in [(["--dry-run"], 0), ([], 2)]:
        output = state.cli("forget", "--match", "keefe", *arguments, code=code).output
        assert [sentence for sentence in shown if sentence in output] == shown
        assert "penicillin" not in output
    assert state.notes() == before
    assert "Keefe" not in state.cli("forget", "--match", "keefe", "--yes").output


def test_whole_words_holds_after_the_ledger_is_lost(state):
    state.session().say("My cat is called Miso. We decided to use logical replication for the shop.").reset()
    assert len(state.json("forget", "--match", "cat", "--dry-run")["sentences"]) == 2
    state.cli("forget", "--match", "cat", "--whole-words", "--yes")
    state.lose_ledger()
    state.cli("run", "--all")
    assert ("Miso" in state.hook(), "replication" in state.hook()) == (False, True)


def test_whole_words_needs_a_match(state, session):
    assert "--match" in state.cli("forget", session.id, "--whole-words", "--yes", code=2).stderr


def moved(path, name):
    (target := path.parent / name).parent.mkdir(parents=True, exist_ok=True)
    return path.rename(target)


def rewritten(edit):
    return lambda path: path.write_text(edit(path.read_text()))


def wrapped(text):
    return re.sub("(?m)^- (.*)", lambda line: textwrap.fill(f"* {line[1]}", 27, subsequent_indent="  "), text)


MISHAPS = {
    "archived": lambda path: moved(path, "archive/2026/old.md"),
    "moved out of memory": lambda path: moved(path, "../journal/day.md"),
    "sync conflict": lambda path: shutil.copy(path, path.with_name(f"{path.stem} (conflicted copy).md")),
    "backup": lambda path: shutil.copy(path, f"{path}.bak"),
    "backup with another ending": lambda path: shutil.copy(path, path.with_suffix(".bak")),
    "git conflict": rewritten(lambda text: f"<<<<<<< HEAD\n{text}=======\n{text}>>>>>>> other\n"),
    "pasted twice": rewritten(lambda text: f"{text}\n{text}"),
    "wrapped": rewritten(wrapped),
    "wrapped, no markers": rewritten(lambda text: wrapped(re.sub("<!--.*\n", "", text))),
    "no closing marker": rewritten(lambda text: re.sub("<!-- /.*\n", "", text)),
    "windows line ends": lambda path: moved(path, "w.md").write_bytes(
        path.with_name("w.md").read_bytes().replace(b"\n", b"\r\n")
    ),
}


@pytest.mark.parametrize("is_noticed", [False, True])
@pytest.mark.parametrize("mishap", MISHAPS)
def test_our_block_is_found_wherever_it_has_gone(state, what, mishap, is_noticed):
    MISHAPS[mishap](state.daily())
    if is_noticed:
        state.cli("run")
    state.cli("forget", *what, "--yes")
    left = workspace_text(state)
    assert not re.search("Keefe|Albans|cardiologist", left)
    assert ("penicillin" in left) == ("--match" in what)
    assert len(re.findall("(?m)^[<=>]{7}", left)) == (3 if mishap == "git conflict" else 0)


def test_a_moved_block_is_found_after_the_ledger_is_lost(state, what):
    moved(state.daily(), "archive/old.md")
    state.lose_ledger()
    state.cli("run", "--all")
    state.cli("forget", *what, "--yes")
    assert "Keefe" not in workspace_text(state)


def test_a_copy_of_undone_notes_is_found(state, what):
    shutil.copy(state.daily(), state.memory / "copy.md")
    state.cli("undo")
    state.cli("forget", *what, "--yes")
    assert "Keefe" not in workspace_text(state)


def test_it_fails_while_the_notes_are_away_and_finishes_when_they_are_back(state, what, tmp_path):
    state.memory.symlink_to(state.memory.rename(tmp_path / "drive"))
    (tmp_path / "drive").rename(tmp_path / "away")
    for _ in range(2):
        assert state.daily().name in state.cli("forget", *what, "--yes", code=1).output
    (tmp_path / "away").rename(tmp_path / "drive")
    state.cli("run")
    assert "Keefe" not in state.notes()


def test_a_copy_that_cannot_be_changed_is_named_and_fails(state, what):
    (state.memory / "wide.md").write_text(state.notes(), "utf-16")
    result = state.json("forget", *what, "--yes", code=1)
    assert any("wide.md" in place for place in result["out_of_reach"])
    assert not any(b"Keefe" in path.read_bytes() for path in state.memory.iterdir())


def test_an_older_copy_of_the_file_brings_nothing_back(state, what):
    before = state.notes()
    state.cli("forget", *what, "--yes")
    state.daily().write_text(before)
    state.cli("run")
    assert b"Keefe" not in (state.notes() + state.hook()).encode() + state.our_bytes()


def test_a_follow_up_loses_its_quotation_of_a_forgotten_sentence_and_no_other(state):
    long = "My nephew Olu starts school in May, and after a great deal of going back and forth it is to be Birchfield"
    session = state.session()
    for message in (long, "he is allergic to kiwi", "My niece Ada is in school too", "she is allergic to latex"):
        session.say(message, reply="Noted.")
    session.reset()
    state.cli("run")
    assert "kiwi (said after: My nephew Olu" in state.notes()
    state.cli("forget", "--yes", "--match", "Birchfield")
    for text in (state.notes(), state.hook()):
        assert "Olu" not in text and "allergic to kiwi" in text and "latex (said after: My niece Ada" in text
