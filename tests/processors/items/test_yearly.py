import pytest

from processors.items.yearly import in_their_seasons
from processors.turns import Item
from tests.support.days_of_talk import lines_with, morning


def heading_over(word, text):
    return text.partition(word)[0].rpartition("\n## ")[2].partition("\n")[0]


def after(days, message):
    return morning([(message, "Noted.")], *[[]] * (days - 1))


@pytest.mark.parametrize(
    "message",
    [
        "Ottilie's birthday is June 14",
        "Ottilies Geburtstag ist am 14. Juni",
        "Ottilie's bday: 14 June. She likes kites",
    ],
)
def test_a_birthday_outlasts_its_day_and_is_upcoming_again_the_next_year(message):
    assert heading_over("Ottilie", after(5, message)) == "Upcoming"
    assert heading_over("Ottilie", after(60, message)) == "Critical Context"
    next_year = after(370, message)
    assert heading_over("Ottilie", next_year) == "Upcoming"
    assert lines_with("Ottilie", next_year)[0].startswith("- Mon 14 Jun")


@pytest.mark.parametrize(("stored", "shown"), [("2028-02-29", "2029-02-28"), ("2028-02-31", "2028-02-31")])
def test_a_day_that_the_year_lacks_does_no_harm(stored, shown):
    birthday = Item("event", "Ottilie's birthday is 29 February", 0, "turn", 0.7, due=stored)
    assert in_their_seasons([birthday], "2029-02-20")[0].due == shown


@pytest.mark.parametrize(
    "message",
    [
        "Ottilie's birthday party is on June 14",
        "The table for Ottilie's birthday is 14 June, at Luigi's",
        "Ottilie's birthday is moved to June 14 at the lido",
    ],
)
def test_a_party_is_over_after_its_day(message):
    assert "Ottilie" in after(5, message)
    assert "Ottilie" not in after(60, message)


def test_of_two_days_for_one_birthday_the_later_saying_lasts():
    talk = [("Mum's birthday is 3 June.", "Noted.")], [("Sorry, Mum's birthday is 5 June.", "Noted.")]
    (line,) = lines_with("birthday", morning(*talk, *[[]] * 40))
    assert "Sorry, Mum's birthday is 5 June" in line


def test_one_persons_birthday_does_not_end_anothers():
    text = morning([("My son's birthday is 3 June.", "Noted.")], [("My birthday is 5 June.", "Noted.")], *[[]] * 40)
    assert "3 June" in text and "5 June" in text
