"""What a model is shown of the memory, what it can do to it, and how short talk and bad answers are handled."""

import time

import pytest

from tests.support.curating import CURATED, FACTS, Server, answer, curate, item, section, talk
from tests.support.state import DAY, HOUR, MINUTE, noon

HOMES = ("I live in Tromsø.", "I live in Bergen.")


@pytest.fixture
def server(state):
    with Server() as server:
        state.configure(server.config())
        yield server


def remembered(state):
    return state.hook().split("## Last Messages")[0]


def number_of(prompt, word):
    return next(known["m"] for known in section(prompt, "MEMORY") if word in known["text"])


def test_open_to_dos_and_related_items_are_shown_though_the_handoff_has_no_room_for_them(state, server):
    state.configure(server.config() + "[handoff]\nmax_tokens = 1\n")
    server.script = lambda prompt: answer(
        item("Renew the passport.", 1, "todo"),
        item("The locker is number 7.", 3),
        item("Has a dog.", 5),
        item("Plays the oboe.", 7),
    )
    talk(
        state,
        "I must renew the passport.",
        "My locker is number 7.",
        "I have a dog, a whippet.",
        "I play the oboe.",
        at=noon(3),
    )
    state.cli("run")
    server.script = lambda prompt: answer(
        item("Passport renewed.", 5, "done", replaces=[number_of(prompt, "passport")])
    )
    talk(state, "Which locker?", "The whippet is ill.", "That is renewed now.")
    state.cli("run")
    shown = [known["text"] for known in section(server.prompts[1], "MEMORY")]
    assert shown[:3] == ["Renew the passport.", "The locker is number 7.", "Has a dog."]  # the last only by the index
    state.configure(server.config())
    assert "locker" in remembered(state) and "assport" not in remembered(state)


def test_status_counts_refusals_by_reason_for_a_week(state, server, set_clock):
    wrong = item("The dog is called Rex."), item("Has 3 daughters.", 3), item("Has 2 daughters.", 3)
    server.script = lambda prompt: answer(item("Lives in Tromsø.", 5), *wrong)
    talk(state)
    state.cli("run")
    model = state.json("status")["agents"][0]["model"]
    assert (model["refused"], model["refused_why"]) == (
        3,
        {"a name that was not said": 1, "a value that was not said": 2},
    )
    assert "refused by the checks in the last week: 3" in state.cli("status").output
    set_clock(time.time() + 8 * DAY)
    assert state.json("status")["agents"][0]["model"]["refused"] == 0


def four_talks(state):
    for n in range(4):
        talk(state, f"My locker is number {n}.", "Thanks.", "Bye.", at=noon() + n * HOUR)


def test_an_unusable_answer_costs_no_other_episode_its_turn(state, server, set_clock):
    server.script = lambda prompt: "No." if "number 0" in str(section(prompt, "TURNS")) else curate(prompt)
    four_talks(state)
    state.cli("run", code=1)
    assert state.notes().count(f"{CURATED}My locker") == 3
    server.script = curate
    set_clock(time.time() + 5 * MINUTE)
    state.cli("run")
    assert state.notes().count(f"{CURATED}My locker") == 4


def test_unusable_answers_for_three_episodes_in_a_row_back_off(state, server):
    server.script = lambda prompt: "No."
    four_talks(state)
    state.cli("run", code=1)
    state.cli("run")
    assert (len(server.requests), state.notes().count("locker")) == (3, 4)


def test_short_episodes_are_curated_together_once_there_are_enough(state, server):
    for n, fact in enumerate(FACTS):
        assert server.requests == [] and CURATED not in state.notes()
        talk(state, fact, at=noon(2) + n * 11 * HOUR)
        state.cli("run")
        assert fact in state.notes()
    state.cli("run")
    assert len(server.requests) == 1
    assert [state.notes().count(text) for fact in FACTS for text in (fact, CURATED + fact)] == [1] * 6


def test_short_talk_goes_along_with_the_next_call_of_its_own_conversation(state, server):
    state.configure('owners = ["1"]\n' + server.config())
    state.session("agent:main:telegram:direct:1", at=noon()).say("I play the tuba.", sender="1").reset()
    short = talk(state, "I play the oboe.", at=noon())
    state.cli("run")
    talk(state, at=noon() + HOUR)
    state.cli("run")
    assert len(server.requests) == 1 and "tuba" not in str(section(server.prompts[0], "TURNS"))
    assert state.notes().count(CURATED) == 4 and "tuba" in state.notes()
    state.cli("forget", short.id, "--yes")
    assert b"oboe" not in state.our_bytes() and state.notes().count(CURATED) == 3


def test_short_talk_that_was_forgotten_while_it_waited_is_not_sent(state, server):
    talk(state, "I play the oboe.", at=noon())
    state.cli("run")
    state.cli("forget", "--match", "oboe", "--yes")
    talk(state, at=noon() + HOUR)
    state.cli("run")
    assert server.requests and "oboe" not in str(server.prompts)


@pytest.fixture
def untidy(state, server):
    """Two homes, and a model that will retire the older."""
    talk(state, *FACTS, "I play the oboe.", "My locker is number 7.", HOMES[1])
    state.cli("run")
    server.script = lambda prompt: answer(
        {"m": number_of(prompt, "Tromsø"), "why": "contradicted", "by": number_of(prompt, "Bergen")}
    )
    server.requests.clear()


def test_maintain_tidies_a_changed_memory_once_and_undo_reverses_it_for_good(state, server, untidy):
    notes = state.notes()
    assert state.json("maintain")["tidy"] == {"retired": 1}
    assert [home in remembered(state) for home in HOMES] == [False, True]
    assert state.json("maintain")["tidy"] == {"retired": 0}
    assert (len(server.requests), state.notes()) == (1, notes)
    assert (
        server.requests[0][2]["response_format"]["json_schema"]["schema"]["properties"]["items"]["items"]["required"][0]
        == "m"
    )
    state.cli("undo")
    assert HOMES[0] in remembered(state)
    server.script = lambda prompt: curate(prompt) if "\nTURNS (" in prompt else answer()
    talk(state, "I like figs.", "I own a canoe.", "I row.", at=noon() + HOUR)
    state.cli("maintain")
    shown = str(section(server.prompts[-1], "MEMORY"))
    assert len(server.requests) == 3 and "canoe" in shown and "Tromsø" not in shown


def test_tidying_keeps_to_the_caps_and_a_dry_run_asks_nothing(state, server, untidy):
    state.cli("maintain", "--dry-run")
    state.configure(server.config(daily_token_cap=6000))
    assert "a token cap is reached" in state.cli("maintain", "--verbose").output
    assert server.requests == [] and HOMES[0] in remembered(state)


def test_install_gives_the_tokens_a_day_from_the_last_week_and_calls_no_model(state, server, monkeypatch):
    monkeypatch.setattr("watcher.models.vocabulary.fetch", lambda home: None)
    state.configure(server.config() + "[handoff]\nmax_tokens = 100\n")
    for days in (30, 6, 5, 4, 3, 2, 1):
        talk(state, *FACTS, f"My locker is number {days}.", at=time.time() - days * DAY - HOUR)
    estimate = state.json("install", "--no-service", "--yes")["curation_tokens_a_day"]["main"]
    assert "tokens a day." in state.cli("install", "--no-service", "--yes").output.split("your last week")[1]
    assert server.requests == []
    assert estimate == pytest.approx(state.json("run")["model"]["tokens"] / 7, rel=0.2)


def curated(state, server, days_ago, script, *said):
    server.script = script
    talk(state, *said, "ok", "thanks", at=noon(days_ago))
    state.cli("run")


def everything(prompt):
    return [known["m"] for known in section(prompt, "MEMORY")]


ALLERGY = "My daughter Mila is allergic to peanuts."


@pytest.mark.parametrize(
    "news, ends_it",
    [
        ("My daughter Mila starts piano lessons.", False),
        ("Mila is allergic to sesame.", False),
        ("Mila passed her peanut challenge.", True),
    ],
)
def test_only_news_of_the_same_matter_ends_an_allergy_whatever_weight_it_was_given(state, server, news, ends_it):
    curated(state, server, 5, lambda _: answer(item("Daughter Mila is allergic to peanuts.", weight=1)), ALLERGY)
    curated(state, server, 1, lambda prompt: answer(item(news, replaces=everything(prompt))), news)
    assert ("allergic to peanuts" not in remembered(state).split("(was:")[0]) == ends_it


def test_one_statement_does_not_end_everything(state, server):
    facts = "I play the oboe.", "My locker is number 7.", "I live in Bergen."
    curated(state, server, 3, lambda _: answer(*(item(fact, 2 * n + 1) for n, fact in enumerate(facts))), *facts)
    news = "My dog is called Biscotti."
    curated(state, server, 1, lambda prompt: answer(item(news, replaces=everything(prompt))), news)
    assert all(fact in remembered(state) for fact in (*facts, news)) and "(was:" not in remembered(state)


@pytest.mark.parametrize(
    "merged, stays", [("Lives at Lindenweg 14, third floor.", False), ("Lives on the third floor.", True)]
)
def test_forgetting_a_session_takes_what_a_model_copied_from_it_into_a_later_item(state, server, merged, stays):
    server.script = lambda _: answer(item("Lives at Lindenweg 14."))
    first = talk(state, "I live at Lindenweg 14.", "ok", "thanks", at=noon(3))
    state.cli("run")
    curated(state, server, 1, lambda p: answer(item(merged, replaces=everything(p))), "My flat is on the third floor.")
    assert merged in remembered(state)
    state.cli("forget", first.id, "--yes")
    assert "Lindenweg" not in state.hook() + state.cli("memory", "--all").output
    assert (merged in remembered(state)) == stays and "third floor" in remembered(state)


PLAIN = "Remind me to renew the passport.", "Never book flights before 9am.", "The print server is on 192.168.4.20."


@pytest.mark.parametrize(
    "reply",
    [
        answer(),
        answer(
            item("Muss den Reisepass erneuern.", 1, "todo"),
            item("Niemals frühe Flüge buchen.", 3),
            item("Print server: 192.168.4.20.", 5),
        ),
    ],
    ids=["empty", "mostly refused"],
)
def test_an_answer_that_misses_nearly_everything_does_not_lose_the_plain_facts(state, server, reply):
    curated(state, server, 1, lambda _: reply, *PLAIN)
    assert all(word in remembered(state) for word in ("passport", "flights", "192.168.4.20"))


def test_the_answer_is_found_behind_thinking_that_quotes_the_empty_one(state, server):
    thinking = f"If nothing is worth keeping I answer {answer()}. But there is.\n"
    curated(state, server, 1, lambda _: thinking + answer(item("Plays the oboe.")), "I play the oboe.")
    assert "Plays the oboe." in remembered(state)


def test_what_was_retired_during_an_outage_does_not_come_back_in_pieces(state, server):
    server.script = lambda _: "no answer"
    talk(state, "I booked Pension Aurora for the Vienna trip, the reference is QX7-4821.", "ok", "thanks")
    state.cli("run", code=1)
    (booking,) = state.json("memory", "QX7")["items"]
    state.cli("retire", booking["id"])
    server.script = lambda _: answer(item("Booked Pension Aurora for the Vienna trip."), item("Reference: QX7-4821."))
    state.configure(server.config().replace('model = "', 'model = "another-'))
    state.cli("run")
    assert len(server.prompts) == 2 and "Aurora" not in remembered(state) and "QX7" not in remembered(state)
