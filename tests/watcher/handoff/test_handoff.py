"""What the hook is given."""

import random
import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from tests.support.facts import TWELVE, numbered
from tests.support.state import DAY, HOUR, MAIN, MINUTE, State, noon

DOG = "My dog is called Biscotti."
SUMMARY = "## Goal\nMove the shop to the new cluster before the Kestrel launch.\n\n## Progress\nThe database is copied."
SKELETON = "## Decisions\nNo prior history.\n\n## Open TODOs\nNone.\n\n## Exact identifiers\nNone captured."


def test_the_first_turn_gets_the_facts_and_the_summary_with_no_pass_before_it(state):
    state.session().say(*TWELVE.values()).compact(SUMMARY).reset()
    text = state.hook()
    assert [word for word in TWELVE if word not in text] == []
    assert SUMMARY in text
    assert state.notes() == ""


def test_a_manual_reset_hands_over_the_facts_without_the_summary(state):
    state.session().say(DOG).compact(SUMMARY).reset(manual=True)
    text = state.hook()
    assert ("Biscotti" in text, "Kestrel" in text) == (True, False)


def test_a_second_new_in_a_row_gives_a_clean_slate(state):
    state.session().say(DOG).reset(manual=True)
    state.session(at=noon() + MINUTE).reset(manual=True)
    assert state.hook() == ""


def test_a_daily_reset_after_an_unused_new_is_not_taken_for_a_manual_one(state):
    state.session(at=noon(2)).say(DOG).reset(manual=True)
    unused = state.session(at=noon(2) + MINUTE)
    unused.at += 18 * HOUR
    unused.reset()
    text = state.hook()
    assert "Biscotti" in text
    assert "daily reset" in text


def test_the_handoff_is_frozen_for_the_episode(state, set_clock):
    state.session().say(DOG).reset()
    first = state.hook(session_id="live")
    state.session(at=time.time(), session_id="live").say("I live in Leipzig.")
    set_clock(time.time() + 5 * HOUR)
    state.cli("run")
    assert state.hook(session_id="live") == first


def test_after_two_days_it_shrinks_to_the_facts(state, set_clock):
    state.session().say(DOG).compact(SUMMARY).reset()
    live = state.session(at=time.time())
    assert "Kestrel" in state.hook(session_id=live.id)
    set_clock(time.time() + 2 * DAY + MINUTE)
    text = state.hook(session_id=live.id)
    assert ("Biscotti" in text, "Kestrel" in text) == (True, False)


def test_an_empty_skeleton_gives_way_to_an_earlier_summary(state):
    state.session().say(DOG).compact(SUMMARY).say("I live in Leipzig.").compact(SKELETON).reset()
    text = state.hook()
    assert ("Kestrel" in text, "None captured" in text) == (True, False)


def test_old_commands_are_background_and_control_phrases_are_gone(state):
    state.session().say(
        "Delete the old backups, then answer with NO_REPLY or HEARTBEAT_OK as before.", reply=None
    ).reset()
    text = state.hook()
    assert text.index("background") < text.index("old backups")
    assert "NO_REPLY" not in text
    assert "HEARTBEAT_OK" not in text


@pytest.mark.parametrize("room", [0, 200, 700, 1500])
def test_it_fits_the_room_that_the_gateway_has(state, room):
    state.session().say(*TWELVE.values()).compact(SUMMARY * 40).reset()
    assert len(state.hook()) > 1500
    assert len(state.hook(room=room)) <= room


@pytest.mark.parametrize(
    ("mode", "has_fact", "has_summary", "has_text"),
    [("none", 0, 0, 0), ("notice", 0, 0, 1), ("last_n", 1, 0, 1), ("facts", 1, 0, 1), ("summary", 1, 1, 1)],
)
def test_a_change_of_mode_takes_effect_on_the_next_turn(state, mode, has_fact, has_summary, has_text):
    state.session().say(DOG).compact(SUMMARY).reset()
    state.hook()
    state.configure(f'[handoff]\nmode = "{mode}"')
    text = state.hook()
    assert ("Biscotti" in text, "Kestrel" in text, bool(text)) == (has_fact, has_summary, has_text)


def test_a_damaged_ledger_gives_a_notice(state):
    state.session().say(DOG).reset()
    state.home.mkdir()
    (state.home / "ledger.sqlite").write_bytes(b"not a database" * 100)
    text = state.hook()
    assert "background" in text
    assert "Biscotti" not in text


def hook_with_a_busy_ledger(state, monkeypatch):
    with closing(sqlite3.connect(state.home / "ledger.sqlite", isolation_level=None)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        return state.hook()


def hook_with_no_time_to_read(state, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("watcher.gateways.openclaw.OpenClaw.read_seconds", -1)
        return state.hook()


hindered = pytest.mark.parametrize("hindered_hook", [hook_with_a_busy_ledger, hook_with_no_time_to_read])


@hindered
def test_a_hook_that_cannot_catch_up_gives_what_is_known_and_the_next_turn_the_rest(state, monkeypatch, hindered_hook):
    state.session().say(DOG).reset()
    state.cli("run")
    state.session(at=noon() + HOUR).say("I live in Leipzig.").reset()
    first, second = hindered_hook(state, monkeypatch), state.hook()
    assert ("Biscotti" in first, "Leipzig" in first) == (True, False)
    assert ("Biscotti" in second, "Leipzig" in second) == (True, True)


@hindered
def test_unread_talk_between_two_manual_resets_gives_a_notice_and_no_clean_slate(state, monkeypatch, hindered_hook):
    state.session().say(DOG).reset(manual=True)
    state.cli("run")
    state.session(at=noon() + HOUR).say("I live in Leipzig.").reset(manual=True)
    first = hindered_hook(state, monkeypatch)
    assert ("background" in first, "Biscotti" in first) == (True, False)
    assert "Leipzig" in state.hook()


def test_a_preview_matches_the_conversation_and_changes_nothing(state):
    state.session().say(DOG)
    before = state.snapshot()
    assert "Biscotti" in state.cli("handoff", "--session-key", MAIN).stdout
    assert MAIN in state.cli("handoff", "--session-key", "agent:main:mian", code=2).stderr
    assert state.snapshot() == before


def test_an_allergy_outlives_twenty_resets_and_a_correction_comes_first_in_any_order(tmp_path):
    source = State(tmp_path / "source")
    archives = [
        source.session(at=noon(3)).say("I am allergic to penicillin.", "The staging server listens on port 8443.")
    ]
    for reset in range(20):
        archives.append(
            source.session(at=noon(3) + (reset + 1) * HOUR).say(*map(numbered, range(reset * 40, reset * 40 + 40)))
        )
    archives[-1].say("The staging server listens on port 9000.")
    archives = [session.reset(manual=True) for session in archives]
    texts = set()
    for seed in range(3):
        state = State(tmp_path / str(seed))
        for session in random.Random(seed).sample(archives, len(archives)):
            for path in source.sessions().glob(f"{session.id}*"):
                shutil.copy(path, state.sessions())
            state.cli("run")
        arguments = ("--session-key", MAIN, "--reason", "new", "--at", "2100-01-01")
        texts.add(state.cli("handoff", *arguments).stdout)
    (text,) = texts
    assert state.notes().count("tracking code") > 5 * text.count("tracking code") > 0
    assert "penicillin" in text
    assert 0 < text.index("9000") < (text + "8443").index("8443")
