"""A pass judges which item bears on which, so that the first turn of a morning need not."""

import json

import pytest

from processors.items.revisions import Subjects
from tests.support.state import MAIN, noon
from watcher.memory.links import FEW

WORK = "agent:main:slack:direct:1"
SERVER, MOVED = "the print server is on 192.168.4.20", "print server moved, it's 192.168.4.31 now"


def tell(state, days_ago, *messages, key=MAIN):
    session = state.session(key, at=noon(days_ago))
    for message in messages:
        session.say(message, reply="Noted.")
    session.reset()
    state.session(key)


def crates():
    return [f"Remember that crate {n} holds part K-{7 * n}." for n in range(FEW)]


@pytest.fixture
def comparisons(monkeypatch):
    made, revised = [], Subjects.revised
    monkeypatch.setattr(Subjects, "revised", lambda self, new: made.append(new.item.text) or revised(self, new))
    return made


@pytest.fixture
def long_history(state):
    tell(state, 6, SERVER)
    tell(state, 5, *crates())
    tell(state, 3, MOVED)
    state.cli("run", "--all")
    return state


def handoff(state):
    return state.json("handoff", "--session-key", MAIN, "--at", "2100-01-01T08:00")["text"]


def stored(state):
    (path,) = state.home.glob("links/*.json")
    return path


def current(state, query):
    return [item["text"] for item in state.json("memory", query)["items"]]


def test_after_a_pass_only_newer_talk_is_compared(long_history, comparisons):
    tell(long_history, 1, "the print server is 192.168.4.77 now")
    comparisons.clear()
    handoff(long_history)
    assert comparisons == ["the print server is 192.168.4.77 now"]
    assert current(long_history, "print server") == ["the print server is 192.168.4.77 now"]
    long_history.cli("context")
    assert MOVED not in comparisons


@pytest.mark.parametrize("damage", [None, b"", b"[1]", b'{"upTo": "x"}', b'{"upTo": 1', b'{"links": {"a": [1]}}'])
def test_without_the_file_all_is_as_it_was_and_a_pass_writes_it_again(long_history, damage):
    path, before = stored(long_history), (handoff(long_history), current(long_history, "print server"))
    sound = path.read_bytes()
    path.unlink() if damage is None else path.write_bytes(damage)
    assert (handoff(long_history), current(long_history, "print server")) == before and before[1] == [MOVED]
    long_history.cli("run")
    assert json.loads(path.read_bytes()) == json.loads(sound)


def test_old_talk_that_is_read_late_is_put_out_of_date_by_what_was_judged_before(state):
    tell(state, 4, *crates())
    tell(state, 3, MOVED)
    state.cli("run", "--all")
    tell(state, 5, SERVER)
    state.cli("run", "--all")
    assert current(state, "print server") == [MOVED]


def test_the_owners_list_is_judged_across_conversations(state, comparisons):
    state.configure('owners = ["1"]\n')
    tell(state, 6, SERVER, *crates())
    tell(state, 3, MOVED, key=WORK)
    state.cli("run", "--all")
    comparisons.clear()
    assert current(state, "print server") == [MOVED] and SERVER not in comparisons


def test_forget_takes_the_ids_out_too(long_history):
    (item,) = long_history.json("memory", "print server")["items"]
    assert item["id"] in stored(long_history).read_text()
    long_history.cli("forget", "--match", "192.168.4.31", "--yes")
    assert item["id"] not in stored(long_history).read_text()


def test_a_short_history_needs_no_file(state):
    tell(state, 3, SERVER, MOVED)
    state.cli("run", "--all")
    assert current(state, "print server") == [MOVED] and not list(state.home.glob("links/*"))


def test_a_fact_that_was_taken_back_while_it_was_retired_stays_away_when_that_is_undone(state):
    tell(state, 6, "My salary is 84,000 euros.")
    state.cli("run", "--all")
    state.cli("retire", state.json("memory", "salary")["items"][0]["id"])
    retirement = next(change for change in state.json("log")["changes"] if change["kind"] == "decision")
    tell(state, 4, "Forget what I said about my salary.", *crates())
    state.cli("run", "--all")
    state.cli("undo", retirement["id"])
    assert stored(state) and not current(state, "84,000")


def test_a_note_that_is_reworded_by_hand_is_judged_again(long_history):
    notes = long_history.daily(noon(6))
    notes.write_text(notes.read_text().replace(SERVER, "the choir meets in room 20"))
    long_history.cli("run")
    assert current(long_history, "choir") == ["the choir meets in room 20"]
