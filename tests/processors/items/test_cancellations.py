import pytest

from tests.support.days_of_talk import morning

DINNER = [("Team dinner with Anna is on 17 June at 7pm", "Noted.")]


@pytest.mark.parametrize("news", ["team dinner's cancelled, budget freeze", "Anna cancelled the team dinner"])
def test_a_cancelled_event_leaves(news):
    assert "17 Jun" not in morning(DINNER, [(news, "That's a pity.")], [], [], [])


@pytest.mark.parametrize(
    "news",
    [
        "Anna cancelled her gym",
        "the team dinner might be cancelled",
        "is the team dinner cancelled?",
        "I cancelled the taxi for the team dinner",
        "I thought the team dinner was cancelled, but it's still on",
    ],
)
def test_other_talk_of_cancelling_leaves_it(news):
    assert "17 Jun" in morning(DINNER, [(news, "I see.")], [], [], [])
