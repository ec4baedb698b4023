import pytest

from processors.digest.extractive.in_passing.constraints import constraints
from processors.language.reading import read
from processors.turns import DAY, HEALTH
from tests.support.one_exchange import NOW, after_a_month, items

ADVICE = "Here are some ideas.\n" + "- Take it slowly, see what works, and adjust as you go along the way.\n" * 10


def advised(message):
    return items(f"{message} | {ADVICE}")


@pytest.mark.parametrize(
    ("message", "kept", "is_health"),
    [
        ("I'm vegan. Give me dinner ideas", "I'm vegan.", False),
        ("We keep kosher, what goes with brisket?", "We keep kosher", False),
        ("my mother-in-law is vegetarian what can i cook", "my mother-in-law is vegetarian", False),
        ("Ich bin Vegetarierin, was koche ich für Gäste?", "Ich bin Vegetarierin", False),
        ("Soy vegana, ¿qué ceno?", "Soy vegana", False),
        ("how do i make slides that look ok, im colorblind so i never trust my own picks", "im colorblind", True),
        ("i have adhd how do i stop losing my keys", "i have adhd", True),
        ("my 8 year old is autistic, party ideas?", "my 8 year old is autistic", True),
        ("Which books would you suggest, as my daughter Mila is dyslexic", "my daughter Mila is dyslexic", True),
        ("Mon fils Timéo, 9 ans, est dyslexique. Des idées ?", "Mon fils Timéo, 9 ans, est dyslexique.", True),
    ],
)
def test_a_condition_or_a_diet_outlasts_the_question_that_it_came_with(message, kept, is_health):
    assert [(item.text, item.weight >= HEALTH) for item in after_a_month(advised(message))] == [(kept, is_health)]


@pytest.mark.parametrize(
    "message",
    [
        "I have vegan cheese in the fridge, what can I make?",
        "I have a wheelchair ramp to build, what slope?",
        "I have a question about ADHD",
        "I think I have ADHD, how would I find out?",
        "If I have gout, what should I avoid?",
        "what happens if I travel and I have gout",
        "how do I answer when a colleague says, I have ADHD so be patient",
        "I'm looking for vegetarian recipes",
        "I'm vegan this week, ideas?",
        "I'm not vegan, but give me a tofu recipe",
        "is halal meat different from kosher",
        "are vegans healthier",
        "my friend asked if it is vegan",
        "translate into German: I am vegetarian",
        "how do I say I am vegetarian in Thai",
    ],
)
def test_one_that_is_only_a_subject_of_talk_does_not(message):
    assert after_a_month(advised(message)) == []


def test_a_cake_has_no_diet():
    assert list(constraints(read("My cake is vegan, how long does it keep?"))) == []


def test_the_condition_of_an_invented_person_is_no_health_fact():
    found = advised("my character is deaf, how do I write her dialogue?")
    assert [item for item in found if item.weight >= HEALTH] == []


def test_a_diet_that_is_given_up_no_longer_stands():
    found = advised("I'm vegan. Give me dinner ideas")
    found += items("I'm not vegan anymore, I eat fish now | Updated: no longer vegan, and fish is fine.", NOW + DAY)
    assert ["anymore" in item.text for item in after_a_month(found)] == [True]


@pytest.mark.parametrize(
    ("message", "kept"),
    [
        ("im 47 and have never lifted weights, where do i start?", "im 47 and have never lifted weights"),
        ("Which vaccines should I ask about, given that I'm 58 years old?", "I'm 58 years old"),
        ("Could you suggest a signature, my name is Ada Okoro?", "my name is Ada Okoro"),
        ("I live in Tucson so what vegetables would survive?", "I live in Tucson"),
        ("Ich wohne in Graz und suche Ausflüge, hast du Ideen?", "Ich wohne in Graz"),
        ("I'm a night nurse, what can I batch cook?", "I'm a night nurse"),
        ("What could I give my wife Anneke?", "my wife Anneke"),
        ("How do I stop our dog, Rex, from barking?", "our dog, Rex"),
    ],
)
def test_who_the_user_is_outlasts_the_question_that_it_came_with(message, kept):
    assert [item.text for item in after_a_month(advised(message))] == [kept]


@pytest.mark.parametrize(
    "message",
    [
        "Explain bitcoin like I'm 10",
        "How do I retire by the time I'm 60?",
        "Why am I tired when I'm 20 minutes into a run?",
        "What do I do if I live in Spain?",
        'Is "I live in Bristol, and you?" good English?',
        "why do people say my name is mud?",
        "Since we live in the real world, how does that theory help?",
        "I'm a terrible driver, how do I park?",
        pytest.param(
            "I'm a teacher's pet, how do I stop?", marks=pytest.mark.xfail(reason="the scorer keeps it", strict=True)
        ),
        "What could I cook my son Tuesday?",
    ],
)
def test_words_that_only_sound_like_an_introduction_do_not(message):
    assert after_a_month(advised(message)) == []


def test_a_home_that_was_told_in_passing_is_replaced_by_a_new_one():
    found = advised("I live in Tucson so what vegetables would survive?")
    found += items("I live in Denver now | Noted.", NOW + DAY)
    assert [item.text for item in after_a_month(found)] == ["I live in Denver now"]
