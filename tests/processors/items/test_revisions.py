"""What later talk does to an item that it resembles."""

from datetime import UTC

import pytest

from processors.items.contrasts import gives_up
from processors.items.lifecycle import fates
from processors.turns import DAY, Item
from tests.support.one_exchange import NOW, cases, items


def fates_of(talk):
    """That of the first message's item, and then those of the later one's."""
    first, later = talk.split(" > ")
    [old], new = items(first), items(later, NOW + 3 * DAY)
    return fates([old, *new], NOW + 7 * DAY, UTC)


@cases("""
    my shoe size is 43 | Noted. > Rosa's shoe size is 38 now | Got it, 38 for Rosa.
    Home insurance is with Aviva. | Noted. > Switched the pet insurance, it's with Petplan now. | Okay, Petplan.
    Budget for the new sofa is £900 | Noted. > we've upped the budget for the mattress to £650 | Okay, £650.
    remind me to pay the electricity bill | Will do. > paid the phone bill | Good, phone bill sorted.
    remind me to book the train to Inverness | Will do. > train to Leeds is booked | Great, Leeds is sorted.
    remind me to descale the coffee machine | Will do. > descaled the kettle | Well done.
    Our rent for the garage is 140 euros. | Noted. > I ordered the spare pump, 164 euros. | Good.
""")
def test_news_of_another_thing_or_person_leaves_an_item_alone(talk):
    fate = fates_of(talk)[0]
    assert (fate.item.state, fate.suspicion) == ("current", 0)


@cases("""
    I work for Deloitte | Noted. > I work for KPMG now | Noted, KPMG.
    we're buying the blue sofa for £900 | Noted. > we're buying the grey sofa instead, £750 | Updated: the grey sofa.
    Rosa's shoe size is 36 | Noted. > Rosa's shoe size is 38 now | Got it, 38 for Rosa.
    remind me to pay the electricity bill | Will do. > paid the electricity bill | Good, that's sorted.
    remind me to pay the electricity bill | Will do. > paid the power bill | Good, electricity is off the list.
""")
def test_news_of_the_same_thing_still_ends_it(talk):
    assert fates_of(talk)[0].item.state in ("replaced", "done")


@cases("""
    remind me to return the cable box | Will do. > Printed the return label for the cable box | It needs dropping off.
    remind me to get the cot down from the loft | OK. > went in the loft, the cot is behind the xmas stuff | Of course.
""")
def test_a_step_on_the_way_leaves_a_to_do_open(talk):
    fate = fates_of(talk)[0]
    assert (fate.item.kind, fate.item.state) == ("todo", "current")


@cases("""
    I live in Bristol | Noted. > I live in Bath now | Noted.
    I work at Deloitte | Noted. > I now work for KPMG | Congratulations!
    my manager is Priya | Noted. > my manager is Callum now | Noted.
    my dentist is Dr Patel | Noted. > my new dentist is Dr Wong | Noted.
    ich wohne in Köln | Notiert. > ich wohne jetzt in Bonn | Notiert.
    vivo en Madrid | Anotado. > ahora vivo en Sevilla | Anotado.
""")
def test_a_plain_statement_of_a_new_name_replaces_the_old_one(talk):
    assert fates_of(talk)[0].item.state == "replaced"


@pytest.mark.parametrize(
    ("old", "new", "is_given_up"),
    [
        ("I'm vegan.", "I'm not vegan anymore, I eat fish now", True),
        ("We use Slack", "we no longer use Slack", True),
        ("I cycle to work", "I don't cycle to work any more.", True),
        ("I'm vegan.", "Mila is not vegan anymore", False),
        ("My sister is vegan", "I'm not vegan anymore", False),
        ("I don't smoke", "I don't smoke any more", False),
        ("I cycle to work and swim on Fridays", "I don't cycle to work any more.", False),
    ],
)
def test_only_the_very_thing_that_the_user_said_of_themselves_is_given_up(old, new, is_given_up):
    assert gives_up(Item("fact", new, NOW + DAY, "b"), Item("fact", old, NOW, "a")) == is_given_up


@cases("""
    I live with Tom | Noted. > I live in Bath now | Noted.
    I work for Deloitte | Noted. > I work for KPMG too now | Noted.
    my sister is Anna | Noted. > my sister is Ruth | Noted.
    my manager is Priya | Noted. > my manager is on leave now | Noted.
    my son is Theo | Noted. > my son is Head Boy now | Noted.
    my wife is Ana | Noted. > my wife is French now, she got her passport | Noted.
    my manager is Priya | Noted. > my manager is Head of Sales now | Noted.
    my son is vegan | Noted. > my son is taller than me now | Noted.
""")
def test_a_statement_that_can_hold_beside_the_old_one_does_not_end_it(talk):
    assert fates_of(talk)[0].item.state == "current"


@cases("""
    my car is a Fiesta | Noted. > my car is a Golf now | Noted.
    i live in bristol | Noted. > i live in bath now | Noted.
""")
def test_where_no_name_shows_the_new_value_both_are_shown_together(talk):
    old, new = fates_of(talk)
    assert new.doubts == [old.item]


@cases("""
    no reminders on Sundays | Understood. > you can ping me any day again, Sunday too | The Sunday rule is lifted.
    never book me before 10 on Mondays | Understood. > Mondays are fine now, from 8 | Okay, Mondays are open again.
""")
def test_a_rule_that_shares_only_a_day_with_its_lifting_does_not_stand_alone(talk):
    old, *later = fates_of(talk)
    assert old.item.state != "current" or any(old.item in fate.doubts for fate in later)


@cases("""
    no reminders on Sundays | Understood. > the flight has moved to Sunday | Okay, you fly on Sunday now.
    never book me before 10 on Mondays | Understood. > the bins go out on Mondays now | Got it, bins on Mondays.
""")
def test_other_news_of_that_day_leaves_the_rule(talk):
    assert fates_of(talk)[0].item.state == "current"
