import pytest

from processors.tokens import estimate


def test_nothing_costs_nothing_and_anything_costs_something():
    assert estimate("") == 0
    assert estimate(" ") == 1
    assert estimate("\ud83e") == 1


def test_english_prose_costs_about_a_token_for_four_characters():
    text = "We agreed to move the meeting to the afternoon, because the train arrives late. " * 10
    assert estimate(text) == pytest.approx(len(text) / 4, rel=0.2)


@pytest.mark.parametrize("dense", ["我们同意把会议改到下午", "9fceb02d0ae598e95dc970b7", "🎉🎉🎉"])
def test_chinese_hashes_and_emoji_cost_over_twice_as_much_as_their_length_suggests(dense):
    assert estimate(dense) > 2 * len(dense) / 4
