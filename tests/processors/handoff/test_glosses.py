import pytest

from processors.handoff.glosses import without_idle_gloss
from processors.turns import GLOSS, Item

TOLD = "the spare key for the workshop hangs behind the paint shelf in the garage"


def shown(said, reply, **fields):
    return without_idle_gloss(Item("fact", f"{said}{GLOSS}{reply})", 0, "turn", 0.5, **fields))


@pytest.mark.parametrize("reply", ["That sounds like a sensible place.", "The spare key hangs behind the paint shelf."])
def test_sympathy_and_repetition_go(reply):
    assert shown(TOLD, reply) == TOLD


@pytest.mark.parametrize(
    ("said", "reply"),
    [
        ("0.4 now", "The insulin dose is 0.4 units."),
        (TOLD, "That makes 3 keys."),
        (TOLD, "That makes 3 keys. Bloods still need doing by 12 June."),
        (TOLD, "The one that Osei had is cancelled."),
    ],
)
def test_a_subject_a_figure_and_a_state_stay(said, reply):
    assert shown(said, reply) == f"{said}{GLOSS}{reply})"


def test_only_the_telling_sentence_stays():
    assert shown(TOLD, "That makes 3 keys. How very tidy of you!") == f"{TOLD}{GLOSS}That makes 3 keys.)"


def test_a_list_of_other_things_that_are_still_open_goes():
    reply = "That makes 3 keys."
    assert shown(TOLD, f"{reply} Still open: the permit and Osei's 2 ladders.") == f"{TOLD}{GLOSS}{reply})"


def test_a_date_that_leads_the_line_is_not_given_again():
    said = "the roofer comes to look at the gutters and the chimney on friday"
    assert shown(said, "Friday 5 June.", due="2026-06-05") == said
