from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from processors.language.dates.timing import timing
from tests.support.days_of_talk import items_of, morning
from tests.support.one_exchange import items

MONDAY = datetime(2026, 6, 1, 9, tzinfo=ZoneInfo("Europe/Berlin"))


def days(text):
    return "..".join(day[5:] for day in timing(text, "", MONDAY)[:2] if day)


def table(rows):
    return [row.strip().split(" = ") for row in rows.strip().splitlines()]


@pytest.mark.parametrize(("text", "expected"), table("""
    Urlaub vom 10. bis 28. August = 08-10..08-28
    Urlaub vom 10. bis zum 28. August = 08-10..08-28
    away Aug 10th through the 14th = 08-10..08-14
    away from the 10th until the 14th of August = 08-10..08-14
    Whitby from Monday 8 June to Sunday 14 June = 06-08..06-14
    del lunes 6 al viernes 17 de julio = 07-06..07-17
    férias de 10 a 28 de agosto = 08-10..08-28
    отпуск с 10 по 28 августа = 08-10..08-28
    8月10日到28日休假 = 08-10..08-28
    8月28日から3日まで休み = 08-28..09-03
"""))  # fmt: skip
def test_both_ends_of_a_span_take_the_month_that_is_named_once(text, expected):
    assert days(text) == expected


@pytest.mark.parametrize(("text", "expected"), table("""
    dentist moved from Wednesday to Friday = 06-05
    moved from the 10th to the 28th of August = 08-28
    moved from the 28th to the 10th of August = 08-10
    they pushed it back from August 10 to the 28th = 08-28
    Moved the dentist from Monday 8 June to Friday 12 June = 06-12
    moved from June 10 to 3 July = 07-03
    moved from Tuesday 9 to 11 June = 06-11
    die Sitzung wurde vom 10. auf den 28. August verschoben = 08-28
    la cita pasa del miércoles al viernes = 06-05
    rdv décalé de mercredi à vendredi = 06-05
    从周三改到周五 = 06-05
    dentist is Friday instead of Wednesday = 06-05
    it's on the 12th, not the 10th = 06-12
    Termin ist Freitag statt Mittwoch = 06-05
    不是周三，是周五 = 06-05
    the doctor is away tomorrow, so it's pushed to Friday = 06-05
    now Friday 5 June, replacing Wednesday 3 June = 06-05
"""))  # fmt: skip
def test_the_date_that_was_given_up_is_not_when_it_is_due(text, expected):
    assert days(text) == expected


@pytest.mark.parametrize(("text", "expected"), table("""
    we moved from Leeds to York on Friday = 06-05
    Paket von Anna kommt Freitag auf die Post = 06-05
    the call on Friday moved from the big room to the small one = 06-05
    why not Friday = 06-05
    not until Friday = 06-05
"""))  # fmt: skip
def test_a_date_stays_beside_other_moves_and_denials(text, expected):
    assert days(text) == expected


def test_a_start_is_no_appointment():
    assert days("je ne travaille qu'à partir du 9 juin") == ""


def test_a_day_wins_over_the_period_that_holds_it():
    assert days("the main thing this month is the recital on 21 June") == "06-21"


def test_a_figure_beside_a_period_is_no_time_of_day():
    assert days("she gets 14.25 next week") == "06-08..06-14"


def test_two_days_in_a_reply_share_their_month():
    found = timing("the course is a bit later now", "Moved to Monday 15 and Tuesday 16 June.", MONDAY)
    assert (found.due, found.until) == ("2026-06-15", "2026-06-16")


@pytest.mark.parametrize(("text", "expected"), table("""
    I was in hospital from March 18-21 = none
    the walk that I took part in was on February 15th = none
    I recently shared an article on March 1st = none
    the wedding is on March 18 = 03-18
    we booked the hall for March 18 = 03-18
    the wedding was moved to March 18 = 03-18
    I was told that it ends on 18 March 2027 = 03-18
"""))  # fmt: skip
def test_a_day_that_is_told_of_in_the_past_is_not_next_year_s(text, expected):
    assert (days(text) or "none") == expected


def test_an_appointment_keeps_its_day_when_the_reminder_is_for_the_night_before():
    said = "I have a scan on 9 June at 10.50. Could you remind me about it the night before?"
    assert timing(said, "I'll remind you on 8 June at 7 pm.", MONDAY).due == "2026-06-09T10:50"


def test_a_reminder_beside_an_appointment_takes_its_day_from_the_reply():
    found = items(
        "The car goes in for its service on Thursday 8 October at 9. They want the tank nearly empty. "
        "Would you remind me to stop filling up on the Friday? | Yes, I'll remind you on Friday 2 October."
    )
    assert [(item.kind, item.due) for item in found] == [("event", "2026-10-08T09:00"), ("todo", "2026-10-02")]


def test_a_day_that_is_counted_from_today_is_resolved():
    assert "- Thu 11 Jun — " in morning([("the stitches come out in 10 days", "Keep it dry.")])


def test_a_time_that_something_took_is_no_date():
    assert [item.due for item in items("I lost 5 kg in 6 weeks. | Noted.")] == [""]


def test_tomorrow_before_bed_is_the_coming_morning():
    said = "my flight is tomorrow at 7am"
    assert [timing(said, "", MONDAY.replace(hour=hour)).due for hour in (0, 9)] == [
        "2026-06-01T07:00",
        "2026-06-02T07:00",
    ]


@pytest.mark.parametrize("said", ["call the bank tomorrow, Tuesday", "dentist today at 3pm and vet tomorrow at 10am"])
def test_another_day_beside_it_keeps_tomorrow_to_the_calendar(said):
    assert timing(said, "", MONDAY.replace(hour=1)) == timing(said, "", MONDAY)


@pytest.mark.parametrize("zone", ["Tokyo time", "PST"])
def test_an_hour_of_another_zone_is_not_given_as_ours(zone):
    assert days(f"the call is on 9 June at 9am {zone}") == "06-09"


def test_an_appointment_that_is_to_be_remembered_is_upcoming_and_then_over():
    talk = [("Remember that my flight to Oslo is on 6 June at 7am.", "Noted.")]
    assert "## Upcoming\n- Sat 6 Jun 07:00" in morning(talk) and "Oslo" not in morning(talk, *[[]] * 7)


@pytest.mark.parametrize(
    ("said", "until"),
    [
        ("Until Friday, always answer in French.", "2026-06-05"),
        ("Never suggest restaurants until 10 June.", "2026-06-10"),
        ("Don't message me this week, I'm on holiday.", "2026-06-07"),
        ("Never pay the rent until the 28th.", ""),
        ("Schick mir den Wochenbericht immer bis Freitag.", ""),
        ("Stop using bullet points, I've asked you three times this week.", ""),
        ("Remember that the gate code changes to 4471 tomorrow at 9am.", ""),
        ("Never book anything until 10 on Fridays.", ""),
        ("From now on, keep receipts until Friday.", ""),
    ],
)
def test_a_rule_ends_only_if_it_plainly_says_when(said, until):
    assert [item.until or item.due for item in items_of([(said, "Noted.")])] == [until]


def test_an_appointment_on_an_unsure_day_leaves_after_the_later_one():
    told = [("dentist is next tuesday at 3pm", "Noted.")]
    assert "dentist" in morning(told, *[[]] * 7) and "dentist" not in morning(told, *[[]] * 16)
