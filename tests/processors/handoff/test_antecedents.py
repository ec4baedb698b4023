import pytest

from processors.handoff.antecedents import antecedents
from processors.turns import GLOSS, HOUR, MINUTE, Item
from tests.support.days_of_talk import lines_with, morning

BOSS = Item("fact", "My new manager is Ingrid Osei.", 0, "a", 0.7)


def quoted(said):
    return antecedents(said, {item.id for item in said})


def after_it(text, **fields):
    return Item("todo", text, MINUTE, "b", 0.75)._replace(**fields)


def test_a_line_under_another_heading_says_whom_it_is_about():
    talk = [("My new manager is Ingrid Osei.", "Noted."), ("I have to send her the budget by Friday.", "Noted.")]
    (line,) = lines_with("budget", morning(talk))
    assert line.startswith("- by Fri 5 Jun") and "(said after: My new manager is Ingrid Osei.)" in line


@pytest.mark.parametrize("text", ["She wants the budget", "Ich soll ihr das Budget schicken", "她要预算"])
def test_a_run_of_them_all_get_the_one_that_names_her(text):
    first, second = after_it(text), after_it("I owe her a call", at=2 * MINUTE)
    assert quoted([BOSS, first, second]) == {first.id: BOSS.text, second.id: BOSS.text}


@pytest.mark.parametrize(
    "item",
    [
        after_it("Marta says she wants the budget"),
        after_it(f"She wants the budget{GLOSS}Added: the budget for Marta.)"),
        after_it("Todavía no he pagado el alquiler"),
        after_it("She wants the budget", at=HOUR),
        after_it("She is allergic to nuts", kind="fact", weight=1.0),
        after_it("She wants the budget", speaker="Rangi"),
    ],
)
def test_nothing_is_added_to_a_line_that_names_her_or_does_not_follow_on(item):
    assert quoted([BOSS, item]) == {}


def test_a_passing_remark_is_not_quoted():
    assert quoted([BOSS._replace(weight=0.3), after_it("She wants the budget")]) == {}


def test_when_the_item_that_names_her_is_over_an_earlier_one_does_not_stand_in():
    said = [
        "My sister Anna lives in Leeds.",
        "I have lunch with Ingrid Osei today at 1pm.",
        "I have to send her a map.",
    ]
    (line,) = lines_with("a map", morning([(message, "Noted.") for message in said]))
    assert "Anna" not in line


def test_a_bare_errand_gets_the_part_of_its_message_that_names_the_thing():
    errand = after_it("I need to get a new one.", turn="a", at=0)
    assert quoted([BOSS, errand]) == {errand.id: BOSS.text}
    assert quoted([BOSS, errand._replace(turn="b")]) == {}


def test_a_line_that_an_older_release_gave_a_subject_gets_no_second_one():
    assert quoted([BOSS, after_it("She wants the budget (about: the new manager)")]) == {}


def test_a_sentence_that_is_not_kept_still_says_whom_an_errand_is_about():
    talk = [("I spoke with Mr. Brandt for an hour. I need to file his appeal this week.", "I'll remind you.")]
    (line,) = lines_with("appeal", morning(talk))
    assert "Mr. Brandt" in line


def test_so_does_the_assistants_question():
    talk = [
        ("The party is at ours on 20 June.", "Noted: 20 June. Have you asked Wanda about the chairs?"),
        ("good idea, I need to ring her", "I'll remind you."),
    ]
    (line,) = lines_with("ring her", morning(talk))
    assert "Wanda" in line
