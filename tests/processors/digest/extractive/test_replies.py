import pytest

from processors.digest.extractive.replies import gist

PRAISE = "It is sturdy, easy to look after and well liked by people who have had one for years."
PLANTS = ["Snake plant", "Pothos", "ZZ plant", "Peace lily", "Cast iron plant"]


def listed(names, detail=PRAISE):
    return "".join(f"{n}. **{name}**: {detail}\n" for n, name in enumerate(names, 1))


def test_a_long_list_gives_the_names_of_all_its_points():
    line = gist(f"These do well in a dark hall.\n\n{listed(PLANTS)}", 120)
    assert line == f"These do well in a dark hall. {'; '.join(PLANTS)} …"


def test_room_that_is_left_goes_to_the_point_with_a_figure():
    reply = listed(PLANTS) + "6. **Kentia palm**: It is the dearest by far, at £85 for one that reaches the shoulder."
    line = gist(reply, 170)
    assert "£85" in line and all(name in line for name in PLANTS)


@pytest.mark.parametrize(
    "names", [["Monday", "Tuesday", "Friday"], ["Day 1", "Day 2", "Day 3"], ["9:00", "9:30", "11:00"]]
)
def test_a_plan_is_not_cut_down_to_its_days(names):
    assert gist(listed(names), 120) == f"{names[0]}: {PRAISE} …"


@pytest.mark.parametrize(
    "opening",
    [
        "What a wonderful project! I'd be happy to help you with that.",
        "Great question. Here are some plants to consider:",
        "Congratulations on the new flat!",
        "Good point. You're absolutely right.",
        "Now I have the full picture. Let me go through them.",
    ],
)
def test_a_long_reply_starts_after_its_courtesies(opening):
    assert gist(f"{opening}\n\n{listed(PLANTS)}", 120).startswith("Snake plant")


@pytest.mark.parametrize("opening", ["Great news, the refund of £40 is through!", "Your table is booked!"])
def test_an_exclamation_that_reports_something_stays(opening):
    assert gist(f"{opening}\n\n{listed(PLANTS)}", 120).startswith(opening)


def test_a_short_reply_stays_whole():
    reply = "Congratulations on the new flat! I have changed the address."
    assert gist(reply, 120) == reply


def test_a_heading_goes_with_what_stands_under_it():
    reply = f"Water less in winter.\n\n## Light\n{PRAISE * 2}\n\n## Feed\nOnce a month.".replace(".It", ", it")
    assert gist(reply, 100) == "Water less in winter. Feed: Once a month. …"


def test_a_heading_stays_when_a_later_point_of_its_list_does():
    reply = f"Water less in winter.\n\n## Feed\n- {PRAISE * 2}\n- 5 ml a month"
    assert gist(reply, 100) == "Water less in winter. Feed: 5 ml a month …"
