"""Whole, polite sentences that lead to a question, which gets a long list of advice."""

from datetime import UTC

import pytest

from processors.items.lifecycle import current
from processors.turns import HOUR, MADE, STANDING_KINDS
from tests.support.one_exchange import ADVICE, NOW, advised, after_a_month, items


@pytest.mark.parametrize(
    "message",
    [
        "I'll try searching online for reviews, thanks for the tips. What should I look for in a kettle?",
        "I didn't realise how much an author's beliefs could shape their work. Is that true of painters too?",
        "I'm interested in learning more about volcanoes. How are they formed?",
        "I like the idea of a herb shelf, and I might give that a try. Which herbs are easiest?",
    ],
)
def test_a_reaction_or_a_curiosity_is_not_handed_over(message):
    assert [item for item in current(advised(message), NOW + HOUR, UTC) if item.kind in STANDING_KINDS] == []


@pytest.mark.parametrize(
    ("message", "kept"),
    [
        ("That makes sense. Our mortgage is £940 a month with Nationwide. Is overpaying worthwhile?", "£940"),
        ("Good to know. I still need to renew my driving licence. How long does that usually take?", "licence"),
        ("Lovely. Whenever I ask for a recipe, give it in grams. What goes with lentils?", "in grams"),
        ("That is interesting. Please always give recipes in grams. What goes with lentils?", "in grams"),
        ("Thank you. Please remind me on Monday to ring the plumber. What goes with lentils?", "plumber"),
    ],
)
def test_what_lasts_is_kept_without_the_words_around_it(message, kept):
    [item] = after_a_month(advised(message))
    assert kept in item.text and "?" not in item.text


def test_an_appointment_gets_its_date():
    found = advised("Thanks. The boiler service is booked for 14 October at 9am. Should I clear the cupboard first?")
    assert [item.due for item in found if item.kind == "event"] == ["2026-10-14T09:00"]


@pytest.mark.parametrize("order", ["give me an outline for the talk", "Could you give me an outline for the talk?"])
def test_what_was_made_on_request_is_kept_when_the_message_told_something_too(order):
    parts = ("Opening", "The cause", "What we changed", "Results", "Questions")
    outline = "**Talk outline**\n\n" + "".join(
        f"{n}. **{part}** ({2 * n} min): one slide, and a story from the night of the outage.\n"
        for n, part in enumerate(parts, 1)
    )
    found = items(f"My boss wants me to speak at the summit. {order} | {outline}")
    assert [item.weight for item in found if item.kind == "outcome"] == [MADE]


@pytest.mark.parametrize("question", ["Which day trips would you suggest?", "Suggest some day trips.", "Any tips?"])
@pytest.mark.parametrize(
    "reply", [ADVICE, ADVICE.replace("\n- ", "\n1. "), "Whitby is close."], ids=["points", "numbers", "short"]
)
def test_a_sentence_whose_clauses_are_all_kept_is_not_kept_as_well(question, reply):
    found = items(f"I'm 52 and I live in York with my wife Anneke. {question} | {reply}")
    said = " ".join(item.text for item in found if item.kind in STANDING_KINDS)
    assert [said.count(word) for word in ("52", "York", "Anneke")] == [1, 1, 1]
