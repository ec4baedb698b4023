"""Words that name no subject change the plan that was told just before."""

import pytest

from tests.support.days_of_talk import CRON, lines_with, morning

DENTIST = ("Theo has the dentist on Wednesday at 3:40pm", "Noted.")


@pytest.mark.parametrize(
    ("later", "due"),
    [
        ([("he's got rehearsal. actually make that friday", "Okay, Friday 5 June, same time.")], "Fri 5 Jun 15:40"),
        ([("move it an hour later", "Moved from 3:40pm to 4:40pm.", CRON)], "Wed 3 Jun 16:40"),
        ([("push it to thursday", "Done."), ("no, move it to Saturday at 9am", "Done.")], "Sat 6 Jun 09:00"),
        ([("move it to friday at 4", "Done.")], "Fri 5 Jun 16:00"),
        ([("move it to friday, I have a meeting at 2pm", "Done.")], "Fri 5 Jun 15:40"),
        ([("play jazz", "Playing."), ("cancel that", "Stopped.")], "Wed 3 Jun 15:40"),
        ([("make it a short reminder", "Will do.")], "Wed 3 Jun 15:40"),
        ([("what's 15% of 80?", "12."), ("never mind", "Okay.")], "Wed 3 Jun 15:40"),
    ],
)
def test_it_stands_once_and_on_its_last_date(later, due):
    [line] = [line for line in lines_with("dentist", morning([DENTIST, *later])) if " — " in line]
    assert line.startswith(f"- {due} — ")


@pytest.mark.parametrize("thanks", [[], [("thanks", "You're welcome.")]])
@pytest.mark.parametrize("words", ["oh cancel that, he's ill", "never mind", "scratch that"])
def test_it_is_called_off_and_the_plan_before_it_stays(thanks, words):
    text = morning([("remind me on Friday to pay the rent", "Will do."), DENTIST, *thanks, (words, "Removed.")])
    assert "Wed 3 Jun" not in text and "by Fri 5 Jun" in text


@pytest.mark.parametrize(
    "later",
    [
        ("I can't make it to yoga on Friday", "Noted."),
        ("and the haircut, move it to friday", "Done."),
        ("don't move it to friday", "Okay."),
        ("should I move it to friday?", "Only if you must."),
        ("can you move it to friday?", "Friday is fully booked, so it stays on Wednesday."),
        ("my gym membership is too pricey, cancel it", "Will do."),
        ("if it rains, cancel it", "Will do."),
        ("never mind, I need to call the plumber", "Noted."),
    ],
)
def test_words_about_something_else_leave_it(later):
    assert "Wed 3 Jun 15:40 — Theo has the dentist" in morning([DENTIST, later])


def test_to_decline_an_offer_leaves_it():
    assert "Wed 3 Jun 15:40" in morning([(DENTIST[0], "Noted. Want a reminder the day before?"), ("never mind", "Ok.")])


def test_a_change_that_failed_changes_nothing():
    failed = ("move it to friday", "I couldn't move it: Friday is fully booked.", {"tool": "browser", "failed": True})
    assert "Wed 3 Jun 15:40" in morning([DENTIST, failed])


YOGA = ("Yoga is on Thursday at 6pm", "Noted.")


@pytest.mark.parametrize("between", [[], [("what's 15% of 80?", "12.")]])
@pytest.mark.parametrize(
    ("later", "yoga"),
    [
        (("cancel that", "OK, I've cancelled the yoga on Thursday."), []),
        (("cancel that", "Yoga is off."), []),
        (("make that Friday", "Done, yoga is now on Friday 5 June at 18:00."), ["- Fri 5 Jun 18:00"]),
        (("move it to 7pm", "Moved your yoga class to 7pm."), ["- Thu 4 Jun 19:00"]),
    ],
)
def test_a_reply_that_names_an_earlier_plan_shows_which_message_was_quoted(between, later, yoga):
    text = morning([YOGA, *between, DENTIST, later])
    assert "- Wed 3 Jun 15:40 — Theo has the dentist on Wednesday at 3:40pm (Mon 1 Jun)" in text.splitlines()
    assert [line.partition(" — ")[0] for line in lines_with("Yoga", text) if " — " in line] == yoga


@pytest.mark.parametrize("talk", [("play some yoga music", "The yoga music is off."), ("time my tea", "Timer is off.")])
def test_one_word_in_common_does_not_make_it_an_earlier_plan(talk):
    assert "Thu 4 Jun 18:00 — Yoga" in morning([YOGA, (talk[0], "Okay."), ("cancel that", talk[1])])


@pytest.mark.parametrize(
    "reply",
    [
        "I've cancelled the appointment.",
        "I've cancelled the dental appointment.",
        "I've cancelled the check-up.",
        "No problem, that's cancelled.",
        "It is off.",
        "Successfully cancelled.",
        "Removed the cron job.",
        "Updated your notes.",
        "Cancelled. Yoga is now your only plan this week.",
    ],
)
def test_a_reply_that_names_no_plan_means_the_last(reply):
    text = morning([YOGA, DENTIST, ("cancel that", reply)])
    assert "Wed 3 Jun" not in text and "Thu 4 Jun 18:00" in text
