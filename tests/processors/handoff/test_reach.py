"""A handoff from years of items weighs only some of the old ones."""

from datetime import UTC

from processors.handoff import Budget, Occasion, Past, compose
from processors.handoff.reach import NEAR, within_reach
from processors.turns import DAY, MINUTE, Item
from tests.support.days_of_talk import MONDAY, items_of

OLD = items_of(
    [("I'm allergic to walnuts.", "Noted."), ("Never use emojis in your replies.", "Understood.")],
    [("The bike lock is in the hall cupboard.", "Noted."), ("Always give distances in miles.", "Will do.")],
    [("you can use emojis again", "Rule lifted.")],
)
TRIP = Item("event", "Ferry to Picton", MONDAY, "trip", 0.6, due="2027-03-01", revises=0)
SINCE = [
    Item("fact", f"Crate {n} is full", MONDAY + 9 * DAY + n * MINUTE, f"t{n}", 0.5, revises=0) for n in range(NEAR)
]


def test_what_is_vital_or_ahead_stays_and_a_lifted_rule_does_not_come_back():
    items, at = [*OLD, TRIP, *SINCE], MONDAY + 12 * DAY
    text = compose("summary", Past(items, (), (), at - DAY, at - DAY, ""), Occasion(at, UTC, "daily"), Budget())
    assert "walnuts" in text and "miles" in text and "Picton" in text
    assert "Never use emojis" not in text


def test_an_ordinary_fact_is_weighed_until_enough_newer_ones_have_come():
    (lock,) = [item for item in OLD if "bike lock" in item.text]
    assert lock in within_reach([*OLD, *SINCE[:1000]], "2026-06-13")[0]
    assert lock not in within_reach([*OLD, *SINCE], "2026-06-13")[0]
