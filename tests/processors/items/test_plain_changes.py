"""What is left, three weeks on, of the plainest facts and rules once something has changed."""

import pytest

from tests.support.days_of_talk import morning


def weeks_after(*said):
    return morning(*([(message, reply)] for message, reply in said), *[[]] * 21)


@pytest.mark.parametrize(
    "old, new, reply",
    [
        ("always reply in Spanish", "go back to English", "Sure, back to English."),
        ("always use Fahrenheit", "switch to Celsius", "Switched to Celsius."),
        ("I live in Boston", "I just moved to Austin", "Congrats! I've updated your city to Austin."),
        ("I live at 12 Elm Road", "my new address is 8 Oak Lane", "Saved."),
    ],
)
def test_another_value_in_other_words_takes_the_place_of_the_old_one(old, new, reply):
    text = weeks_after((old, "Got it."), (new, reply))
    assert new in text and f"Jun: {old}" not in text.replace("Earlier, Mon 1 Jun", "")


def test_a_request_for_one_text_in_french_does_not_change_the_language():
    text = weeks_after(("always reply in Spanish", "Claro."), ("in French please", "Bonjour Anne, je serai en retard."))
    assert "Spanish" in text and "French" not in text


@pytest.mark.parametrize(
    "old, new", [("my dog is called Rex", "my dog is fine now"), ("my car is a Honda Civic", "my car is fixed now")]
)
def test_how_something_is_doing_does_not_replace_what_it_is(old, new):
    assert f"Jun: {old}" in weeks_after((old, "Noted."), (new, "Great."))


@pytest.mark.parametrize(
    "told", ["keep answers short and don't use emojis", "please stop with the emojis. keep answers short"]
)
def test_news_of_one_half_of_a_sentence_leaves_the_other(told):
    text = weeks_after((told, "Will do."), ("emojis are fine now", "Okay."))
    assert "Jun: keep answers short" in text


@pytest.mark.parametrize(
    "state", ["my husband is away this week", "I'm off work until Thursday", "I'm on antibiotics for 7 days"]
)
def test_a_state_leaves_at_the_end_that_was_named(state):
    assert state in morning([(state, "Noted.")]) and state not in weeks_after((state, "Noted."))


def test_a_name_is_kept_when_the_reply_greets_by_it():
    assert "Sarah" in weeks_after(("Hi I'm Sarah", "Hi Sarah! How can I help?"))
    assert "tired" not in weeks_after(("Hi I'm tired", "Hi! Being tired is no fun."))


@pytest.mark.parametrize(
    "old, exchange",
    [
        ("I live in Bristol.", ("We moved to Postgres.", "Noted.")),
        ("The alarm code is 4821.", ("Update the code", "Updated your code to use async.")),
        ("My rent is $1,800 a month.", ("Delete the rent reminder", "Deleted the rent reminder.")),
        ("My girlfriend is Anna.", ("We split up the work between three teams.", "Noted.")),
        ("I'm newly diagnosed with diabetes this week.", ("thanks", "You're welcome.")),
        ("Never log in to my bank and use the saved card.", ("thanks", "You're welcome.")),
    ],
)
def test_words_that_only_resemble_a_change_or_an_end_leave_it_whole(old, exchange):
    assert f"- Mon 1 Jun: {old}" in weeks_after((old, "Noted."), exchange)


def test_a_polite_wish_is_a_rule_when_the_assistant_takes_it_for_one():
    assert "concise" in weeks_after(("Can you be more concise?", "Of course! I'll keep it brief from now on."))
