"""Bullets that a person adds or changes count as if they were said, and still do with a new ledger."""

from datetime import UTC, datetime

import pytest

from tests.support.state import DAY, MAIN

AT = datetime(2026, 6, 1, 12, tzinfo=UTC).timestamp()
HOTEL, SERVER = "I booked Pension Aurora, the reference is QX7-4821.", "The print server is on 192.168.4.20."
DENTIST, PASSPORT = "My dentist appointment is on 8 June at 3pm.", "Remind me to renew the passport."
CAFE = "The spare café key is with Jürgen."


@pytest.fixture(autouse=True)
def _noted(state, set_clock):
    set_clock(AT + DAY)
    state.session(at=AT).say(HOTEL, SERVER, DENTIST, PASSPORT, CAFE, "ok", "thanks", "bye").reset()
    state.cli("run")


def edit(state, *changes):
    text = state.daily(AT).read_text()
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    state.daily(AT).write_text(text)
    state.cli("run")


def sections(state):
    """Of the handoff by the ledger that saw the edit, and then by a new one."""
    for _ in range(2):
        parts = state.json("handoff", "--session-key", MAIN)["text"].split("\n## ")[1:]
        yield dict(part.split("\n", 1) for part in parts if not part.startswith("Last Messages"))
        state.lose_ledger()
        state.cli("run")


@pytest.mark.parametrize(
    ("bullet", "section", "shown"),
    [
        ("I am allergic to penicillin.", "Constraints & Preferences", "penicillin"),
        ("I need to call the plumber.", "Remaining Work", "plumber"),
        ("[ ] descale the kettle", "Remaining Work", ": descale the kettle"),
        ("The vet appointment is on 12 June at 10:30.", "Upcoming", "Fri 12 Jun 10:30 — The vet"),
        ("Correction: the print server is on 192.168.4.31 now.", "Critical Context", "4.31 now. (was: The print"),
    ],
)
def test_an_added_bullet_is_read_as_if_it_was_said(state, bullet, section, shown):
    edit(state, "<!-- /holdover", f"- {bullet}\n<!-- /holdover")
    assert all(shown in handoff[section] for handoff in sections(state))


def test_a_new_fact_in_the_place_of_a_retired_one_is_not_taken_for_its_edit(state):
    [hotel] = state.json("memory", "Aurora")["items"]
    state.cli("retire", hotel["id"])
    edit(state, HOTEL, "I am allergic to penicillin.")
    assert all("penicillin" in handoff["Constraints & Preferences"] for handoff in sections(state))


@pytest.mark.parametrize(
    ("changes", "due"),
    [
        (("For 2026-06-08", "For 2026-06-15"), "Mon 15 Jun 15:00"),
        (("For 2026-06-08", "For 2026-06-15", "8 June", "15 June"), "Mon 15 Jun 15:00"),
        (("3pm", "4pm"), "Mon 8 Jun 16:00"),
        (("dentist", "orthodontist"), "Mon 8 Jun 15:00"),
    ],
)
def test_an_appointment_moves_with_its_bullet(state, changes, due):
    edit(state, *changes)
    assert all(handoff["Upcoming"].startswith(f"- {due} — ") for handoff in sections(state))


@pytest.mark.parametrize("marked", ["[x] To do: {}", "~~To do: {}~~"])
def test_a_to_do_that_is_ticked_or_struck_out_ends_until_the_mark_is_taken_off(state, marked):
    plain, marked = f"To do: {PASSPORT}", marked.format(PASSPORT)
    edit(state, plain, marked)
    assert not any("passport" in item["text"] for item in state.json("memory")["items"])
    edit(state, marked, plain)
    assert any("passport" in item["text"] for item in state.json("memory")["items"])
    edit(state, plain, marked)
    assert not any("Remaining Work" in handoff for handoff in sections(state))


def test_saving_the_file_as_windows_1252_edits_nothing(state):
    state.daily(AT).write_bytes(state.daily(AT).read_text().encode("cp1252"))
    state.cli("run")
    assert CAFE in [item["text"] for item in state.json("memory")["items"]]


def test_a_secret_that_is_typed_into_a_bullet_reaches_no_item(state):
    edit(state, "QX7-4821", key := "sk-ant-api03-" + "aB3dE5gH7j" * 5)
    assert not any(key in str(handoff) for handoff in sections(state))


def test_words_that_look_like_a_ticked_box_are_remembered_as_they_are(state):
    state.cli("remember", "[x] means paid in my spreadsheet")
    assert all("[x] means paid" in handoff["Constraints & Preferences"] for handoff in sections(state))
