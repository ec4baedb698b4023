"""Several appointments in one sentence."""

import pytest

from tests.support.days_of_talk import CRON, items_of, lines_with, morning

LESSONS = ("Piano lessons: Oliver Thursday 4pm, Amara Friday 5pm and Mr Tanaka Saturday 10am", "All three noted.")


def test_each_has_its_own_day_and_the_heading():
    assert [(item.text, item.due) for item in items_of([LESSONS])] == [
        ("Piano lessons: Oliver Thursday 4pm", "2026-06-04T16:00"),
        ("Piano lessons: Amara Friday 5pm", "2026-06-05T17:00"),
        ("Piano lessons: Mr Tanaka Saturday 10am", "2026-06-06T10:00"),
    ]


def test_one_passes_and_the_others_stay():
    text = morning([LESSONS], [], [], [])
    assert "Oliver" not in text and "Amara" in text and "Tanaka" in text


def test_one_moves_and_the_others_stay():
    told = ("skip delivery wed 9am, building inspector fri 11am, plasterer on the 15th at 9am", "Noted.", CRON)
    moved = ("inspector's moved to monday 8th at 2pm", "Updated: building inspector on Monday 8 June at 2pm.", CRON)
    text = morning([told], [moved])
    assert lines_with("plasterer", text)[0].startswith("- Mon 15 Jun 09:00") and "Fri 5 Jun" not in text


@pytest.mark.parametrize(
    "message",
    [
        "we're driving to Lyon on the 22nd, back on the 29th",
        "flight to Sydney leaves Thursday at 9pm and lands Friday at 6am",
        "if the plumber comes Thursday at 9am, the tiler starts Friday at 9am",
        "dentist Thursday 3pm, Sam and Priya's wedding Saturday 2pm",
        "the exam is on Thursday, results on Friday",
        "the course is on Thursday and Friday at 9am",
        "the kitchen fitter comes on Thursday at 9am, and he finishes on Friday at 3pm",
    ],
)
def test_one_matter_with_two_days_stays_whole(message):
    assert [item.said for item in items_of([(message, "Noted.")])] == [message]


def test_each_deadline_of_a_list_is_due_on_its_day():
    told = "Work stuff:\n1. timesheet by Friday\n2. safeguarding module by June 14\n3. leave form by June 17"
    assert [item.due for item in items_of([(told, "Got all three.")])] == ["2026-06-05", "2026-06-14", "2026-06-17"]


def test_a_habit_outlasts_the_week_in_which_it_is_skipped():
    habit = (
        "I go to pilates every Thursday at 7pm, it's the only thing saving my back",
        "Noted, pilates on Thursdays at 7pm.",
    )
    skip = ("Skip pilates this week, I'm covering a late", "Okay, no class on 4 June. Back on the 11th.")
    assert "every Thursday" in morning([habit], [skip], [], [], [], [])


@pytest.mark.parametrize(
    "message, days",
    [
        ("We're in Rome from 3 August until the 9th.", ("2026-08-03", "2026-08-09")),
        ("We fly to Lisbon on 14 August, back on the 21st.", ("2026-08-14", "2026-08-21")),
        ("Flying to Oslo on 28 August, returning on the 3rd.", ("2026-08-28", "2026-09-03")),
        ("The exam is moved from 9 August to the 3rd", ("2026-08-03", "")),
        ("The review is moved from 29 July to the 3rd.", ("2026-08-03", "")),
        ("The dentist is moved from 2 July to the 25th.", ("2026-06-25", "")),
        ("My flight is moved from 30 May to the 4th.", ("2026-06-04", "")),
        ("We're in Spain 28 July to the 5th.", ("2026-07-28", "2026-08-05")),
        ("Party on 14 August, RSVP by the 21st", ("2026-06-21", "2026-08-14")),
    ],
)
def test_a_bare_day_is_in_the_month_just_named_unless_it_is_a_deadline(message, days):
    assert [(item.due, item.until) for item in items_of([(message, "Noted.")])] == [days]
