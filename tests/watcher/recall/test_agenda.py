"""Questions that ask for a list, of which the handoff has room for only a part."""

from datetime import UTC, datetime, timedelta

import pytest

from processors import tokens
from processors.search.listing import wanted_by
from tests.support.asking import ask
from tests.support.old_sessions import archive
from tests.support.state import MAIN
from watcher.recall.agenda import OPENING

GROUP = "agent:main:telegram:group:-100"
ERRANDS = ["clear the gutter", "renew the passport", "oil the gate", "return the ladder", "frame the poster"]
SMALL = "[handoff]\nmax_tokens = 45\n"


def day(ahead):
    return f"{datetime.now(UTC) + timedelta(days=ahead):%-d %B %Y}"


@pytest.fixture
def busy(state):
    for days_ago, errand in enumerate(ERRANDS, 5):
        archive(state, f"Remind me to {errand}.", days_ago=days_ago)
    archive(state, f"The dentist is on {day(40)} at 3pm.", f"The concert is on {day(80)} at 8pm.", days_ago=4)
    state.configure(SMALL)
    state.cli("run", "--all")
    return state


def listed(text):
    return text.partition(OPENING)[2].partition("\n\n")[0]


def preview(state, message):
    return state.json("recall", "--session-key", MAIN, message)["text"]


def test_the_handoff_says_what_it_lacks_and_a_question_gets_just_that(busy):
    handoff, rest = busy.json("handoff", "--session-key", MAIN)["text"], listed(preview(busy, "what's on my list?"))
    lacking = [errand for errand in ERRANDS if errand not in handoff]
    assert 0 < len(lacking) < len(ERRANDS) and f"{len(lacking)} more under Remaining Work" in handoff
    assert [errand for errand in ERRANDS if errand in rest] == lacking and "dentist" not in rest


def test_a_handoff_that_has_them_all_says_nothing_and_leaves_nothing_to_add(busy):
    busy.configure("")
    assert "no room" not in busy.json("handoff", "--session-key", MAIN)["text"]
    assert OPENING not in preview(busy, "what's on my list?")


def test_the_tool_lists_all_that_is_open_now(busy):
    archive(busy, "I oiled the gate.", reply="Ticked off.", days_ago=1)
    (poster,) = busy.json("memory", "poster")["items"]
    busy.cli("done", poster["id"])
    found = listed(ask(busy, "to-do", "search"))
    assert [errand for errand in ERRANDS if errand in found] == [ERRANDS[0], ERRANDS[1], ERRANDS[3]]


def test_dates_come_soonest_first_and_a_day_narrows_them(busy):
    found = listed(ask(busy, "upcoming", "search"))
    assert found.index("dentist") < found.index("concert") and "gutter" not in found
    found = listed(ask(busy, f"Do I have anything on {day(80)}?"))
    assert "concert" in found and "dentist" not in found


def test_a_long_list_keeps_to_the_budget_says_so_and_opens_with_what_was_asked_about(busy):
    archive(busy, *(f"Remind me to write to tenant {name * 4}." for name in "bcdfghjklmnpqrstvwxz"), days_ago=3)
    busy.configure(SMALL + "[recall]\nmax_tokens = 300\n")
    text = ask(busy, "Anything outstanding about the ladder?")
    assert "ladder" in text.splitlines()[1] and "There is no room for" in text and tokens.estimate(text) <= 300


def test_a_history_too_long_to_list_in_time_still_gets_quotes_and_the_tool(busy, monkeypatch):
    monkeypatch.setattr("watcher.recall.answering.MOST_ITEMS_IN_TIME", {False: 3})
    text = ask(busy, "Is the ladder still on my list?")
    assert "ladder" in text and OPENING not in text and OPENING in ask(busy, "to-do", "search")


def test_other_people_are_not_given_the_owners_list(state):
    state.configure('owners = ["1"]\n')
    state.session(at=1e9 * 1.7).say("Remind me to oil the gate.").reset()
    assert "oil the gate" in listed(ask(state, "what's on my list?", sender="1"))
    assert "gate" not in ask(state, "what's on my list?", sender="2")
    assert "gate" not in ask(state, "what's on my list?", key=GROUP, sender="1", is_group=True)
    assert "gate" not in ask(state, "what's on my list?", sender="1", is_group=True)


@pytest.mark.parametrize(
    ("message", "lists"),
    [
        ("What do I still need to do?", (True, False)),
        ("Was ist noch offen?", (True, False)),
        ("我还有什么待办", (True, False)),
        ("what's on this week", (False, True)),
        ("Was steht nächste Woche an?", (False, True)),
        ("Anything coming up, or overdue?", (True, True)),
        ("What do I have tomorrow?", (False, True)),
        ("What are my plans this week?", (False, True)),
        ("anything coming up on the van insurance?", (False, True)),
        ("Do I have any reminders?", (True, False)),
        ("show todos", (True, False)),
        ("What's pending?", (True, False)),
        ("Did I miss anything on my to-do list?", (True, False)),
        ("What do I have to do to install Docker?", None),
        ("Why does this error keep coming up?", None),
        ("Is the pharmacy still open?", None),
        ("How do I sort my list in Python?", None),
        ("Can you find anything on Roman aqueducts?", None),
        ("Can you put milk on my list?", None),
        ("Can you add milk to my list?", None),
        ("What's a fun thing to do?", None),
        ("what's on the menu?", None),
        ("What did you put on my list in May?", None),
        ("¿Cómo están todos?", None),
    ],
)
def test_which_messages_ask_for_a_list(message, lists):
    wanted = wanted_by(message, datetime(2026, 6, 1, tzinfo=UTC))
    assert (wanted and (wanted.to_dos, wanted.dates)) == lists
