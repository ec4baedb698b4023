"""holdover beside real, unmodified gateways. Each release plays the scenario once."""

from itertools import pairwise

import pytest

from tests.real_gateways.scenario import (
    EDITED_BY_HAND,
    FACTS,
    FAULTS,
    GROUP_FACT,
    JOB_FACT,
    QUESTION,
    RESETS,
    SUMMARIES,
    record,
)
from tests.rig.install import RELEASES
from tests.rig.model import text_of

pytestmark = pytest.mark.gateway
WORDS = [word for facts in FACTS.values() for _, word in facts]
each_crossing = pytest.mark.parametrize("case", FACTS, ids=", daemon ".join)


@pytest.fixture(scope="module", params=RELEASES)
def seen(request, tmp_path_factory):
    return record(request.param, tmp_path_factory.mktemp("home"))


def words_in(text, words=WORDS):
    return [word for word in words if word in text]


@each_crossing
def test_the_facts_are_in_the_very_first_request(seen, case):
    crossing, words = seen.crossings[case], [word for _, word in FACTS[case]]
    assert words_in(crossing.before.system, words) == []
    assert words_in(crossing.first.system, words) == words, crossing.first.receipt


def test_the_handoff_holds_to_the_end_of_its_episode(seen):
    for opened, closed in pairwise(seen.crossings.values()):
        assert words_in(closed.before.system) == words_in(opened.first.system) != []


@pytest.mark.parametrize("case", SUMMARIES, ids=", daemon ".join)
def test_the_compaction_summary_is_in_the_first_request_after_an_automatic_reset(seen, case):
    assert SUMMARIES[case] in seen.crossings[case].first.system


@pytest.mark.parametrize("reset", ["new", "sessions.reset"])
def test_a_manual_reset_leaves_old_summaries_behind(seen, reset):
    assert words_in(text_of(seen.crossings[reset, "stopped"].first.request), SUMMARIES.values()) == []


def test_the_first_facts_outlive_eight_resets(seen):
    assert words_in(seen.crossings["daily", "stopped"].first.system) == WORDS


def test_the_daemon_answers_while_it_runs_and_the_command_otherwise(seen):
    def routes(daemon):
        return {seen.crossings[reset, daemon].first.receipt["via"] for reset in RESETS}

    assert "socket" in routes("running")
    assert routes("stopped") == {"command"}


def test_the_daemon_writes_the_notes_by_itself(seen):
    words = [word for reset in RESETS for _, word in FACTS[reset, "running"]]
    assert words_in(seen.notes_by_daemon, words) == words


@each_crossing
def test_the_facts_are_in_the_notes_once(seen, case):
    assert [seen.notes.count(word) for _, word in FACTS[case]] == [1, 1]


@pytest.mark.parametrize("other", ["cron job", "new direct chat", "new group", "group after a reset"])
def test_another_conversation_gets_none_of_the_facts(seen, other):
    assert words_in(text_of(seen.others[other].request), [*WORDS, *SUMMARIES.values()]) == []


def test_a_group_gets_its_own_handoff_and_no_notes(seen):
    assert GROUP_FACT[1] in seen.others["group after a reset"].system
    assert GROUP_FACT[1] not in seen.notes


def test_a_cron_job_leaves_no_notes(seen):
    assert JOB_FACT[1] in text_of(seen.others["cron job"].request, "user")
    assert JOB_FACT[1] not in seen.notes


def test_two_resets_in_a_row_give_a_clean_slate(seen):
    assert GROUP_FACT[1] not in text_of(seen.after_two_resets.request)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_broken_or_hanging_holdover_costs_no_turn(seen, fault):
    turn = seen.faults[fault]
    assert QUESTION in text_of(turn.request, "user")
    assert turn.receipt["via"] != "socket"


@pytest.mark.parametrize("fault", ["daemon and command hang", "command is gone"])
def test_the_frozen_handoff_stands_in_for_a_holdover_that_does_not_answer(seen, fault):
    assert seen.faults[fault].receipt["via"] == "file"
    assert words_in(seen.faults[fault].system) == WORDS


def test_trust_marks_stay_agent(seen):
    origins = {path: mark.origin for path, mark in seen.marks.items()}
    if seen.release == "2026.3.13":
        assert origins == {}  # this release has no marks
        return
    assert origins.pop(EDITED_BY_HAND) == "untrusted"  # what a careless write would have done
    assert len([path for path in origins if len(path) == len("memory/YYYY-MM-DD.md")]) == 2
    assert set(origins.values()) == {"agent"}


def test_the_users_other_hooks_run_as_they_did(seen):
    ran = {name for name, did in seen.other_hooks_ran.items() if did}
    expected = {"2026.3.13": set(), "2026.7.35": {"command-logger"}, "2026.9.6": {"command-logger", "session-memory"}}
    assert ran == expected[seen.release]


def test_uninstall_gives_the_config_back_and_ends_the_handoffs(seen):
    assert seen.config_installed.startswith("// Nora's gateway\n")
    assert seen.config_after == seen.config_before
    assert words_in(seen.after_uninstall.system) == []


def test_status_shows_what_was_saved_and_the_last_handoff_that_was_really_delivered(seen):
    (agent,) = seen.status["agents"]
    last = seen.others["group after a reset"].receipt
    assert agent["saved"] >= len(FACTS)
    assert (agent["failed"], agent["without_key"]) == (0, 0)
    assert (agent["last_handoff"]["session_key"], agent["last_handoff"]["chars"]) == (last["sessionKey"], last["chars"])
