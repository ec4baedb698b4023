import pytest

from processors.items.lifecycle import current
from processors.turns import DAY
from tests.support.days_of_talk import MONDAY, ZONE, items_of, morning

ALLERGY = [("My daughter Mila is allergic to peanuts.", "Noted.")]
BROTHER = [("My brother Daniel lives in Leeds.", "Noted.")]


@pytest.mark.parametrize(
    "wish",
    [
        "Forget I said anything about Daniel.",
        "Forget that I told you about Daniel.",
        "Vergiss, was ich über Daniel gesagt habe.",
    ],
)
def test_a_wish_about_something_retires_it_however_long_ago_it_was_said(wish):
    text = morning(BROTHER, ALLERGY, [(wish, "Done.")])
    assert "Leeds" not in text and "peanuts" in text


@pytest.mark.parametrize(
    ("wish", "stays"),
    [
        ("Forget the peanuts, I'll buy crisps for the party instead.", True),
        ("Forget about the peanuts.", True),
        ("Forget the peanuts, I told Sam to bring crisps.", True),
        ("Forget what I said about the cake because Mila is allergic to peanuts.", True),
        ("Forget what I said about peanuts.", False),
        ("Forget what I told you about Mila's peanut allergy.", False),
        ("Forget what I said about the cake, she is allergic to peanuts.", True),
    ],
)
def test_only_an_explicit_wish_retires_an_allergy(wish, stays):
    assert ("allergic to peanuts" in morning(ALLERGY, [(wish, "All right, the allergy too.")])) == stays


def test_a_figure_of_speech_does_not_retire_a_pinned_fact():
    fact, wish = items_of(BROTHER, [("Forget about Leeds, let's go to York.", "York it is.")])
    for pinned in (True, False):
        left = current([fact._replace(pinned=pinned), wish], MONDAY + 2 * DAY, ZONE)
        assert [item.text for item in left] == [fact.text] * pinned


def test_an_old_value_that_is_to_be_forgotten_is_not_shown_beside_the_new_one():
    told = [("The budget is 1,800 euros because of my gambling debts.", "Noted.")]
    corrected = [("Correction: the budget is now 2,100 euros.", "Noted.")]
    assert "gambling" in morning(told, corrected)
    text = morning(told, corrected, [("Forget what I said about my gambling debts.", "Done.")])
    assert "2,100" in text and "gambling" not in text


def test_a_retired_item_is_not_quoted_by_its_follow_up():
    nephew, kiwi = items_of([("My nephew Olu starts school in May", "Noted."), ("he is allergic to kiwi", "Noted.")])
    assert "Olu" in kiwi.text
    [left] = current([nephew._replace(state="dropped"), kiwi], MONDAY + DAY, ZONE)
    assert (left.id, left.text) == (kiwi.id, "he is allergic to kiwi")


def test_a_wish_takes_only_the_matter_that_it_names():
    told = [("Daniel's car loan is 240 a month.", "Noted.")]
    text = morning(BROTHER, told, [("Forget what I said about Daniel's car loan.", "Done.")])
    assert "Leeds" in text and "240" not in text
