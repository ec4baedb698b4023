"""A handoff from years of items weighs only some of the old ones."""

from datetime import UTC

import pytest

from processors.handoff import Budget, Occasion, Past, compose
from processors.handoff.reach import FAR, NEAR, within_reach
from processors.items.lifecycle import judged_anew
from processors.items.links import link_name
from processors.items.revisions import SURE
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


def weighed(items):
    return within_reach(items, "2026-06-13", judged_anew(items, UTC, {}))[0]


@pytest.mark.parametrize("is_judged", [False, True])
def test_what_is_vital_or_ahead_stays_and_a_lifted_rule_does_not_come_back(is_judged):
    items, at = [*OLD, TRIP, *SINCE], MONDAY + 12 * DAY
    links = judged_anew(items, UTC, {}) if is_judged else {}
    text = compose("summary", Past(items, (), (), at - DAY, at - DAY, "", links), Occasion(at, UTC, "daily"), Budget())
    assert "walnuts" in text and "miles" in text and "Picton" in text
    assert "Never use emojis" not in text


def test_an_ordinary_fact_is_weighed_until_enough_newer_ones_have_come():
    (lock,) = [item for item in OLD if "bike lock" in item.text]
    assert lock in weighed([*OLD, *SINCE[:1000]]) and lock not in weighed([*OLD, *SINCE])


def test_hundreds_of_newer_rules_hide_an_old_rule_and_no_fact_of_health():
    told = Item("fact", "I take 500 mg of Keppra.", MONDAY, "told", 1.0, revises=0)
    rules = [Item("preference", f"Never open crate {n}", MONDAY + 8 * DAY, f"r{n}", 0.9, revises=0) for n in range(FAR)]
    kept = " ".join(item.text for item in weighed([told, *OLD, *rules, *SINCE]))
    assert "walnuts" in kept and "Keppra" in kept and "miles" not in kept


def test_a_correction_is_found_as_well_after_years_in_which_its_words_have_all_been_used():
    past = [
        Item(
            "fact", f"The {word} of lot {n} is in the shed", MONDAY - 900 * DAY + n * DAY, f"{word}{n}", 0.6, revises=0
        )
        for n in range(200)
        for word in ("print", "server", "address")
    ]
    old, new = items_of(
        [("the print server is on 192.168.4.20", "Noted.")], [("print server moved, it's 192.168.4.31 now", "Noted.")]
    )
    lately = [item._replace(at=MONDAY - DAY) for item in SINCE[:100]]
    assert judged_anew([*past, *lately, old, new], UTC, {})[link_name(new)][link_name(old)] >= SURE
