"""What is left to recall once later talk seems to bear on it."""

import pytest

from processors.handoff import Budget, Occasion, Past, compose
from processors.items.lifecycle import current
from processors.turns import DAY, Item
from tests.support.days_of_talk import MONDAY, ZONE

RING = Item("todo", "ring the roofer about the gutter", MONDAY, "a", 0.75, due="2026-06-02", revises=0)
NEWS = Item("fact", "the roofer thinks it is the flashing", MONDAY + 2 * DAY, "b", 0.6, revises=0.255)


def handoff(said, days):
    past = Past(said, (), (), 0, said[-1].at, "")
    return compose("facts", past, Occasion(MONDAY + days * DAY, ZONE, "daily"), Budget())


def test_an_overdue_to_do_leaves_after_news_of_it_and_is_still_open():
    assert "gutter" in handoff([RING, NEWS], 4) and "gutter" not in handoff([RING, NEWS], 9)
    assert RING in current([RING, NEWS], MONDAY + 9 * DAY, ZONE)


@pytest.mark.parametrize(
    ("todo", "news"),
    [
        ({}, {"text": "the parrot bit the postman"}),
        ({}, {"revises": 0.055}),
        ({}, {"text": "I have not reached the roofer yet"}),
        ({"text": "ring the roofer about the gutter and pay the plumber"}, {}),
        ({"due": ""}, {}),
        ({"due": "2026-06-20"}, {}),
        ({"pinned": True}, {}),
    ],
)
def test_any_other_to_do_stays(todo, news):
    assert "gutter" in handoff([RING._replace(**todo), NEWS._replace(**news)], 9)


def test_a_fact_in_doubt_shares_a_line_with_the_news_and_then_leaves():
    old = Item("fact", "my car is a Fiesta", MONDAY, "a", 0.6, revises=0)
    new = Item("fact", "my car is a Golf now", MONDAY + 4 * DAY, "b", 0.6, revises=0.605)
    assert "Golf now | Earlier, Mon 1 Jun: my car is a Fiesta" in handoff([old, new], 5)
    assert "Golf" in handoff([old, new], 8) and "Fiesta" not in handoff([old, new], 8)


@pytest.mark.parametrize("fields", [{"kind": "resolved", "weight": 0.5}, {"weight": 0.3}])
def test_news_that_only_stood_before_a_fact_leaves_with_it(fields):
    old = Item("fact", "my car is a Fiesta", MONDAY, "a", 0.6, revises=0)
    news = Item("fact", "the Fiesta has gone", MONDAY + 4 * DAY, "b", revises=0.305)._replace(**fields)
    work = Item("outcome", "The report is sent.", MONDAY + 19 * DAY, "c", 0.45, "assistant", revises=0)
    past, occasion = Past([old, news, work], (), (), 0, work.at, ""), Occasion(MONDAY + 20 * DAY, ZONE, "daily")
    assert "the Fiesta has gone | Earlier" in handoff([old, news], 5)
    assert "Fiesta" not in compose("summary", past, occasion, Budget())
