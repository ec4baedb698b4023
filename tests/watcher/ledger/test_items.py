"""A stored item is read with the start of the reply to its turn."""

from contextlib import closing

from tests.support.state import noon
from watcher.home import Home
from watcher.ledger import Ledger, items

FEE = "My fee for an initial consultation is $175.", "Noted: Harbour Legal charges $175 for a first meeting."
RISE = "The partners met today. It goes up to $225.", "Noted: Harbour Legal now charges $225 for a first meeting."


def replies(state):
    with closing(Ledger(Home(state.path))) as ledger:
        return [stored.item.reply for stored in items.find(ledger)]


def test_a_change_that_only_the_replies_tie_to_the_old_value_replaces_it(state):
    for days_ago, (message, reply) in ((5, FEE), (2, RISE)):
        state.session(at=noon(days_ago)).say(message, reply=reply).reset()
    state.cli("run", "--all")
    (line,) = [line for line in state.hook().partition("## Last Messages")[0].splitlines() if "$175" in line]
    assert line.index("$225") < line.index("$175")


def test_an_unanswered_message_does_not_get_the_next_one_s_reply(state):
    state.session(at=noon()).say("Remember that the gate code is 4471.", reply="").say(FEE[0], reply=FEE[1]).reset()
    state.cli("run", "--all")
    assert replies(state) == ["", FEE[1]]


def test_a_forgotten_reply_is_gone_from_its_item(state):
    state.session(at=noon()).say(FEE[0], reply=FEE[1]).reset()
    state.cli("run", "--all")
    state.cli("forget", "--match", "Harbour Legal", "--yes")
    assert replies(state) == [""]
