"""A message that needs the one before it is kept with those words."""

import pytest

from tests.support.days_of_talk import items_of, lines_with, morning

QUIET = [[]] * 5


@pytest.mark.parametrize(
    ("before", "follow_up", "words", "subject"),
    [
        (("My nephew Olu starts school in May", "Anything to note?"), "he's allergic to kiwi", "kiwi", "Olu"),
        (("the vet has put Pepper on thyronorm", "What dose?"), "2.5mg, twice a day", "2.5mg", "thyronorm"),
        (("Marit Solberg called", "What about?"), "I have to get back to her by Friday", "get back", "Marit"),
        (("found a good roofer, Ade Bello", "Nice."), "his number is 07700 900112", "900112", "Ade Bello"),
    ],
)
def test_a_follow_up_names_what_it_is_about(before, follow_up, words, subject):
    (line,) = lines_with(words, morning([before, (follow_up, "Noted.")], *QUIET))
    assert subject in line.partition("(said after: ")[2]


@pytest.mark.parametrize(
    "talk",
    [
        [("what's the capital of chad?", "N'Djamena."), ("she's pregnant so no sushi places", "Noted.")],
        [("my locker is 212", "Noted. Anything else?"), ("I drive a Volvo.", "Noted.")],
        [("hi", "Hello!"), ("he's allergic to kiwi", "Noted.")],
    ],
)
def test_talk_that_explains_nothing_is_not_quoted(talk):
    assert items_of(talk)[-1].text == talk[-1][0]


def test_what_was_off_the_record_is_not_quoted():
    talk = [("Off the record: I am seeing Dr Quist", "Understood. And?"), ("I have to ring her on Friday", "Noted.")]
    assert "Quist" not in morning(talk)


def test_news_of_the_quoted_errand_leaves_the_follow_up_open():
    told = [("Remind me to get the winter tyres fitted", "Will do."), ("and I need to pay them for the MOT", "Noted.")]
    text = morning(told, [("winter tyres are fitted, done", "Crossed off.")], *QUIET)
    assert "MOT" in text and not lines_with(": Remind me to get", text.replace("said after: ", ""))


def test_a_message_that_names_its_own_subject_quotes_nothing():
    said = "noa is allergic to sesame. like epipen allergic"
    assert items_of([("some context since u keep forgetting lol", "Go ahead."), (said, "Noted.")])[-1].text == said


@pytest.mark.parametrize(
    "later",
    [
        ("They moved it to 15 June at 10am.", "Updated: the dentist is now Monday 15 June at 10:00."),
        ("Done, paid it.", "Great, that's the electricity bill sorted."),
    ],
)
def test_it_quotes_nothing_where_the_reply_shows_that_another_message_was_meant(later):
    *_, item = items_of([("My bike frame number is WX-5521.", "Noted."), later])
    assert item.said == later[0] and "WX-5521" not in item.text
