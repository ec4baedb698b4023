"""A to-do, from the words that hand it over to those that end it."""

import pytest

from tests.support.days_of_talk import CRON, items_of, lines_with, morning

LIST = {"tool": "edit", "path": "todo.md"}
WEEK = [[]] * 7
ORDER = [("Put order a spare pump on my list.", "It's on the list.", LIST)]


def to_do(*days):
    return morning(*days, *WEEK).partition("## Remaining Work")[2].partition("\n\n")[0]


def test_putting_it_on_the_list_is_no_piece_of_work():
    said = "Put mend the gate on the list. The only thing I really mind about is the dog getting out."
    assert "mend the gate" in to_do([(said, "It's on the list. The latch was oiled in May.", {"tool": "exec"}, LIST)])


def test_the_list_is_named_among_the_changed_files_only_beside_other_work():
    assert "todo.md" not in morning(ORDER)
    fixed = [("fix the typo on the home page", "Fixed the heading.", {"tool": "edit", "path": "index.html"}, LIST)]
    assert "Changed index.html, todo.md" in morning(fixed)


def test_the_words_that_announce_a_list_are_not_on_it():
    said = "Two more for the list. I have to renew the permit for the van, and I have to return Osei's ladder."
    text = to_do([(said, "Added: renew the van permit, and return Osei's ladder.", LIST)])
    assert "ladder" in text and "Two more" not in text


def test_a_promise_is_a_to_do_in_the_words_that_the_assistant_entered():
    said = "i promised id drop them at his house myself when they come, he cant manage the steps"
    assert "Osei's two prints" in to_do([(said, "Added: deliver Mr Osei's two prints to his home when they arrive.")])


def test_an_entry_in_some_other_list_is_no_to_do():
    assert not to_do([("coffee and a bun 6.40", "Added: coffee and a bun, 6.40, under eating out.")])


def test_a_fact_beside_a_to_do_is_not_one():
    said = "I need to renew the passport and book the jabs. My brother lives in Lagos."
    found = items_of([(said, "Added: renew the passport, book the jabs.", LIST)])
    assert [item.kind for item in found[:3]] == ["todo", "todo", "fact"]


def test_an_appointment_with_a_reminder_is_never_overdue():
    said = "Mum has the eye clinic with Dr. Rao on Thursday at 10:30. Remind me the night before."
    talk = [(said, "That's Thursday 4 June at 10:30. The reminder is set for Wednesday at 7 pm.", CRON)]
    (line,) = lines_with("Rao", morning(talk))
    assert line.startswith("- Thu 4 Jun 10:30") and "Rao" not in morning(talk, *WEEK)


def test_the_same_words_in_the_past_tense_end_it():
    assert "pump" in to_do(ORDER)
    assert not to_do(ORDER, [("I ordered the spare pump, a 40 litre one, $164. It comes Friday.", "OK.")])


def test_the_assistant_s_report_ends_it_too():
    asked = [("Put fix the offsite backup on the list.", "It's on the list.", LIST)]
    assert not to_do(asked, [("have a go", "The offsite backup is fixed. A snapshot went through.", {"tool": "exec"})])


@pytest.mark.parametrize(
    "later",
    [
        "I haven't ordered the spare pump yet, it is $164.",
        "Have I ordered the spare pump?",
        "I should have ordered the spare pump in May, it was $140 then.",
        "The spare pump needs to be ordered from Hull, at $164.",
    ],
)
def test_a_past_tense_that_tells_of_no_deed_leaves_it(later):
    assert "order a spare pump" in to_do(ORDER, [(later, "OK.")])


HEATER = "I have to return the oil heater to Quill & Sons, because it hums and the cord is short."


@pytest.mark.parametrize(
    "news",
    [
        "Heater returned, $80 refunded. I also borrowed Osei's ladder, and I must give it back.",
        "Took it in, ref 4471. The heater is returned.",
    ],
)
def test_its_verb_and_its_thing_are_enough(news):
    asked = [(HEATER, "It's on the list.", LIST)]
    assert "Quill" in to_do(asked)
    assert "Quill" not in morning(asked, [(news, "OK.")], *WEEK)


def test_the_reply_may_be_what_names_the_thing():
    news = ("took it back to them. slip 4471", "Heater returned, slip 4471. The refund takes about a week.")
    assert "Quill" not in morning([(HEATER, "It's on the list.", LIST)], [news], *WEEK)


@pytest.mark.parametrize("rest", [" and wash the van.", ". Wash the van too.", ", call Osei about the van."])
def test_one_errand_of_two_leaves_the_other(rest):
    asked = [(f"I have to return the oil heater to Quill{rest}", "It's on the list.", LIST)]
    assert "van" in morning(asked, [("The heater was returned on Tuesday, $80 back, slip 4471.", "OK.")], *WEEK)


def test_the_same_verb_for_another_thing_leaves_it():
    asked = [(HEATER, "It's on the list.", LIST)]
    assert "Quill" in to_do(asked, [("I returned the library books, 4 of them.", "OK.")])


@pytest.mark.parametrize(
    ("wish", "news"),
    [
        ("Remind me to pay the electricity bill.", "The water bill is paid."),
        ("Remind me to renew my car insurance.", "The house insurance is renewed."),
        ("Remind me to call the bank about the mortgage.", "I called Anna about the mortgage."),
        ("Remind me to email Sarah.", "Sarah emailed, I must reply by Friday."),
        ("Remind me to call the dentist.", "The dentist called. Remind me to bring the X-rays on Friday."),
    ],
)
def test_the_same_deed_to_another_thing_or_by_another_person_leaves_it(wish, news):
    assert wish in morning([(wish, "Will do.")], [(news, "OK.")])


@pytest.mark.parametrize(
    ("told", "news", "left"),
    [
        (["Remind me to call the dentist"], ("Called the dentist, no answer. Will try again", "Annoying."), "call the"),
        (
            ["To do: ring the council about the streetlight and get the carpet cleaned"],
            ("You can cross off the carpet.", "Crossed off. The streetlight is still open."),
            "streetlight",
        ),
        (
            ["To do: mark the Year 9 essays", "To do: mark the Year 11 mocks"],
            ("Year 9 essays all marked, thank god", "Off the list."),
            "mocks",
        ),
    ],
)
def test_what_the_news_leaves_to_do_stays(told, news, left):
    assert left in morning([(errand, "Added.") for errand in told], [news], *[[]] * 6)
