"""Commands on a `state.db` that the real gateway wrote."""

import pytest

from tests.watcher.gateways.hermes.homes import ALICE, HermesHome


@pytest.fixture
def captured(tmp_path, set_clock):
    hermes = HermesHome(tmp_path, empty=False)
    set_clock(hermes.sql("SELECT max(timestamp) FROM messages")[0][0] + 3600)
    hermes.configure('owners = ["alice"]')
    hermes.cli("run")
    return hermes


def test_each_message_is_read_once_through_retry_undo_compress_branch_and_resume(captured):
    assert sorted(captured.shown(ALICE)) == [
        "I am allergic to walnuts.",
        "I live in Ghent.",
        "I prefer trains.",
        "My dog is called Biscotti.",
        "My seat is 14C.",
        "My sister Marta comes too.",
        "My vet is Dr Okafor.",
        "Open my packing list.",
        "The booking code is QX-4471.",
        "The hotel is Casa Azul.",
        "We go to Porto in May.",
    ]


def test_a_summary_is_cut_out_of_the_message_that_it_was_merged_into(captured):
    [summary] = captured.shown(ALICE, "summary")
    assert summary.startswith("## ")
    assert summary.endswith("booking code QX-4471.")


def test_a_tool_call_keeps_its_path_and_its_failure(captured):
    [call] = [entry for entry in captured.json("show", ALICE)["entries"] if entry.get("role") == "tool"]
    assert (call["tool"], call["path"], call["failed"]) == ("read_file", "/home/user/trips/packing.txt", True)


def test_the_reason_for_a_reset_comes_from_the_predecessor(captured):
    entries = captured.json("show", "agent:main:irc:dm:bob")["entries"]
    assert [entry["reason"] for entry in entries if entry["type"] == "episode"] == ["unknown", "idle"]


def test_notes_hold_the_owners_direct_and_terminal_talk_only(captured):
    words = ("Biscotti", "walnuts", "anvil", "purple", "Nimbus", "Thursdays", "rivers")
    assert [captured.notes().count(word) for word in words] == [1, 1, 1, 0, 0, 0, 0]


def test_an_episode_is_linked_to_its_parent_and_the_parents_last_activity(captured):
    first, second = (e for e in captured.episodes().values() if e["session_key"] == "agent:main:irc:dm:bob")
    assert first["parent"] is None
    assert second["parent"] in (first["id"], first["session"])
    assert first["started_at"] <= second["parent_last_activity"] < second["started_at"]


def test_search_forget_and_undo_work(captured):
    assert "Biscotti" in captured.cli("search", "dog").stdout
    captured.cli("forget", "--match", "Biscotti", "--yes")
    captured.cli("run")
    assert b"Biscotti" not in captured.our_bytes()
    assert "anvil" in captured.notes()
    captured.cli("undo")
    assert "anvil" not in captured.notes()


def test_a_lost_ledger_duplicates_no_note_and_the_database_is_never_written(captured):
    notes, database = captured.notes(), (captured.path / "state.db").read_bytes()
    captured.lose_ledger()
    captured.cli("run")
    assert captured.notes() == notes
    assert (captured.path / "state.db").read_bytes() == database


def test_a_file_is_refused_as_a_transcript(captured):
    assert "Name a session" in captured.cli("show", captured.config, code=2).stderr
