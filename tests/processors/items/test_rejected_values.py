"""News that names the figure which it replaces."""

import pytest

from tests.support.days_of_talk import lines_with, morning

TOLD = [("The orchard census found 2,640 trees, with the pears on the north slope. Remember that.", "Noted.")]
CHECK = {"tool": "exec"}


@pytest.mark.parametrize(
    "later",
    [
        ("Check the sheet for doubles.", "One page was typed twice. The real total is 2,515, not 2,640.", CHECK),
        ("Recount the sheet.", "With the nursery rows the count goes from 2,640 to 2,915.", CHECK),
        ("Zähl bitte noch einmal nach.", "Eine Seite war doppelt. Es sind 2,515 statt 2,640.", CHECK),
    ],
)
def test_the_old_figure_stands_behind_the_new_one(later):
    (line,) = lines_with("orchard census", morning(TOLD, [later]))
    assert "515" in line.partition("| Earlier")[0] or "915" in line.partition("| Earlier")[0]


@pytest.mark.parametrize(
    "later",
    [
        ("Number the labels.", "I printed labels from 2,640 to 2,700.", CHECK),
        ("Check the invoice.", "It comes to 64, not 26.", CHECK),
    ],
)
def test_a_range_or_another_figure_leaves_it_alone(later):
    (line,) = lines_with("orchard census", morning(TOLD, [later]))
    assert "| Earlier" not in line
