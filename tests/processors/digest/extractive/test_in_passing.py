import pytest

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
        "My cake is vegan, how long does it keep?",
        "my friend asked if it is vegan",
        "my character is deaf, how do I write her dialogue?",
        "translate into German: I am vegetarian",
        "how do I say I am vegetarian in Thai",
    ],
)
def test_one_that_is_only_a_subject_of_talk_does_not(message):
    assert after_a_month(advised(message)) == []


def test_a_diet_that_is_given_up_no_longer_stands():
    found = advised("I'm vegan. Give me dinner ideas")
    found += items("I'm not vegan anymore, I eat fish now | Updated: no longer vegan, and fish is fine.", NOW + DAY)
    assert ["anymore" in item.text for item in after_a_month(found)] == [True]
