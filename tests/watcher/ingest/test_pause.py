import pytest

from tests.support.facts import code, numbered
from tests.support.state import HOUR, MINUTE, noon


def talk_hourly(state, hours):
    session = state.session()
    for hour in range(hours):
        session.at = noon() + hour * HOUR
        session.say(numbered(hour))
    return session.compact(" ".join(map(numbered, range(hours)))).reset()


def remembered(state, hours):
    everything = (state.notes() + state.hook()).encode() + state.our_bytes()
    return [hour for hour in range(hours) if code(hour).encode() in everything]


def test_what_is_said_during_a_pause_is_never_remembered_even_by_a_new_ledger(state, set_clock):
    set_clock(noon() + 30 * MINUTE)
    state.cli("pause")
    assert state.json("status")["paused"]
    set_clock(noon() + 150 * MINUTE)
    state.cli("resume")
    talk_hourly(state, 4)
    for _ in range(2):
        state.cli("run")
        assert remembered(state, 4) == [0, 3]
        state.lose_ledger()


def test_a_pause_of_stated_length_ends_by_itself(state, set_clock):
    set_clock(noon() + 30 * MINUTE)
    state.cli("pause", "1h")
    set_clock(noon(0))
    talk_hourly(state, 3)
    state.cli("run")
    assert remembered(state, 3) == [0, 2]
    assert "Not paused" in state.cli("resume").output


def test_a_duration_that_is_none_is_refused(state):
    assert "90m" in state.cli("pause", "soon", code=2).stderr
    assert not state.json("status")["paused"]


@pytest.mark.parametrize("is_read_between", [False, True])
def test_a_reply_that_comes_after_the_pause_goes_with_its_message(state, set_clock, is_read_between):
    session = state.session().say(numbered(0))
    set_clock(noon() + MINUTE)
    state.cli("pause", "10m")
    set_clock(noon(0))
    session.at = noon() + 10 * MINUTE
    session.say(numbered(1), reply="")
    for text in (numbered(2), numbered(3)):
        if is_read_between:
            state.cli("run")
        session.at += 2 * MINUTE
        session.message("assistant", text, stopReason="stop").say(numbered(4), reply="")
    session.reset()
    state.cli("run")
    assert remembered(state, 5) == [0, 3, 4]


def test_a_pause_in_which_nothing_is_said_takes_no_reply(state, set_clock):
    session = state.session().say(numbered(0), reply="")
    set_clock(noon() + MINUTE)
    state.cli("pause", "10m")
    set_clock(noon(0))
    session.at += HOUR
    session.message("assistant", numbered(1), stopReason="stop").reset()
    state.cli("run")
    assert remembered(state, 2) == [0, 1]
