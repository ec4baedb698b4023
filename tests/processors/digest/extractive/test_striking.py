"""An order to cancel a plan, or to take a to-do off the list."""

import pytest

from tests.support.days_of_talk import items_of, morning

PLANS = [
    ("Dentist on Friday at 3pm.", "Noted."),
    ("Parents' evening is on Thursday at 6pm.", "Noted."),
    ("Remind me to call the plumber", "OK."),
]
WORDS = {"Dentist on Friday", "Parents' evening is on", "call the plumber"}


def left_after(*exchange):
    text = morning(PLANS, [exchange])
    return {words for words in WORDS if words in text}


@pytest.mark.parametrize(
    "message, reply, ended",
    [
        ("cancel the dentist", "Cancelled.", "Dentist on Friday"),
        ("Please cancel my dentist appointment", "Done, Friday is free.", "Dentist on Friday"),
        ("Cancel the parents' evening, it's off.", "Noted.", "Parents' evening is on"),
        ("remove the plumber from my to-do list", "Removed.", "call the plumber"),
        ("take the dentist out of my calendar", "OK.", "Dentist on Friday"),
    ],
)
def test_it_ends_that_and_nothing_else(message, reply, ended):
    assert left_after(message, reply) == WORDS - {ended}


@pytest.mark.parametrize(
    "message, reply",
    [
        ("cancel the dentist", "I can't do that, but their number is on your card."),
        ("cancel the dentist", "Are you sure you want to?"),
        ("cancel the taxi to the dentist", "Cancelled."),
        ("cancel the dentist if it snows", "OK."),
        ("cancel my Netflix", "Cancelled."),
    ],
)
def test_a_plan_stays_unless_it_is_named_and_the_assistant_agrees(message, reply):
    assert left_after(message, reply) == WORDS


def test_one_errand_of_a_list_is_done_alone():
    listed = [("Add to my list: buy stamps, return the library books, book the car MOT.", "Added.")]
    remaining = morning(listed, [("bought the stamps", "Crossed off.")]).partition("## Remaining Work")[2]
    assert "library books" in remaining and "car MOT" in remaining and "buy stamps" not in remaining


@pytest.mark.parametrize(
    "message", ["Remind me to buy bread, milk and eggs", "I need to print the form, sign it and post it"]
)
def test_one_errand_with_several_parts_stays_whole(message):
    assert [item.said for item in items_of([(message, "OK.")])] == [message]
