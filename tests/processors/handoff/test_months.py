"""Matters that come back months apart."""

import pytest

from processors.handoff import Budget, Occasion, Past, compose
from processors.items.lifecycle import fates
from processors.items.revisions import POSSIBLE, SURE
from processors.turns import DAY, Item
from tests.support.days_of_talk import MONDAY, ZONE, lines_with, morning

FIRST = ("Des has gout in a toe and starts allopurinol, 100mg.", "Noted: allopurinol 100mg a day against attacks.")
LAST = ("They changed Des's allopurinol to 500mg because of the gout.", "Noted: 500mg a day against attacks.")


def apart(days, *talk):
    return morning(*[day for exchange in talk for day in [[exchange], *[[]] * days]][:-days])


def changed_to(dose, aside=""):
    return f"They changed Des's allopurinol to {dose}mg{aside}.", f"Noted: allopurinol is now {dose}mg."


def test_a_dose_that_keeps_changing_is_one_line_with_the_last_before_and_what_only_the_first_says():
    (line,) = lines_with("allopurinol", apart(35, FIRST, *map(changed_to, (200, 300, 400)), LAST))
    assert line.index("500mg") < line.index("400mg") < line.index("has gout")
    assert "200mg" not in line and "300mg" not in line


def test_a_dose_that_is_worded_like_the_first_still_goes_before_the_second():
    talk = [
        ("Des has seen the GP about the gout and he's starting allopurinol, 100mg a day.", "It can set off attacks."),
        ("Des's blood test says his uric acid's still high, so the allopurinol's up to 200mg.", "So 200mg a day now."),
        ("Des's allopurinol has gone up again, to 300mg.", "300mg a day, then. Has he had any more attacks?"),
    ]
    (line,) = lines_with("allopurinol", apart(35, *talk))
    assert line.index("300mg") < line.index("200mg") < line.index("100mg")


def test_an_allergy_that_was_told_with_an_old_dose_stays():
    steps = changed_to(200, ", and he is allergic to colchicine"), changed_to(300), changed_to(400)
    assert "allergic to colchicine" in apart(35, FIRST, *steps, LAST)


def test_a_plain_correction_replaces_a_value_of_a_year_ago():
    talk = ("My rent is £900 a month.", "Noted."), ("My rent has gone up to £950 a month.", "Noted: rent is now £950.")
    (line,) = lines_with("rent", apart(365, *talk))
    assert "£950" in line and "(was: My rent is £900" in line


@pytest.mark.parametrize(
    ("messages", "kept"),
    [
        (
            [
                "Mum takes metformin 500mg for her diabetes.",
                "The GP changed Mum's metformin to 1000mg.",
                "The GP changed Mum's ramipril to 10mg.",
                "The GP changed Mum's ramipril to 5mg.",
            ],
            "1000mg",
        ),
        (
            [
                "Dad takes furosemide 20mg for his heart.",
                "They changed Dad's furosemide to 40mg and added warfarin 5mg.",
                "They changed Dad's furosemide to 60mg.",
                "They changed Dad's furosemide to 80mg.",
            ],
            "warfarin",
        ),
    ],
)
def test_news_of_one_drug_does_not_hide_another(messages, kept):
    assert kept in apart(20, *((message, "Noted.") for message in messages))


def test_years_of_daily_doses_end_with_the_latest():
    doses = [(f"My insulin dose is {n} units now, blood sugar was {n % 9}", "Noted.") for n in range(1200)]
    assert "1199 units" in apart(1, *doses)


def test_a_dose_that_was_stopped_is_not_left_to_stand_alone():
    talk = ("I take metformin 500mg for my diabetes.", "Noted."), ("I stopped the metformin.", "Noted.")
    assert "stopped" in apart(20, *talk, ("morning", "Good morning!"))


@pytest.mark.parametrize(
    ("text", "revises", "is_joined"), [("takes a water pill", 0.905, False), ("takes furosemide 20 mg", 0.205, True)]
)
def test_faint_news_stands_before_an_allergy_only_if_a_dose_was_told_with_it(text, revises, is_joined):
    old = Item("fact", f"Dad is allergic to penicillin and {text}", MONDAY, "a", 1.0, revises=0)
    new = Item("fact", "Dad is up to 40 mg", MONDAY + 5 * DAY, "b", 1.0, revises=revises)
    before, after = fates([old, new], new.at, ZONE)
    assert POSSIBLE < before.suspicion < SURE and bool(after.doubts) == is_joined


def test_a_day_that_was_told_as_a_fact_is_upcoming_but_one_that_only_ends_a_state_is_not():
    told = ("The MOT runs out on 29 July, so we use Firth's garage.", "The gate code is 4471 until 29 July.")
    items = [Item("value", text, MONDAY, text, 0.6, until="2026-07-29", revises=0) for text in told]
    text = compose("facts", Past(items, (), (), MONDAY, MONDAY, ""), Occasion(MONDAY + DAY, ZONE, "daily"), Budget())
    assert f"## Upcoming\n- Wed 29 Jul — {told[0]}" in text and f"## Critical Context\n- Mon 1 Jun: {told[1]}" in text


def test_where_room_is_short_a_reaction_goes_before_a_newer_passing_illness_and_otherwise_both_stay():
    told = ("Amoxicillin gave Leo a rash.", "Mia's ear is infected again, drops for five days and no swimming.")
    items = [Item("fact", text, MONDAY + n * DAY, text, 0.95, revises=0.2) for n, text in enumerate(told)]
    past, occasion = (
        Past(items, (), (), MONDAY + 40 * DAY, MONDAY + 40 * DAY, ""),
        Occasion(MONDAY + 41 * DAY, ZONE, ""),
    )
    short, ample = (compose("facts", past, occasion, Budget(max_tokens=room)) for room in (35, 2000))
    assert told[0] in short and told[1] not in short and told[1] in ample


@pytest.mark.parametrize(("weight", "kept", "left"), [(0.72, "Moira", "tiles"), (0.9, "tiles", "Moira")])
def test_where_room_is_short_old_news_makes_way_unless_it_was_to_be_remembered(weight, kept, left):
    lasting = Item("fact", "My accountant is Moira Firth at Firth & Lowe.", MONDAY, "a", 0.7, revises=0.1)
    news = Item(
        "fact", "The tiles finally came and the van was late again.", MONDAY + 5 * DAY, "b", weight, revises=0.8
    )
    past = Past([lasting, news], (), (), MONDAY + 30 * DAY, MONDAY + 30 * DAY, "")
    text = compose("facts", past, Occasion(MONDAY + 31 * DAY, ZONE, "daily"), Budget(max_tokens=35))
    assert kept in text and left not in text


def test_yesterdays_errand_goes_before_a_full_week():
    week = [Item("event", f"Fitting {n}", MONDAY, f"e{n}", 0.7, due="2026-06-12T10:00", revises=0) for n in range(40)]
    errand = Item("todo", "Remind me to return the ladder.", MONDAY + 7 * DAY, "t", 0.8, revises=0.1)
    past, occasion = Past([*week, errand], (), (), errand.at, errand.at, ""), Occasion(MONDAY + 8 * DAY, ZONE, "")
    text = compose("facts", past, occasion, Budget(max_tokens=200))
    assert "ladder" in text and "more under Upcoming" in text
