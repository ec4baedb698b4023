"""The caps, the backoff and the preview."""

import time
from email.utils import formatdate

import pytest

from tests.support.curating import CURATED, FACTS, Http, Server, curate, talk
from tests.support.state import DAY, HOUR, MINUTE, eventually, noon
from watcher.gateways import open_gateway
from watcher.models import health
from watcher.sidecar import Sidecar


@pytest.fixture
def server(state):
    with Server() as server:
        state.configure(server.config())
        yield server


def usage(state):
    sidecar = Sidecar(open_gateway(state.path))
    try:
        return health.usage(sidecar, sidecar.agents[0])
    finally:
        sidecar.close()


def talks(state, count, start):
    for n in range(count):
        talk(state, *FACTS[:2], f"Crate {n} is in the loft.", at=start + n * MINUTE)


def test_past_the_daily_cap_notes_are_extractive_until_the_next_day(state, server, set_clock):
    state.configure(server.config(daily_token_cap=20_000))
    server.tokens = 8000
    talks(state, 4, noon())
    state.cli("run")
    state.cli("run")
    assert (len(server.requests), state.notes().count("Crate"), state.notes().count(CURATED + "Crate")) == (2, 4, 2)
    assert (usage(state)["tokens_today"], usage(state)["awaiting_upgrade"]) == (16_000, 2)
    for days in (1, 1.99):
        set_clock(time.time() + days * DAY)
        state.cli("run")
    assert state.notes().count("Crate") == state.notes().count(CURATED + "Crate") == 4


def test_a_backfill_waits_for_later_days_and_leaves_room_for_new_talk(state, server, set_clock):
    state.configure(server.config(daily_token_cap=24_000))
    server.tokens = 8000
    talks(state, 5, noon(30))
    report = state.json("run", "--all")
    assert (report["saved"], report["model"]["waiting"]) == (2, 3)
    assert report["next_due_at_ms"] == (time.time() // DAY + 1) * DAY * 1000
    talk(state, "I play the oboe.", *FACTS)
    state.cli("run")
    assert CURATED + "I play the oboe." in state.notes()
    for days in (1, 2):
        set_clock(time.time() + days * DAY)
        state.cli("run")
    assert state.notes().count("Crate") == state.notes().count(CURATED + "Crate") == 5
    assert max(usage(state)["tokens_by_day"].values()) <= 24_000


def test_one_episode_cannot_spend_the_whole_day_and_goes_on_the_next(state, server, set_clock):
    state.configure(server.config(max_prompt_tokens=2500, episode_token_cap=11_000))
    talk(state, *(f"Crate {n} is in the loft. " + f"It is from year {n}. " * 25 for n in range(24)))
    talk(state, at=noon() + HOUR)
    state.cli("run")
    assert 0 < state.notes().count(CURATED + "Crate") < 24
    assert CURATED + FACTS[0] in state.notes()
    set_clock(time.time() + DAY)
    state.cli("run")
    assert state.notes().count(CURATED + "Crate") == 24
    assert sum(prompt.split("TURNS (new)")[1].count("Crate 0 ") for prompt in server.prompts) == 1


def test_a_cap_that_no_call_fits_under_keeps_nothing_waiting(state, server):
    state.configure(server.config(daily_token_cap=100))
    talk(state, at=noon(5))
    assert "too low" in state.cli("run").output
    assert FACTS[0] in state.notes() and server.requests == []


def test_a_call_that_was_killed_still_counts_so_a_crash_loop_stops_at_the_cap(state, server):
    state.configure(server.config(daily_token_cap=10_000))
    server.script = server.hang
    talk(state)
    for calls in (1, 2):
        process = state.spawn("run")
        eventually(lambda calls=calls: len(server.requests) == calls)
        process.kill()
        process.wait()
    state.cli("run")
    assert len(server.requests) == 2 and 8000 < usage(state)["tokens_today"] <= 10_000
    assert FACTS[0] in state.notes()


@pytest.mark.parametrize("form", ["seconds", "date"])
def test_retry_after_is_honoured_even_by_hand(state, server, set_clock, form):
    start = time.time()
    wait = 5 * HOUR if form == "seconds" else formatdate(start + 5 * HOUR, usegmt=True)
    server.script = lambda prompt: Http(429, headers=(("Retry-After", wait),))
    session = talk(state)
    state.cli("run", code=1)
    assert usage(state)["tokens_today"] == 0 and "HTTP 429" in usage(state)["last_error"]
    server.script = curate
    set_clock(start + 4.9 * HOUR)
    state.cli("run")
    state.cli("flush", session.id, "--again", code=1)
    assert len(server.requests) == 1
    set_clock(start + 5.1 * HOUR)
    state.cli("run")
    assert CURATED in state.notes() and usage(state)["last_error"] == ""


@pytest.mark.parametrize("wait", ["soon", "-5", "nan", "1e999"])
def test_a_senseless_retry_after_does_no_harm(state, server, wait):
    server.script = lambda prompt: Http(429, headers=(("Retry-After", wait),))
    talk(state)
    state.cli("run", code=1)
    assert time.time() < usage(state)["retry_at_ms"] / 1000 <= time.time() + DAY


def test_the_wait_doubles_with_each_failure(state, server, set_clock):
    server.script = lambda prompt: Http(500)
    talk(state)
    now, waits = int(time.time()), []
    for _ in range(4):
        set_clock(now)
        waits.append(state.json("run", code=1)["next_due_at_ms"] // 1000 - now)
        now += waits[-1]
    assert waits == [60, 120, 240, 480]


def test_correcting_the_config_ends_the_wait(state, server):
    state.configure(server.config(model=""))
    talk(state)
    assert "flush.model" in state.cli("run", code=1).output
    state.configure(server.config())
    state.cli("run")
    assert CURATED in state.notes()


def test_a_dry_run_previews_calls_and_tokens_and_spends_none(state, server):
    talks(state, 3, noon())
    before = state.snapshot()
    preview = state.json("run", "--dry-run")["model"]
    assert "would make 3 model calls" in state.cli("run", "--dry-run").output
    assert (state.snapshot(), server.requests) == (before, [])
    spent = state.json("run")["model"]
    assert preview["calls"] == spent["calls"] == 3
    assert 0 < spent["tokens"] == usage(state)["tokens_today"] <= preview["tokens"]
