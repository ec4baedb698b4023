"""Which sentences a text to forget takes, and which it leaves."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from processors.needle import Needle


def both_forms(text, whole_words=False):
    """As the command knows it, and as the journal does."""
    needle = Needle.of(text, whole_words)
    return needle, needle._replace(plain="")


@pytest.mark.parametrize(
    ("sought", "text", "left"),
    [
        ("Dr. Okafor", "I see Dr. Okafor on Monday. I am allergic to nuts.", "I am allergic to nuts."),
        ("Okafor", "I like tea. My GP is Dr. Okafor in St. Albans. I ride a bike.", "I like tea. I ride a bike."),
        ("Lindner", "Ich sehe Prof. Lindner am 3. Mai, z. B. um acht. Ich mag Tee.", "Ich mag Tee."),
        ("J. R. Hale", "We met J. R. Hale at 9 a.m. on Friday. It rained.", "It rained."),
        ("3.50", "The fare is 3.50 now. See example.org for more.", "See example.org for more."),
        ("王医生", "我对花生过敏。我的医生是王医生。我住在上海。", "我对花生过敏。我住在上海。"),
        ("nuts. I ride", "I like tea. I hate nuts. I ride a bike. It is red.", "I like tea. It is red."),
        ("Okafor", "## Health\n- Sees Okafor\n- Hates nuts\n\n## Home", "## Health\n- Hates nuts\n\n## Home"),
        ("Okafor", "1. Call Okafor.\n2. Buy milk.", "2. Buy milk."),
        ("a+b (c)", "Use a+b (c) here. Not aab c.", "Not aab c."),
    ],
)
def test_only_the_sentences_that_hold_it_go(sought, text, left):
    assert [needle.cut_from(text) for needle in both_forms(sought)] == [left, left]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("O'Brien", "O\u2019Brien"),
        ("Hawai'i", "Hawai\u02bbi"),
        ("Zoë Müller", unicodedata.normalize("NFD", "ZOË MÜLLER")),
        ("Hauptstraße 5", "HAUPTSTRASSE\u00a05"),
        ("AB123", "ＡＢ１２３"),
        ("Griffin", "Gri\ufb03n"),
        ("Meyer-Lutz", "Meyer\u2011Lutz"),
        ("Kardiologe", "Kardio\u00adloge"),
        ("izmir", "İzmir"),
        ('the "Oak"', "the “Oak”"),
        ("ガス", "ｶﾞｽ"),
        ("Anna Okafor", "**Anna** Okafor"),
    ],
)
def test_two_ways_to_write_a_text_match_each_other(one, other):
    for sought, written in [(one, other), (other, one)]:
        for needle in both_forms(sought):
            assert needle.cut_from(f"It is {written} today. I like tea.") == "I like tea."


@pytest.mark.parametrize(
    ("sought", "text", "is_word"),
    [
        ("cat", "Cat food is out.", True),
        ("cat", "It is my cat's bowl", True),
        ("cat", "我的cat很胖", True),
        ("花生", "我对花生过敏", True),
        ("cat", "Replication lags.", False),
        ("cat", "Two cats.", False),
        ("Ren", "René called.", False),
        ("47", "Room 4711.", False),
    ],
)
def test_whole_words_leaves_longer_words_alone(sought, text, is_word):
    assert Needle.of(sought).is_in(text)
    assert [needle.is_in(text) for needle in both_forms(sought, whole_words=True)] == [is_word, is_word]


@settings(derandomize=True, database=None)
@given(st.lists(st.sampled_from(["ab", "a", "b", ". ", " ", "\n", "。", "Dr. ", "\u00ad", "*", "ß"]), max_size=14))
def test_no_trace_is_left_of_it_whatever_the_text(pieces):
    needle = Needle.of("a b")
    assert not needle.is_in(needle.cut_from("".join(pieces)))
