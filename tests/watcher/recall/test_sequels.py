"""What no longer holds is never given to the model as if it did."""

import re

import pytest

from tests.support.old_sessions import archive
from tests.watcher.recall.test_answering import GROUP, ask, id_in

LOCKER, ASKED = "My locker at the climbing gym is number 114.", "What did I say about the climbing gym?"
CORRECTION = "Correction: my locker is now number 207, not 114."


def decide(state, command, words):
    state.cli("run", "--all")
    (item,) = [item for item in state.json("memory", "--all")["items"] if words in item["text"]]
    state.cli(command, item["id"])


@pytest.mark.parametrize("op", ["recall", "search", "read"])
def test_a_retired_item_is_marked_until_that_is_undone(state, op):
    archive(state, LOCKER)
    text = id_in(ask(state, ASKED)) if op == "read" else ASKED
    decide(state, "retire", "114")
    assert re.search(r"Since withdrawn.*number 114", ask(state, text, op))
    state.cli("undo")
    assert LOCKER in ask(state, text, op) and "withdrawn" not in ask(state, text, op)


def test_the_mark_names_the_one_retired_item_of_several(state):
    archive(state, f"I am allergic to walnuts. My sister is called Ines. I live in Graz. I work as a nurse. {LOCKER}")
    decide(state, "retire", "114")
    (mark,) = re.findall(r"Since withdrawn.*", ask(state, ASKED))
    assert "114" in mark and "walnuts" not in mark


def test_a_completed_to_do_is_marked(state):
    archive(state, "Remind me to renew my passport.", days_ago=3)
    decide(state, "done", "passport")
    assert re.search(r"Since marked as done.*passport", ask(state, "What about my passport?"))


def test_a_correction_that_was_retired_is_marked_too(state):
    archive(state, LOCKER)
    archive(state, CORRECTION, days_ago=20)
    decide(state, "retire", "207")
    assert re.search(r"number 114.*out of date.*Since withdrawn[^\n]*207", ask(state, ASKED), re.S)


def test_reading_an_exchange_whole_gives_its_replacement(state):
    archive(state, LOCKER)
    name = id_in(ask(state, ASKED))
    archive(state, CORRECTION, days_ago=20)
    assert re.search(r"number 114.*out of date.*number 207", ask(state, name, "read"), re.S)


def test_an_added_fact_follows_the_old_value_for_the_owner_alone(state):
    state.configure('owners = ["1"]\n')
    archive(state, LOCKER, sender="1")
    archive(state, LOCKER, key=GROUP, sender="1", days_ago=50)
    state.cli("run", "--all")
    state.cli("remember", "My locker at the climbing gym is now number 207.")
    assert re.search(r"number 114.*out of date.*number 207", ask(state, ASKED, sender="1"), re.S)
    in_group = ask(state, ASKED, key=GROUP, sender="1", is_group=True)
    assert "114" in in_group and "207" not in in_group
