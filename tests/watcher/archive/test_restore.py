import json

import pytest
import zstandard

from tests.support.old_sessions import aged, archive, described, name_of, orphan, stored
from tests.support.state import DAY, noon

FACT = "I am allergic to peanuts."


def in_store(state):
    reader = zstandard.ZstdDecompressor().stream_reader
    return b"".join(reader(path.read_bytes(), read_across_frames=True).read() for path in stored(state))


def forget(state, *what, code=0):
    return state.json("forget", *what, "--yes", code=code)


def test_restore_needs_no_ledger_to_give_back_the_same_bytes_mode_and_time(state):
    archive(state, FACT).path.chmod(0o640)
    wide, packed, empty = (orphan(state, f"I own {number} hens.") for number in range(3))
    wide.path.write_bytes(wide.path.read_text().replace("\n", "\r\n").encode("utf-16"))
    packed.path.write_bytes(zstandard.compress(packed.path.read_bytes()))
    packed.path.rename(f"{packed.path}.zst")
    empty.path.write_bytes(b"")
    for session in (wide, packed, empty):
        aged(session)
    before = described(state.sessions())
    assert len(state.json("cleanup")["moved"]) == 5
    state.lose_ledger()
    (state.home / "journal.jsonl").unlink()

    assert len(state.json("restore", "--all")["restored"]) == 5

    assert described(state.sessions()) == before
    assert stored(state) == []


@pytest.mark.parametrize("by", ["session", "episode", "file"])
def test_one_session_comes_back_with_its_trajectory(state, by):
    wanted, other = archive(state, FACT), archive(state, "I live in Graz.")
    state.cli("cleanup")
    episode = state.json("search", "peanuts")["hits"][0]["episode"]
    name = {"session": wanted.id, "episode": episode, "file": wanted.path.name}[by]
    assert len(state.json("restore", name)["restored"]) == 2
    assert wanted.path.exists() and not other.path.exists()
    assert state.json("restore", name)["restored"] == []


def test_restore_never_overwrites(state):
    session = orphan(state, FACT)
    state.cli("cleanup")
    session.path.write_text("newer\n")
    assert "a different file" in state.json("restore", session.id, code=1)["errors"][0]
    assert "a different file" in state.cli("undo", code=1).output
    assert session.path.read_text() == "newer\n" and b"peanuts" in in_store(state)
    assert not state.json("log")["changes"][0]["undone"]


def test_a_damaged_copy_is_neither_restored_nor_dropped(state):
    session = orphan(state, FACT)
    state.cli("cleanup")
    [file] = stored(state)
    data = file.read_bytes()
    file.write_bytes(data[:40] + bytes(20) + data[60:])
    assert "damaged" in state.json("restore", "--all", code=1)["errors"][0]
    assert file.exists() and [path.name for path in session.path.parent.iterdir()] == ["sessions.json"]


@pytest.mark.parametrize("arguments", [[], ["nobody"], ["nobody", "--all"]])
def test_restore_says_what_it_needs(state, arguments):
    assert "--all" in state.cli("restore", *arguments, code=2).output


def test_a_dry_restore_changes_nothing(state):
    session = orphan(state, FACT)
    state.cli("cleanup")
    before = state.snapshot()
    assert state.json("restore", "--all", "--dry-run")["restored"] == [name_of(session)]
    state.cli("undo", "--dry-run")
    assert state.snapshot() == before


def test_undo_reverses_a_cleanup_and_keeps_the_notes(state):
    archive(state, FACT), archive(state, "I live in Graz.", days_ago=35)
    before = described(state.sessions())
    state.cli("cleanup")
    assert state.json("undo")["change"]["kind"] == "cleanup"
    assert described(state.sessions()) == before
    assert "peanuts" in state.notes() and "Graz" in state.notes()


def test_undo_reverses_a_restore(state):
    session, recent = archive(state, FACT), archive(state, "I live in Graz.", days_ago=10)
    state.cli("cleanup")
    state.cli("restore", "--all")
    assert state.json("undo")["change"]["kind"] == "restore"
    assert len(stored(state)) == 2 and not session.path.exists() and recent.path.exists()


def test_a_restored_file_is_not_moved_again_the_next_night(state, set_clock):
    session = archive(state, FACT)
    state.cli("cleanup")
    state.cli("restore", session.id)
    assert state.json("cleanup")["left"][name_of(session)] == "restored lately"
    set_clock(noon() + 33 * DAY)
    assert name_of(session) in state.json("cleanup")["moved"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_new_ledger_gets_the_stored_talk_back_and_notes_nothing_twice(state, encoding):
    session = archive(state, FACT, reply="I will keep satay off the menu.")
    session.path.write_bytes(session.path.read_text().encode(encoding))
    state.cli("cleanup")
    notes = state.notes()
    state.lose_ledger()
    state.cli("run", "--all")
    assert state.notes() == notes
    assert "peanuts" in state.hook()
    assert [hit["session"] for hit in state.json("search", "satay menu")["hits"]] == [session.id]


def test_a_stored_group_chat_is_still_one_when_ledger_and_journal_are_lost(state):
    archive(state, FACT, key="agent:main:telegram:group:-100")
    state.session()
    state.cli("cleanup")
    state.lose_ledger()
    (state.home / "journal.jsonl").unlink()
    state.cli("run", "--all")
    assert "peanuts" in state.hook("agent:main:telegram:group:-100")
    assert "peanuts" not in state.notes() + state.hook()


def test_forgetting_a_session_deletes_its_stored_files(state):
    unwanted, other = archive(state, FACT), archive(state, "I live in Graz.")
    state.cli("cleanup")
    state.lose_ledger()
    forget(state, unwanted.id)
    assert [other.id in path.name for path in stored(state)] == [True, True]


def test_forgetting_one_episode_takes_its_lines_from_a_file_that_has_two(state):
    session = orphan(state, FACT)
    aged(session.entry("reset", reason="new").say("I live in Graz."))
    state.cli("cleanup")
    forget(state, state.json("search", "peanuts")["hits"][0]["episode"])
    assert b"peanuts" not in in_store(state)
    state.cli("restore", "--all")
    assert "Graz" in state.cli("show", session.path).output


@pytest.mark.parametrize("compressed", [False, True])
def test_forgotten_text_leaves_the_store_however_it_is_escaped(state, compressed):
    session = orphan(state, 'My alias is "Jörg\nBlau".', "I live in Graz.")
    result = json.dumps({"found": 'by "JÖRG BLAU" 🐝'})
    session.message("toolResult", result, toolCallId="1", toolName="read")
    state.remember_key(session)
    with (state.sessions() / f"{session.id}.trajectory.jsonl").open("a") as file:
        file.write(json.dumps({"data": {"prompt": 'I am "Jörg Blau"'}}) + "\n")
    if compressed:
        session.path.write_bytes(zstandard.compress(session.path.read_bytes()))
    aged(session)
    state.cli("cleanup")
    assert in_store(state).lower().count(b"blau") == 3

    forget(state, "--match", '"jörg blau"')

    assert b"blau" not in in_store(state).lower() + state.our_bytes().lower()
    state.cli("restore", "--all")
    assert "Graz" in state.cli("show", session.path).output


def test_forgetting_a_word_that_only_the_format_uses_changes_no_stored_byte(state):
    archive(state, FACT)
    state.cli("cleanup")
    before = in_store(state)
    forget(state, "--match", "stop")
    assert b"stop" in before and in_store(state) == before


def test_a_store_that_cannot_be_cleaned_fails_the_forget(state):
    orphan(state, FACT)
    state.cli("cleanup")
    [file] = stored(state)
    file.write_bytes(file.read_bytes()[:-9])
    assert "forgotten text may remain" in forget(state, "--match", "peanuts", code=1)["errors"][-1]


@pytest.mark.parametrize("how", ["session", "said", "tool result"])
def test_talk_that_was_forgotten_does_not_enter_the_store_later(state, how):
    session = orphan(state, FACT)
    aged(session.message("toolResult", "The vault word is heliotrope.", toolCallId="1", toolName="read"))
    other = orphan(state, "I live in Graz.")
    forget(state, *{"session": [session.id], "said": ["--match", "peanuts"]}.get(how, ["--match", "heliotrope"]))
    result = state.json("cleanup")
    assert "forgotten" in result["left"][name_of(session)]
    assert result["moved"] == [name_of(other)]


def test_text_said_again_after_a_forget_stays_in_the_store_when_the_ledger_is_lost(state, set_clock):
    archive(state, FACT, days_ago=90)
    set_clock(noon(80))
    forget(state, "--match", "peanuts")
    set_clock(noon(0))
    archive(state, "The peanuts are in the red tin.")
    state.cli("cleanup")
    state.lose_ledger()
    state.cli("run")
    assert b"red tin" in in_store(state)
