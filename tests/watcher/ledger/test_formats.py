"""What each release stored still opens, whole. The samples in fixtures/formats/ are never made again."""

import shutil
from pathlib import Path

import pytest

from tests.support.state import HOUR

SAMPLES = Path(__file__).parents[3] / "fixtures/formats"
MADE_AT = {"v1": 1798199584, "v2": 1798199584}
NEWER_CHANGES = {"v1": set(), "v2": {"decision", "remember"}}


@pytest.fixture(params=MADE_AT)
def stored(request, state, set_clock):
    shutil.copytree(SAMPLES / request.param, state.path, dirs_exist_ok=True)
    set_clock(MADE_AT[request.param] + HOUR)
    return state


@pytest.mark.parametrize("with_ledger", [True, False])
def test_a_pass_repeats_no_note_and_brings_back_nothing_forgotten_or_undone(stored, with_ledger):
    notes = stored.notes()
    if not with_ledger:
        stored.lose_ledger()
    stored.cli("run", "--all")
    handoff = stored.hook()
    assert stored.notes() == notes
    assert [word in handoff for word in ("Biscotti", "penicillin", "Skoda", "4471")] == [True, True, False, False]


@pytest.mark.parametrize("stored", ["v2"], indirect=True)
@pytest.mark.parametrize("with_ledger", [True, False])
def test_ids_and_decisions_hold(stored, with_ledger):
    def by_last_word():
        found = stored.json("memory", "--all")["items"]
        return {item["text"].split()[-1]: (item["state"], item["pinned"], item["id"]) for item in found}

    before = by_last_word()
    if not with_ledger:
        stored.lose_ledger()
    stored.cli("run", "--all")
    for word, state, pinned in [
        ("Petrel.", "current", True),
        ("door.", "current", True),
        ("Fenwick.", "dropped", False),
        ("Biscotti.", "current", False),
    ]:
        assert by_last_word()[word] == (state, pinned, before[word][2])


def test_every_change_can_still_be_undone(stored, request):
    changes = [change for change in stored.json("log")["changes"] if not change["undone"]]
    newer = NEWER_CHANGES[request.node.callspec.params["stored"]]
    assert {change["kind"] for change in changes} == {"flush", "cleanup", "layer", "merge"} | newer
    original = next((stored.home / "backups").glob("*/*.md")).read_text()
    for change in changes:
        stored.cli("undo", change["id"])
    edited = "\n- My boat is called Petrel.\n" if newer else ""  # someone's own words stay
    assert stored.notes() == original + "# Their day\n- Bought stamps.\n" + edited
    assert "Biscotti" in next(stored.sessions().glob("session-0.jsonl.reset.*")).read_text()
