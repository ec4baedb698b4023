import os

import pytest

from tests.support.old_sessions import archive, name_of
from tests.support.state import MAIN, day_of, noon

WITHOUT_GATEWAY = "[reindex]\ngateway = false\n"


@pytest.fixture
def work(state):
    """Something for each step to do."""
    state.configure(WITHOUT_GATEWAY + "[cleanup]\nenabled = true\n")
    old = archive(state, "I am allergic to peanuts.")
    state.session().say("My locker code is 4821.").reset()
    state.session()
    state.memory.mkdir()
    slug = state.memory / f"{day_of(noon(20))}-bees.md"
    slug.write_text(
        f"# Session: {day_of(noon(20))} 12:00:00 UTC\n\n- **Session Key**: {MAIN}\n- **Session ID**: s1\n"
        "- **Source**: webchat\n\n## Conversation Summary\n\nuser: I keep three hives of bees.\nassistant: Noted.\n"
    )
    os.utime(slug, (noon(20), noon(20)))
    return old, slug


def test_maintain_does_every_step_and_says_nothing(state, work):
    old, slug = work
    assert state.cli("maintain").output == ""
    assert [word for word in ("peanuts", "4821", "hives") if word not in state.notes()] == []
    assert not slug.exists() and not old.path.exists()
    assert state.json("reindex")["indexed"] == 0
    assert state.cli("maintain").output == ""


def test_nothing_is_cleaned_up_unless_the_config_says_so(state, work):
    state.configure(WITHOUT_GATEWAY)
    assert state.json("maintain")["cleanup"] is None
    assert work[0].path.exists()


def test_a_dry_run_tells_of_every_step_and_changes_nothing(state, work):
    before = state.snapshot()
    told = state.cli("maintain", "--dry-run").output
    assert [verb for verb in ("save", "merge 1", "index 2", "move 2") if f"Would {verb}" not in told] == []
    assert state.snapshot() == before


def test_a_failing_step_is_heard_of_and_the_rest_is_done(state, work):
    state.configure('gateway_command = "/no/such/openclaw"\n[cleanup]\nenabled = true\n')
    result = state.json("maintain", code=1)
    assert ["/no/such/openclaw" in error for error in result["errors"]] == [True]
    assert name_of(work[0]) in result["cleanup"]["moved"]
    assert (result["run"]["saved"], len(result["merge"]["merged"])) == (1, 1)


def test_a_ledger_that_had_to_be_rebuilt_is_heard_of(state, work):
    (state.home / "ledger.sqlite").write_bytes(b"not a database" * 100)
    assert "was damaged" in state.cli("maintain").output
    assert state.cli("maintain").output == ""
