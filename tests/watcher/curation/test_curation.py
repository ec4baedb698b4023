"""A pass with a model: what is sent, what is kept, and what happens when the model fails."""

import json
import subprocess
import sys
import time

import pytest

from processors.tokens import estimate
from tests.support.curating import CURATED, FACTS, Http, Server, answer, curate, item, section, talk
from tests.support.state import DAY, HOUR, MINUTE, eventually, noon
from watcher.curation import calls

SECRET = "sk-" + "ant-api03-" + "Zq7Lm2Xv9Rt4Kp1Wn8Yc3Hd6Bf5Gj0Ts" * 2
LONG_TALK = [f"Crate {1000 + n} is in the loft. " + f"It holds the winter things of year {n}. " * 12 for n in range(40)]


@pytest.fixture
def server(state):
    with Server() as server:
        state.configure(server.config())
        yield server


def curated(*facts):
    return [f"- {CURATED}{fact}" for fact in facts or FACTS]


def bullets(state):
    return [line for line in state.notes().splitlines() if line.startswith("- ")]


def extractive(*facts):
    return [f"- {fact}" for fact in facts or FACTS]


@pytest.mark.parametrize("via", ["openai", "anthropic"])
def test_the_models_items_reach_the_notes_and_the_handoff_for_one_call(state, server, via):
    state.configure(server.config(via))
    talk(state)
    assert state.json("run")["model"]["calls"] == 1
    state.cli("run")
    assert bullets(state) == curated()
    assert CURATED + FACTS[0] in state.hook()
    assert len(server.requests) == 1


def test_a_pass_without_a_model_imports_none_of_curation(state):
    talk(state)
    code = "import sys; from watcher.cli import holdover; holdover(standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, "run", "--state-dir", state.path], text=True).split()
    assert bullets(state) == extractive()
    ours = ("httpx", "tiktoken", "watcher.models", "watcher.curation", "processors.digest.model")
    assert [name for name in loaded if name.startswith(ours)] == []


def test_a_short_talk_costs_no_call(state, server):
    talk(state, *FACTS[:2])
    state.cli("run")
    assert (bullets(state), server.requests) == (extractive(*FACTS[:2]), [])


def configure_memory_flush(state, **settings):
    defaults = {"userTimezone": "UTC", "workspace": str(state.workspace), "compaction": {"memoryFlush": settings}}
    state.configure_gateway(agents={"defaults": defaults})


def test_no_model_is_called_when_the_gateways_memory_flush_is_off(state, server):
    configure_memory_flush(state, enabled=False)
    talk(state)
    state.cli("run")
    assert (bullets(state), server.requests) == (extractive(), [])


def test_the_gateways_flush_prompt_is_the_default_and_ours_overrides_it(state, server):
    configure_memory_flush(state, prompt="Keep every recipe.")
    talk(state)
    state.cli("run")
    state.configure(server.config(prompt="Keep only birthdays."))
    talk(state, at=noon() + HOUR)
    state.cli("run")
    found = [("recipe" in prompt, "birthdays" in prompt) for prompt in server.prompts]
    assert found == [(True, False), (False, True)]


def test_the_model_sees_the_handoff_and_the_days_notes_and_can_replace_an_item(state, server):
    talk(state)
    state.cli("run")
    with state.daily().open("a") as file:
        file.write("- The boiler was serviced.\n")

    def correct(prompt):
        old = next(known["m"] for known in section(prompt, "MEMORY") if "Tromsø" in known["text"])
        return answer(item("Moved to Bergen.", replaces=old))

    server.script = correct
    talk(state, "We have moved to Bergen.", "Thanks.", "Bye.", at=noon() + HOUR)
    state.cli("run")
    assert "- The boiler was serviced." in section(server.prompts[1], "NOTES")
    facts = state.hook().split("## Critical Context")[1]
    assert "Bergen" in facts and "Tromsø" not in facts


def test_a_fact_said_daily_and_an_echo_of_the_notes_are_noted_once(state, server):
    def echo(prompt):
        echoes = [item(line.removeprefix("- ")) for line in section(prompt, "NOTES")]
        return answer(*json.loads(curate(prompt))["items"], *echoes)

    server.script = echo
    for at, facts in [(noon(2), FACTS), (noon(1), FACTS), (noon(1) + HOUR, ("I play the oboe.", *FACTS[:2]))]:
        talk(state, *facts, at=at)
        state.cli("run")
    talk(state, *FACTS, at=noon(1) + 2 * HOUR)
    state.cli("run")
    assert section(server.prompts[-1], "NOTES")
    assert bullets(state) == curated(*FACTS, "I play the oboe.")


def test_only_the_owners_talk_is_sent_and_nothing_withheld_or_secret(state, server):
    state.configure('owners = ["1"]\n' + server.config())
    state.memory.mkdir()
    state.daily().write_text(f"- The API key is {SECRET}\n")
    state.session("agent:main:telegram:group:-5").say(*["The club meets in Graz."] * 5, sender="1").reset()
    session = state.session().say("My boat is called Zanzibar.", reply="Zanzibar, noted.", sender="2")
    session.say("My salary is 91234 euros.", *FACTS, f"Use the key {SECRET} for it.", sender="1")
    session.say("I was born in Ljubljana.", sender="1")
    state.cli("run")
    session.say("Don't remember that.", "My locker is number 7.", "I play the oboe.", "I like figs.", sender="1")
    session.say("My diagnosis is gout, but don't remember this.", sender="1").reset()
    state.cli("run")
    first, second = (json.dumps(body) for _, _, body in server.requests)
    assert "91234" in first and "oboe" in second
    assert [word for word in ("Graz", "Zanzibar", "gout", SECRET[14:40]) if word in first + second] == []
    assert "Ljubljana" not in second + state.notes()


def test_our_own_sessions_cause_no_notes_and_no_calls(state, server):
    talk(state, key="agent:main:explicit:holdover-0a1b2c")
    talk(state, key=None, session_id="holdover-3d4e5f")
    talk(state, *(f"[holdover memory flush]\n{fact}" for fact in FACTS), key="agent:main:explicit:gateway-fallback-1")
    state.cli("run")
    assert (state.notes(), server.requests) == ("", [])


def drip(output):
    output.write(b"HTTP/1.1 200 OK\r\ncontent-length: 9999\r\n\r\n")
    for _ in range(9999):
        output.write(b" ")
        time.sleep(0.1)


FAILURES = {
    "401": (Http(401, f"bad key {SECRET}"), "HTTP 401"),
    "429": (Http(429), "HTTP 429"),
    "500": (Http(500), "HTTP 500"),
    "redirect": (Http(307, headers=(("location", "/elsewhere"),)), "HTTP 307"),
    "an answer that never ends": (drip, "no answer in 1 seconds"),
    "a dropped connection": (lambda output: None, "broke"),
    "a web page": (Http(200, "<html>Sign in</html>"), "did not answer as"),
    "cut-off JSON": (answer(item(CURATED + FACTS[0]), item("More"))[:-20], "cut off"),
    "prose": ("Sure! The user has a dog.", "not the JSON"),
    "empty": ("", "empty"),
    "looping": (answer(*[item(CURATED + FACTS[0])] * 30), "loop"),
    "invented facts": (answer(item("The dog is called Rex."), item("Has 3 daughters.", 3)), "nothing in its answer"),
}


@pytest.mark.parametrize("failure", FAILURES)
def test_a_failure_gives_extractive_notes_now_and_curated_ones_later(state, server, set_clock, failure):
    reply, cause = FAILURES[failure]
    state.configure(server.config(timeout_seconds=1 if reply is drip else 60))
    server.script = lambda prompt: reply
    talk(state)
    output = state.cli("run", code=1).output
    assert cause in output and SECRET not in output
    assert bullets(state) == extractive()
    state.configure(server.config())
    server.script = curate
    state.cli("run")
    assert len(server.requests) == 1
    set_clock(time.time() + 2 * MINUTE)
    assert state.json("run")["model"]["upgraded"] == 1
    assert bullets(state) == curated()
    assert state.notes().count("<!-- holdover") == 1
    assert state.hook().count(FACTS[2]) == state.hook().count(CURATED + FACTS[2]) + 1  # and in the last exchanges


def test_after_one_failure_the_other_episodes_get_their_notes_with_no_call(state, server):
    server.script = lambda prompt: Http(503)
    for n in range(4):
        talk(state, *FACTS, f"My locker is number {n}.", at=noon() + n * HOUR)
    assert state.json("run", code=1)["saved"] == 4
    assert len(server.requests) == 1
    assert state.notes().count("locker") == 4


def test_a_slow_model_keeps_recent_talk_from_its_notes_only_so_long(state, server, monkeypatch):
    monkeypatch.setattr(calls, "PATIENCE_SECONDS", -1)
    talk(state)
    report = state.json("run", "--from-watch")
    assert (bullets(state), server.requests) == (extractive(), [])
    assert report["next_due_at_ms"]
    monkeypatch.undo()
    state.cli("run", "--from-watch")
    assert bullets(state) == curated()


@pytest.fixture
def drafted(state, server, set_clock):
    """Extractive notes that await an upgrade, and a model that works again."""
    server.script = lambda prompt: Http(503)
    session = talk(state)
    state.cli("run", code=1)
    server.script = curate
    server.requests.clear()
    set_clock(time.time() + HOUR)
    return session


def test_an_upgrade_is_not_shown_the_notes_that_it_replaces(state, server, drafted):
    state.cli("run")
    assert section(server.prompts[0], "NOTES") == section(server.prompts[0], "MEMORY") == []


def test_undoing_an_upgrade_gives_the_same_extractive_notes_back_for_good(state, server, drafted):
    before = state.notes()
    state.cli("run")
    assert state.json("undo")["change"]["kind"] == "upgrade"
    state.cli("run")
    assert state.notes() == before
    assert CURATED not in state.hook()
    assert len(server.requests) == 1


def test_undoing_an_upgrade_keeps_a_bullet_that_was_corrected_since(state, server, drafted):
    state.cli("run")
    state.daily().write_text(state.notes().replace("Tromsø", "Tromsdalen"))
    state.cli("undo")
    assert sorted(bullets(state)) == sorted([*extractive(), *curated("I live in Tromsdalen.")])


@pytest.mark.parametrize("what", ["edited", "undone", "too old"])
def test_notes_are_not_upgraded_once_they_are(state, server, drafted, set_clock, what):
    if what == "edited":
        state.daily().write_text(state.notes().replace("Biscotti", "Cantuccini"))
    elif what == "undone":
        state.cli("undo")
    else:
        set_clock(time.time() + 2 * DAY + HOUR)
    before = state.notes()
    state.cli("run")
    assert (state.notes(), server.requests) == (before, [])


def test_an_edit_made_while_the_model_works_stops_the_upgrade(state, server, drafted):
    edited = state.notes().replace("Biscotti", "Cantuccini")
    server.script = lambda prompt: state.daily().write_text(edited) and curate(prompt)
    state.cli("run")
    assert state.notes() == edited
    assert CURATED not in state.hook()


def test_an_upgrade_leaves_a_frozen_handoff_as_it_is(state, server, drafted):
    session = state.session(at=time.time()).say("Hello.")
    before = state.hook(session_id=session.id)
    state.cli("run")
    assert bullets(state) == curated()
    assert state.hook(session_id=session.id) == before


def test_talk_that_the_model_cannot_handle_is_given_up(state, server, drafted, set_clock):
    server.script = lambda prompt: "No."
    for hours, code in zip(range(3, 18, 3), (1, 1, 1, 0, 0), strict=True):
        set_clock(time.time() + hours * HOUR)
        state.cli("run", code=code)
    assert (bullets(state), len(server.requests)) == (extractive(), 3)


def answered_until_hang(server, count):
    server.script = lambda prompt: curate(prompt) if len(server.requests) <= count else server.hang(prompt)


def crates_asked(prompts):
    said = [turn for prompt in prompts for turn in section(prompt, "TURNS") if turn["from"] == "user"]
    return [turn["text"].split()[1] for turn in said]


def test_a_long_transcript_goes_in_pieces_and_a_kill_repeats_only_the_unanswered_one(state, server):
    state.configure(server.config(max_prompt_tokens=2500))
    talk(state, *LONG_TALK)
    answered_until_hang(server, 2)
    process = state.spawn("run")
    eventually(lambda: len(server.requests) == 3)
    process.kill()
    process.wait()
    server.script = curate
    state.cli("run")
    assert crates_asked(server.prompts[:2] + server.prompts[3:]) == [str(1000 + n) for n in range(40)]
    assert max(map(estimate, server.prompts)) <= 2500
    assert state.notes().count(CURATED) == 40 and state.notes().count("<!-- holdover") == 1


def test_while_the_model_works_nothing_waits_for_it_and_no_other_pass_pays(state, server):
    talk(state)
    server.script = lambda prompt: server.closing.wait() and curate(prompt)
    process = state.spawn("run")
    eventually(lambda: server.requests)
    assert FACTS[0] in state.hook()
    assert state.json("run")["model"] == {"calls": 0, "tokens": 0, "upgraded": 0, "waiting": 1}
    server.closing.set()
    assert process.wait() == 0
    assert (bullets(state), len(server.requests)) == (curated(), 1)


def test_what_is_forgotten_while_the_model_works_is_not_kept(state, server):
    talk(state, *FACTS, "I play the oboe.")

    def forget_then_answer(prompt):
        if "Biscotti" in prompt:
            assert state.spawn("forget", "--match", "Biscotti", "--yes").wait() == 0
        return curate(prompt)

    server.script = forget_then_answer
    state.cli("run")
    assert bullets(state) == curated(*FACTS[1:], "I play the oboe.")
    assert b"Biscotti" not in state.our_bytes()


@pytest.mark.parametrize("how", ["text", "session"])
def test_a_forget_reaches_answers_that_were_kept_for_later(state, server, how):
    state.configure(server.config(max_prompt_tokens=2500, episode_token_cap=7000))
    session = talk(state, *LONG_TALK, at=noon(5))
    state.cli("run")
    assert state.notes() == "" and f"{CURATED}Crate 1000".encode() in state.our_bytes()
    state.cli("forget", *(["--match", "Crate 1000"] if how == "text" else [session.id]), "--yes")
    assert b"Crate 1000" not in state.our_bytes()


def test_a_rebuilt_ledger_pays_for_nothing_again(state, server):
    talk(state)
    state.cli("run")
    state.lose_ledger()
    state.cli("run")
    assert (bullets(state), len(server.requests)) == (curated(), 1)
    assert CURATED + FACTS[0] in state.hook()
