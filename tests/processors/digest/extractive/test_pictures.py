"""Only the reply has words for a picture or a file."""

import pytest

from tests.support.days_of_talk import EDIT, items_of, lines_with, morning

PASS = "That's a boarding pass for flight TP1353 to Lisbon on Tuesday 9 June at 07:20, seat 14C."


@pytest.mark.parametrize("message", ["[image]", "[attachment]\nput this in my calendar"])
def test_a_date_in_it_is_upcoming_as_the_assistants_report(message):
    [line] = lines_with("TP1353", morning([(message, PASS)], [], [], []))
    assert line.startswith("- Tue 9 Jun 07:20 — From a picture or a file: ") and line.endswith(", assistant)")


def test_a_code_in_it_lasts_and_a_cat_does_not():
    talk = [("[image]", "The door code for Apartment Lavanda is 5823."), ("[image]", "What a handsome cat!")]
    text = morning(talk, [], [], [], [], [])
    assert "5823" in text and "cat!" not in text


def test_a_day_in_the_caption_of_a_joke_is_no_appointment():
    assert not any(item.due for item in items_of([("[image]", 'A raccoon, captioned "me on Friday at 5pm".')]))


def test_what_the_user_tells_beside_it_is_kept():
    talk = ("I'm allergic to penicillin, what is this? [image]", "It's a box of 20 amoxicillin tablets, 500mg.")
    assert "allergic to penicillin" in morning([talk])


def test_nothing_is_kept_of_one_that_follows_talk_off_the_record():
    assert "TP1353" not in morning([("off the record, my ticket came", "Ok."), ("[image]", PASS)])


def test_it_unseats_nothing_that_the_user_said():
    told = ("My flight TP1353 to Lisbon is on Monday 8 June at 09:00", "Noted.")
    assert "Mon 8 Jun 09:00 — My flight" in morning([told], [("[image]", PASS)])


def test_a_screenshot_of_what_is_to_be_fixed_is_work():
    found = items_of([("[image]\nfix the date in the header", "Fixed: it now says 9 June 2026.", EDIT)])
    assert [item.kind for item in found] == ["task", "file", "outcome"]


def test_to_remember_it_keeps_what_the_assistant_saw():
    talk = [("whats 17% of 2340", "397.8"), ("remember this\n[image]", "Saved: your parking spot is level 3, bay 114.")]
    assert "bay 114" in (text := morning(talk)) and "2340" not in text


def test_a_short_caption_says_what_the_figures_mean():
    [line] = lines_with("bay 117", morning([("[image]\nparked here", "Level 3, bay 117. Got it.")]))
    assert "“parked here”" in line


@pytest.mark.parametrize(
    "message", ["[attachment]", "[forwarded message]", "🛰 Live location: 48.210000, 16.360000 ±12m"]
)
def test_what_the_gateway_puts_in_place_of_words_is_no_item(message):
    assert items_of([(message, "OK.")]) == []


@pytest.mark.parametrize("message", ["[forwarded message]", "[forwarded message]\n> I land on Saturday at 18:40."])
def test_a_date_in_a_forward_is_upcoming_as_the_assistants_report(message):
    [line] = lines_with("18:40", morning([(message, "Bob says he lands on Saturday at 18:40. Want a reminder?")]))
    assert line.startswith("- Sat 6 Jun 18:40 — From a forwarded message: Bob says") and line.endswith(", assistant)")
