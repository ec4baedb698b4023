"""Forget takes every piece of what was said, and leaves the rest of the memory as it was."""

from datetime import date, timedelta

import pytest

from tests.support.state import noon

ALLERGY = "My daughter Mila is allergic to peanuts."
HOTELS = "1. Hotel Mozart, €125\n2. Pension Aurora, €112, with breakfast\n3. Ibis, €99"
SOON = date.today() + timedelta(days=4)
DENTIST = (f"dentist is on {SOON:%A} at 3pm", f"Noted: dentist on {SOON:%A %d %B} at 15:00 with Dr. Okafor.")
LONG = "after a great deal of going back and forth, and more arguments than anyone in the family cares to remember"


def talk(state, days_ago, *exchanges):
    session = state.session(at=noon(days_ago))
    for exchange in exchanges:
        message, reply = (exchange, "Noted.") if isinstance(exchange, str) else exchange
        session.say(message, reply=reply)
    session.reset()
    state.cli("run", "--all")
    return session


def listed(state, words):
    [item] = [item for item in state.json("memory", "--all")["items"] if words in item["text"]]
    return item


@pytest.mark.parametrize(
    ("exchanges", "stays"),
    [
        ([(f"find me a hotel near the Quillon clinic, {LONG}, for the IVF", HOTELS), "the second one"], "Aurora"),
        ([f"My pay at the Quillon clinic is 4,200 a month, {LONG}, {LONG}, in IVF.", "sorry, 4,500 gross"], "4,500"),
        ([f"My son Quillon was born {LONG}, by IVF. My son was born in May.", "he is allergic to kiwi"], "kiwi"),
    ],
)
def test_a_quotation_that_stops_short_of_the_words_goes_too(state, exchanges, stays):
    talk(state, 1, *exchanges)
    assert "Quillon" in listed(state, "the second one" if stays == "Aurora" else stays)["text"]
    state.cli("forget", "--yes", "--match", "IVF")
    assert stays in state.notes()
    assert b"Quillon" not in (state.notes() + state.hook()).encode() + state.our_bytes()


@pytest.mark.parametrize("name", ["Stan", "Conversation", "Sked"])
def test_our_own_labels_are_not_matched(state, name):
    boiler = ("what does the boiler service cost?", "Huber & Sons charge 140 euros for the boiler service.")
    talk(state, 1, f"My cat is called {name}.", DENTIST, boiler)
    others = [line for line in state.notes().splitlines() if "My cat" not in line]
    assert name.lower() in "".join(others).lower()
    assert state.json("forget", "--dry-run", "--match", name)["sentences"] == [f"My cat is called {name}."]
    state.cli("forget", "--yes", "--match", name)
    state.cli("run")
    assert state.notes().splitlines() == others


def test_words_that_only_the_reply_had_leave_the_appointment_and_its_day(state):
    talk(state, 1, DENTIST)
    due = listed(state, "Okafor")["due"]
    state.cli("forget", "--yes", "--match", "Okafor")
    assert due and listed(state, "dentist")["due"] == due and "Okafor" not in state.notes()


def test_a_date_goes_with_its_sentence(state):
    talk(state, 1, "I'm doing a wreath workshop at the shop next Friday, 6:30pm. 10 spots, $85 each")
    assert "18:30: " in state.notes()
    state.cli("forget", "--yes", "--match", "wreath")
    assert "10 spots" in state.notes() and "18:30" not in state.notes()


@pytest.mark.parametrize(
    ("first", "later", "ended"),
    [
        ("Remind me to pay Kev the £500 deposit.", "I paid Kev the £500 deposit from my Monzo account.", "done"),
        ("My nephew Tobias lives in Hull.", "Forget what I said about my nephew, Monzo must not know.", "dropped"),
    ],
)
def test_what_the_forgotten_words_had_ended_stays_ended(state, first, later, ended):
    talk(state, 3, first)
    talk(state, 2, later)
    state.cli("forget", "--yes", "--match", "Monzo")
    assert listed(state, first)["state"] == ended
    state.lose_ledger()
    state.cli("run", "--all")
    assert listed(state, first)["state"] == ended


def test_a_repeat_is_noted_once_its_first_saying_is_forgotten(state):
    first = talk(state, 3, ALLERGY)
    talk(state, 1, ALLERGY, "I live in Bristol.")
    state.cli("forget", "--yes", first.id)
    assert state.notes().count(ALLERGY) == state.daily(noon(1)).read_text().count(ALLERGY) == 1
    state.lose_ledger()
    state.cli("run", "--all")
    assert listed(state, ALLERGY)["state"] == "current" and state.notes().count(ALLERGY) == 1


def test_an_arrow_of_the_users_own_does_not_part_a_sentence(state):
    state.cli("remember", "Mila is allergic to kiwi. My sertraline went 50mg → 100mg for the panic attacks.")
    state.cli("forget", "--yes", "--match", "sertraline")
    assert "kiwi" in state.notes() and "panic" not in state.notes()


def test_a_repeat_that_was_retired_is_not_noted(state):
    first = talk(state, 3, ALLERGY)
    talk(state, 1, ALLERGY, "I live in Bristol.")
    state.cli("retire", state.json("memory", "Mila")["items"][0]["id"])
    state.cli("forget", "--yes", first.id)
    assert "Bristol" in state.notes() and "Mila" not in state.notes()
