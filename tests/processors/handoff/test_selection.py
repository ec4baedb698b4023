"""What keeps its place when months of talk want more than the budget."""

import pytest

from processors.handoff import Budget, Occasion, Past, compose
from processors.turns import DAY, Item
from tests.support.days_of_talk import MONDAY, ZONE, items_of

TODAY = MONDAY + 180 * DAY  # Saturday 28 November


def crowd(kind, weight, wording, **fields):
    return [
        Item(kind, wording.format(n), TODAY - (n + 3) * DAY, f"{kind}{n}", weight, revises=0, **fields)
        for n in range(120)
    ]


CHECK_UPS = crowd("fact", 1.0, "Dad's warfarin test number {} was fine, and the nurse will ring about the next one.")
RULES = crowd("preference", 0.9, "From now on, always send the invoices of customer {} as a PDF and on a Friday.")
ERRANDS = crowd("todo", 0.75, "I have to go through box {} in the loft, and take what we do not need to the tip.")


def handoff(*said):
    past = Past(said, (), (), 0, TODAY - DAY, "")
    text = compose("facts", past, Occasion(TODAY, ZONE, "daily"), Budget())
    assert text.count("\n- ") < len(said) - 20
    return text


def test_an_old_rule_outlasts_months_of_health_news():
    assert "Never book" in handoff(*items_of([("Never book anything on Wednesdays.", "Understood.")]), *CHECK_UPS)


def test_a_condition_outlasts_months_of_rules_and_of_check_ups_for_another():
    assert "epilepsy" in handoff(*items_of([("My son has epilepsy.", "Noted.")]), *RULES, *CHECK_UPS)


def test_an_old_dose_does_not_outlast_a_later_one_in_other_words():
    talk = [("I take metformin 500mg for my diabetes.", "Noted.")], [("The GP doubled my tablets to 1000mg.", "Noted.")]
    text = handoff(*items_of(*talk), *RULES, *CHECK_UPS)
    assert "1000mg" in text or "500mg" not in text


@pytest.mark.parametrize(
    ("message", "reply"),
    [
        ("Mila is allergic to sesame.", "Noted."),
        ("Mila has a sesame allergy, the real kind.", "Noted."),
        ("Mila carries an EpiPen because of sesame.", "Noted: Mila is allergic to sesame."),
        ("The clinic says Mila can eat omelettes now, she passed the challenge.", "Noted."),
        ("Mila hat eine Sesamallergie.", "Notiert."),
        ("Mila对芝麻过敏", "记住了。"),
    ],
)
def test_an_allergy_or_its_end_outlasts_all_later_health_news_and_the_errands_that_it_causes(message, reply):
    forms = crowd("fact", 1.0, "The school has lost the allergy letter again, so copy {} went in the book bag today.")
    assert "Mila" in handoff(*items_of([(message, reply)]), *CHECK_UPS, *forms, *RULES)


def test_pins_and_allergies_do_not_crowd_each_other_out():
    pins = crowd("fact", 0.6, "The combination of locker {} at the boathouse is on the card in the tin.", pinned=True)
    allergy, pin = items_of(
        [("Mila is allergic to sesame.", "Noted."), ("Our stopcock is under the stairs.", "Noted.")]
    )
    assert "sesame" in handoff(allergy, *pins)
    assert "stopcock" in handoff(pin._replace(pinned=True), *CHECK_UPS)


def test_a_deadline_that_was_told_months_ago_comes_back_as_it_nears():
    policy = Item("todo", "The insurance runs out on 10 December.", MONDAY, "a", 0.75, due="2026-12-10", revises=0)
    assert "insurance" in handoff(policy, *ERRANDS)


def test_a_long_span_is_near_when_its_end_is():
    words = "The balance is due on 1 July, and we have the cottage until 2 December."
    stay = Item("event", words, MONDAY, "a", 0.6, due="2026-07-01", until="2026-12-02", revises=0)
    assert "cottage" in handoff(stay, *ERRANDS)


def test_an_old_to_do_with_no_date_outlasts_a_full_diary():
    diary = crowd("event", 0.7, "Customer {} comes to the shop on 30 November at ten.", due="2026-11-30T10:00")
    errand = items_of([("Remind me to get the passport renewed.", "Added.")])
    assert "passport" in handoff(*errand, *diary, *RULES, *CHECK_UPS)


def test_in_a_small_budget_no_errand_goes_before_an_allergy():
    names = ("peanuts", "penicillin", "bee stings", "latex")
    allergies = [Item("fact", f"One of us is allergic to {name}.", TODAY - DAY, name, 1.0, revises=0) for name in names]
    past = Past([*allergies, *ERRANDS, *RULES], (), (), 0, TODAY - DAY, "")
    text = compose("facts", past, Occasion(TODAY, ZONE, "daily"), Budget(max_tokens=100))
    assert all(name in text for name in names)


def test_a_pinned_appointment_that_is_past_is_not_upcoming():
    dentist = Item("event", "Dentist on 4 June.", MONDAY, "a", 0.7, due="2026-06-04", pinned=True)
    text = compose("facts", Past([dentist], (), (), 0, MONDAY, ""), Occasion(TODAY, ZONE, "daily"), Budget())
    assert "Dentist" in text and "## Upcoming" not in text
