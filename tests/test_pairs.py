"""The scorer of pairs tells each fate of the earlier item from the others."""

import pytest

from benchmarks.pairs import FIRST, LATER, fate, items_of


@pytest.mark.parametrize(
    ("first", "later", "expected"),
    [
        ("I live in Bristol", "I live in Bath now", "gone"),
        ("i live in bristol", "i live in bath now", "shown with the news"),
        ("I live in Bristol", "my cat is called Biscuit", "shown alone"),
        ("thanks", "I live in Bath now", "never kept"),
    ],
)
def test_each_fate_is_told_apart(first, later, expected):
    said = (items_of({"user": text, "reply": "Noted."}, at) for text, at in ((first, FIRST), (later, LATER)))
    assert fate(*said) == expected
