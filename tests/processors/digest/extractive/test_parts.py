import pytest

from processors.items.lifecycle import fates
from processors.turns import DAY, Item
from tests.support.days_of_talk import MONDAY, ZONE, lines_with, morning
from tests.support.one_exchange import after_a_month, cases, items


def test_a_rule_outlasts_the_deadline_that_was_told_with_it():
    said = "The tender is due on 9 June at noon. For any caption that you write, use thirty words at most."
    talk = [(said, "Tender due on 9 June at noon, and captions of thirty words at most.")]
    assert lines_with("tender", morning(talk)) != lines_with("caption", morning(talk))
    later = morning(talk, *[[]] * 20)
    assert "caption" in later and "tender" not in later


@cases("""
    Good morning. The gate code at the allotment is 5512. | Gate code 5512.
    Thanks so much. The gate code at the allotment is 5512. | Gate code 5512.
""")
def test_a_pleasantry_is_not_kept_with_the_fact_beside_it(talk):
    assert [item.said for item in after_a_month(items(talk))] == ["The gate code at the allotment is 5512."]


@cases("""
    Knee's been scanned. I'm to do the exercises three times a day. Ten of each. | Noted: ten of each.
    The boiler comes on at half five. Off at ten. That's the winter setting. | On at 5:30 and off at ten.
""")
def test_a_detail_stays_with_what_it_is_a_detail_of(talk):
    [line] = [item.said for item in items(talk) if "ten" in item.said.lower()]
    assert "exercises" in line or "boiler" in line


def test_a_part_does_not_take_the_sort_of_the_request_beside_it():
    draft = "Here is a draft:\n> Dear Ms Obi, I am writing to apply for the post of archivist."
    found = items("I have a spare half hour. Draft the cover letter, I'll send it next week. | " + draft)
    assert not [item for item in after_a_month(found) if "spare" in item.text]


def test_a_note_that_is_to_be_drafted_is_no_fact_to_remember():
    found = items("Draft a short note that I can pin up in the hall. | Dear neighbours, the lift is out until Friday.")
    assert not after_a_month(found)


def test_a_bare_request_is_shown_with_what_led_to_it():
    said = "Morning. I need a quiet dishwasher, 45 cm wide. Find me three."
    reply = "1. Norrvik dishwasher, €410\n2. Halden S45, €455\n3. Brisa Slim, €520"
    (line,) = lines_with("Norrvik", morning([(said, reply, {"tool": "browser"})]))
    assert "Find me three." in line and "I need a quiet dishwasher, 45 cm wide." in line


def test_a_wish_for_notice_stays_with_its_appointment():
    said = "The blood test is on 8 October at 7:30 am. Remind me the night before so I don't eat."
    assert [(item.kind, item.due) for item in items(f"{said} | Will do.")] == [("event", "2026-10-08T07:30")]


@pytest.mark.parametrize(
    ("said", "news"),
    [
        ("The dentist is on 12 June. The MOT is on 19 June.", ("The dentist is cancelled.", "Okay, dentist removed.")),
        ("I need to call the bank. I need to book the MOT.", ("Called the bank.", "Good, the bank is done.")),
    ],
)
def test_of_two_plans_that_were_told_together_one_ends_alone(said, news):
    assert "MOT" in morning([(said, "Both noted.")], [news], [], [], [])


@pytest.mark.parametrize(
    ("said", "reply", "words"),
    [
        ("My poor aunt. Allergic to penicillin, it turns out.", "Oh dear.", ("aunt", "penicillin")),
        ("Met my new neighbour. Nice guy. Has diabetes.", "Good to know.", ("neighbour", "diabetes")),
        ("The garage called. Ready on Friday at 3.", "Great.", ("garage", "Friday")),
    ],
)
def test_a_slight_opening_stays_when_it_is_the_subject(said, reply, words):
    (line,) = lines_with(words[1], morning([(said, reply)]))
    assert words[0] in line


def test_a_list_of_single_words_is_kept():
    text = morning([("Shopping list:\n- milk\n- eggs\n- bread", "Added milk, eggs and bread to the list.")])
    assert all(f"list: {word}" in text for word in ("milk", "eggs", "bread"))


def test_an_errand_that_the_answer_settles_does_not_last():
    assert not after_a_month(items("I need to rename a git branch. What's the command? | git branch -m new-name"))


def test_an_answer_after_a_filler_gets_its_question():
    talk = [("I want new boots", "What's your shoe size?"), ("Hang on. 44.", "Thanks, size 44.")]
    assert "shoe size? → 44" in morning(talk)


def test_an_imagined_illness_does_not_last():
    said = "Imagine I were pregnant and had diabetes. Give me three options."
    assert not after_a_month(items(f"{said} | Oats, eggs or yoghurt would all suit diabetes in pregnancy."))


def test_an_old_dose_stands_behind_the_new_one_and_not_behind_the_words_that_led_to_it():
    raised = "weigh her daily and call the clinic if it climbs. ramipril going up to 10 mg"
    cut = "The blood test shows that her kidney numbers are up a little, so the ramipril goes down to 5 mg, half a pill"
    old = Item("fact", raised, MONDAY, "a", 1.0, reply="Ramipril 10 mg.")
    lead = Item("resolved", "The clinic called.", MONDAY + DAY, "b", 0, revises=0.975, reply="Ramipril is 5 mg now.")
    dose = lead._replace(kind="fact", weight=1.0, text=cut)
    doubts = {fate.item.text: fate.doubts for fate in fates([old, lead, dose], MONDAY + 2 * DAY, ZONE)}
    assert (doubts[dose.text], doubts[lead.text]) == ([old], [])
