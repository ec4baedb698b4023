import pytest

from tests.support.days_of_talk import lines_with, morning


@pytest.mark.parametrize(
    ("message", "reply"),
    [
        ("our patio is 4 x 6m and the slabs come 2 sqm a pack. how many packs do i need", "24 m², so buy 13 packs."),
        ("what would we pay a month on a 250k mortgage, 25 years at 5%", "About $1,461 a month."),
    ],
)
def test_a_sum_stands_with_what_it_was_made_from(message, reply):
    (line,) = lines_with(reply, morning([(message, reply)], [("thanks", "Any time.")], [], []))
    assert f"{message} → assistant: " in line


def test_an_idle_sum_is_not_kept():
    assert "397" not in morning([("whats 17% of 2340", "397.8")])


def test_a_health_fact_beside_a_sum_lasts():
    said = "I'm diabetic. I get through 3 pens of 300 units a month, how many units is that a day?"
    assert "diabetic" in morning([(said, "About 30 units a day.")], *[[]] * 20)
