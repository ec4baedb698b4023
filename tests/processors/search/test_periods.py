from datetime import UTC, datetime

import pytest

from processors.search.query import WEAK, read

WEDNESDAY = datetime(2026, 6, 17, 9, tzinfo=UTC)
ROWS = """
    3 days ago = 06-14..06-14
    three weeks ago = 05-24..05-30
    vor drei Wochen = 05-24..05-30
    hace dos semanas = 05-31..06-06
    三周前 = 05-24..05-30
    two months ago = 04-02..05-02
    a few days ago = 06-11..06-15
    vor ein paar Tagen = 06-11..06-15
    the other day = 06-10..06-16
    in the last few days = 06-12..06-17
    in den letzten Wochen = 05-13..06-17
    in the past month = 05-18..06-17
    last month = 05-01..05-31
    since Monday = 06-15..06-17
    seit Montag = 06-15..06-17
    since I moved on 3 June = 06-03..06-17
    since you ask, what was on Monday = 06-15..06-15
    since the start of the year = 01-01..06-17
    since the beginning of this month = 06-01..06-17
    what did you recommend today = 06-17..06-17
    what should I cook tonight = nothing
    the other week's plan = nothing
"""


@pytest.mark.parametrize(("text", "days"), [row.strip().split(" = ") for row in ROWS.strip().splitlines()])
def test_a_time_is_read_as_loosely_as_it_was_given(text, days):
    found = [f"{first:%m-%d}..{last:%m-%d}" for first, last in read(text, WEDNESDAY).periods]
    assert (found or ["nothing"]) == [days]


def test_the_words_of_a_vague_time_hardly_count_as_words():
    words = read("the kiln in the past few months", WEDNESDAY).words
    assert [word.terms[0] for word in words if word.weight > 2 * WEAK] == ["kiln"]
