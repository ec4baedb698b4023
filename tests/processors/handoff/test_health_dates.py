"""An errand or an appointment is no less of one for having to do with health."""

import pytest

from tests.support.days_of_talk import morning

CHEMO = [("Mum has chemotherapy on 5 June at 10am", "Noted.")]


def section(name, text):
    return text.partition(f"## {name}")[2].partition("\n## ")[0]


def test_an_appointment_is_upcoming_and_is_a_health_fact_once_it_is_over():
    assert "- Fri 5 Jun 10:00 — Mum has chemotherapy" in section("Upcoming", morning(CHEMO))
    later = morning(CHEMO, *[[]] * 20)
    assert "## Upcoming" not in later and "Mum has chemotherapy" in section("Constraints", later)


@pytest.mark.parametrize(
    "message",
    [
        "Ann is allergic to sesame and lands on 5 June at 10am",
        "I start metformin 500 mg on 10 June",
        "Dad has dialysis every Friday at 10am",
        "I was diagnosed with diabetes on 3 March",
        "I am on antibiotics until 10 June",
    ],
)
def test_a_danger_a_dose_or_a_habit_stays_with_the_constraints(message):
    assert message in section("Constraints", morning([(message, "Noted.")]))


@pytest.mark.parametrize("message", ["Remind me to pick up my insulin", "I need to refill Mila's inhaler"])
def test_an_errand_is_on_the_list(message):
    assert message in section("Remaining Work", morning([(message, "Will do.")]))


def test_and_leaves_it_when_done():
    talk = [("Remind me to pick up my insulin", "Will do.")], [("I picked up the insulin", "Crossed off.")]
    assert "Remind me" not in morning(*talk)


@pytest.mark.parametrize(
    "message",
    [
        "Remind me to buy an epipen, Mila is allergic to nuts",
        "Remind me to collect the antibiotics for my ulcer",
        "Remind me to order meds because I am on warfarin",
        "Remind me to take my insulin every night",
    ],
)
def test_an_errand_that_tells_more_stays_a_health_fact(message):
    assert message in section("Constraints", morning([(message, "Will do.")]))
