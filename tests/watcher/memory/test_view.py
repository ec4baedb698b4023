"""What each audience sees, and that looking changes nothing."""

import re
from contextlib import closing

import pytest

from tests.support.state import HOUR, MAIN, noon
from watcher.gateways import open_gateway
from watcher.jobs import run
from watcher.ledger import episodes
from watcher.memory.view import Memory
from watcher.report import Report
from watcher.sidecar import Sidecar

GROUP, FRIEND, CRON = "agent:main:telegram:group:-100", "agent:main:telegram:direct:3", "agent:main:cron:nightly"
NAMES = re.compile("Biscotti|Swindlebank|Pretzel|Waffles|Cronut|Nougat|Truffle")


@pytest.fixture
def sidecar(state):
    state.configure('owners = ["telegram:1"]')
    main = state.session().say("My dog is called Biscotti.", sender="1")
    main.say("My bank is Swindlebank.", sender="2", reply="Swindlebank it is.")
    main.say("Off the record: my lover is called Truffle.", sender="1").reset()
    state.session(GROUP).say("My cat is called Pretzel.", sender="1").reset()
    state.session(FRIEND).say("My horse is called Waffles.", sender="3").compact("Waffles came up.").reset()
    state.session(CRON).say("My job is called Cronut.").reset()
    state.cli("run")
    state.session(at=noon(0) - 13 * HOUR).say("My goat is called Nougat.", sender="1")
    state.cli("context")  # read, and not yet saved
    with closing(Sidecar(open_gateway(state.path))) as opened:
        yield opened


def names(found):
    return {name for entry in found for name in NAMES.findall(entry.text)}


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        (None, {"Biscotti", "Nougat"}),
        (MAIN, {"Biscotti", "Nougat", "Swindlebank"}),
        (GROUP, {"Pretzel"}),
        (FRIEND, {"Waffles"}),
        (CRON, set()),
        ("", set()),
    ],
)
def test_an_audience_sees_its_own_turns_and_items_and_writes_nothing(sidecar, key, expected):
    sidecar.ledger.execute("PRAGMA query_only = ON")
    memory = Memory(sidecar, sidecar.agents[0], key)
    assert names(turn for episode in memory.episodes() for turn in memory.said(episode)) == expected
    assert names(turn for talk in memory.talks().values() for turn in talk.said()) == expected
    assert names(memory.items()) == expected
    spoken = {episode.id for episode in memory.episodes() if episode.last_turn_at}
    everybodys = episodes.find(sidecar.ledger)
    assert set(memory.episode_ids()) == spoken == {e.id for e in everybodys if e.last_turn_at and memory.episode(e.id)}


def test_only_the_owner_sees_the_notes_and_only_its_conversation_sees_a_summary(sidecar):
    owner, main = Memory(sidecar, sidecar.agents[0]), Memory(sidecar, sidecar.agents[0], MAIN)
    assert (names(stored.item for stored in owner.noted()), main.noted()) == ({"Biscotti"}, [])
    friend = Memory(sidecar, sidecar.agents[0], FRIEND)
    [episode] = friend.episodes()
    assert (names(friend.summaries(episode)), owner.summaries(episode)) == ({"Waffles"}, [])


def test_a_preview_copies_the_ledger_only_when_there_is_something_new_to_read(state):
    def caught_up():
        with closing(Sidecar(open_gateway(state.path), dry_run=True)) as sidecar:
            run.catch_up(sidecar, sidecar.agents[0], Report(), 0)
            return sidecar.ledger.is_borrowed, names(Memory(sidecar, sidecar.agents[0]).items())

    state.session().say("My dog is called Biscotti.").reset()
    state.cli("run")
    assert caught_up() == (True, {"Biscotti"})
    state.session(at=noon() + HOUR).say("My goat is called Nougat.")
    before = (state.home / "ledger.sqlite").read_bytes()
    assert caught_up() == (False, {"Biscotti", "Nougat"})
    assert (state.home / "ledger.sqlite").read_bytes() == before
