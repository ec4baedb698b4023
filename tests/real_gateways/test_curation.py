"""The `gateway` and `agent` routes on real gateways. Only the model behind them is scripted."""

import json
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from processors.digest.model.wording import OPENING
from tests.rig.holdover import Holdover
from tests.rig.install import release_folder
from tests.rig.model import Model, text_of
from tests.rig.openclaw import OpenClaw
from tests.support.curating import CURATED, FACTS, answer, curate, item, section
from tests.support.state import State, noon
from watcher.gateways import open_gateway
from watcher.gateways.openclaw.trust import trust_marks

pytestmark = pytest.mark.gateway
RELEASES = ("2026.7.35", "2026.9.6")
SETTINGS = {"agents": {"defaults": {"userTimezone": "UTC"}}, "session": {"reset": {"mode": "daily", "atHour": 4}}}
SECRET = "ghp" + "_" + "Zq7Lm2Xv9Rt4Kp1Wn8Yc3Hd6Bf5Gj0TsAb12"
LATER_FACTS = ("I play the bassoon.", "My bicycle is a Brompton.", "My sister's name is Ingrid.")
BY_HAND, BY_AGENT = "- The boiler was serviced.", "- Plays the bassoon, says the agent."


def flush_prompt(request):
    text = text_of(request, "user")
    return text[text.find(OPENING) :] if OPENING in text else ""


def scripted(request):
    """In a flush with tools, it overwrites the day's notes, as careless agents do."""
    if not (prompt := flush_prompt(request)):
        return "Noted."
    if not request.get("tools"):
        return answer(*json.loads(curate(prompt))["items"], item("Move the dog to Tromsø", kind="goal", turn=5))
    if any(message["role"] == "tool" for message in request["messages"]):
        return "NO_REPLY"
    day = section(prompt, "TURNS")[0]["at"].split()[1]
    return "write", {"path": f"memory/{day}.md", "content": BY_AGENT + "\n"}


def configure(gateway, **keys):
    (gateway.state / "holdover").mkdir(exist_ok=True)
    lines = (f"{name} = {json.dumps(value)}\n" for name, value in {"timeout_seconds": 170, **keys}.items())
    (gateway.state / "holdover/config.toml").write_text("[flush]\n" + "".join(lines))


def run(gateway, command="run", *arguments):
    arguments = [Path(sys.executable).with_name("holdover"), command, *arguments, "--state-dir", gateway.state]
    return json.loads(subprocess.run([*arguments, "--json"], env=gateway.env, stdout=subprocess.PIPE).stdout)


def notes(gateway):
    files = sorted(gateway.workspace.glob("memory/*.md"))
    return "".join(text for text in map(Path.read_text, files) if not text.startswith("# Session:"))


def curate_by_gateway(gateway, seen):
    for text in (*FACTS, f"The token is {SECRET} by the way."):
        gateway.say(text)
    seen.before_quiet = run(gateway)
    gateway.skip_to(gateway.now() + timedelta(hours=1))
    seen.gateway_pass, seen.gateway_notes = run(gateway), notes(gateway)
    gateway.skip_to(gateway.now() + timedelta(days=1))
    seen.first_request = next(request for request in gateway.say(LATER_FACTS[0]) if request.get("tools"))


def curate_by_agent(gateway, seen):
    configure(gateway, via="agent")
    for text in LATER_FACTS[1:]:
        gateway.say(text)
    seen.daily = f"memory/{gateway.now().date()}.md"
    (gateway.workspace / seen.daily).write_text(BY_HAND + "\n")
    gateway.skip_to(gateway.now() + timedelta(hours=1))
    seen.agent_pass, seen.agent_notes = run(gateway), notes(gateway)
    command = str(release_folder(gateway.version) / "openclaw")
    seen.expects_trust = open_gateway(gateway.state).turn_taker(command).writes_are_trusted()
    seen.marks = trust_marks(gateway.state, gateway.workspace)
    gateway.skip_to(gateway.now() + timedelta(hours=1))
    seen.next_pass, seen.final_notes = run(gateway), notes(gateway)
    seen.next_request = next(request for request in gateway.say("Hello again.") if request.get("tools"))


@pytest.fixture(scope="module", params=RELEASES)
def seen(request, tmp_path_factory):
    now, seen = datetime.now(UTC), SimpleNamespace()
    morning = now.replace(hour=10, minute=0) + timedelta(days=1)
    with Model(scripted) as model:
        home = tmp_path_factory.mktemp("home")
        gateway = OpenClaw(request.param, home, model, SETTINGS, (morning - now) / timedelta(days=1))
        Holdover(gateway).run("install", "--yes", "--no-service")
        configure(gateway, via="gateway")
        with gateway:
            curate_by_gateway(gateway, seen)
            curate_by_agent(gateway, seen)
    seen.flushes = [request for request in model.requests if flush_prompt(request)]
    return seen


def test_talk_is_curated_by_the_agents_own_model_once_it_is_quiet(seen):
    assert "model" not in seen.before_quiet
    assert (seen.gateway_pass["errors"], seen.gateway_pass["model"]["calls"]) == ([], 1)
    assert all(CURATED + fact in seen.gateway_notes for fact in FACTS)


def test_the_curated_summary_is_in_the_first_request_after_the_daily_reset(seen):
    system = text_of(seen.first_request, "system", "developer")
    assert all(CURATED + fact in system for fact in FACTS)
    assert "Move the dog to Tromsø" in system.split("## Goal")[-1]


def test_no_secret_reaches_a_flush(seen):
    assert len(seen.flushes) >= 3 and SECRET not in json.dumps(seen.flushes)


def test_the_agent_writes_its_own_notes_and_ours_do_not_repeat_them(seen):
    assert seen.agent_pass["errors"] == []
    assert BY_AGENT in seen.agent_notes and "Brompton" not in seen.agent_notes
    assert CURATED + FACTS[0] in flush_prompt(seen.flushes[1])


def test_what_the_agent_overwrote_is_restored(seen):
    assert seen.final_notes.count(BY_HAND) == 1


def test_we_know_which_release_trusts_what_the_agent_writes_in_our_turn(seen):
    assert (seen.marks[seen.daily].origin == "agent") == seen.expects_trust


def test_the_agents_turn_stays_out_of_the_users_session_and_is_not_remembered(seen):
    assert OPENING not in text_of(seen.next_request)
    assert (seen.next_pass["saved"], seen.next_pass.get("model")) == (0, None)
    assert seen.final_notes == seen.agent_notes


def idle_gateway(release, home, model, settings=None, agent="main", facts=FACTS):
    """A gateway that is set up but not running, with a finished talk in its store."""
    state = State(home)
    state.session(f"agent:{agent}:main", at=noon(), agent=agent).say(*facts).reset()
    return OpenClaw(release, home, model, settings)


@pytest.mark.parametrize(("via", "reason"), [("gateway", "openclaw infer"), ("agent", "the user's own session")])
def test_an_old_release_is_refused_with_the_reason(tmp_path, via, reason):
    with Model(scripted) as model:
        gateway = idle_gateway("2026.3.13", tmp_path, model)
        configure(gateway, via=via)
        assert reason in run(gateway)["errors"][0]
    assert model.requests == [] and FACTS[0] in notes(gateway)


def two_agents(release, second):
    provider = {
        "baseUrl": second.url,
        "apiKey": "test",
        "api": "openai-completions",
        "models": [{"id": "w", "name": "w"}],
    }
    main, work = {"default": True}, {"model": "second/w"}
    listed = {"list": [{"id": "main", **main}, {"id": "work", **work}]}
    agents = listed if release == "2026.7.35" else {"entries": {"main": main, "work": work}}
    return {"models": {"providers": {"second": provider}}, "agents": agents}


@pytest.mark.soak
@pytest.mark.parametrize("release", RELEASES)
def test_one_agents_talk_never_goes_to_anothers_provider(tmp_path, release):
    with Model(scripted) as first, Model(scripted) as second:
        gateway = idle_gateway(release, tmp_path, first, two_agents(release, second), agent="work")
        configure(gateway, via="gateway")
        errors = run(gateway)["errors"]
    assert first.requests == []
    if release == "2026.7.35":
        assert "provider of main" in errors[0] and second.requests == []
    else:
        assert (errors, len(second.requests)) == ([], 1)


@pytest.mark.soak
@pytest.mark.parametrize("release", RELEASES)
def test_the_gateways_flush_model_is_used_and_a_huge_talk_fits_its_argument(tmp_path, release):
    with Model(scripted) as first, Model(scripted) as second:
        settings = {"models": two_agents(release, second)["models"]}
        settings["agents"] = {"defaults": {"compaction": {"memoryFlush": {"model": "second/w"}}}}
        long_talk = [f"Crate {n} is in the loft. " + f"Там лежат вещи за {n} год. " * 30 for n in range(120)]
        gateway = idle_gateway(release, tmp_path, first, settings, facts=long_talk)
        configure(gateway, via="gateway", max_prompt_tokens=500_000, episode_token_cap=900_000, daily_token_cap=900_000)
        assert run(gateway)["errors"] == []
    assert first.requests == [] and len(second.requests) > 1
    assert notes(gateway).count(CURATED + "Crate") == 120


@pytest.mark.soak
@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("via", ["gateway", "agent"])
def test_a_refused_login_gives_extractive_notes_and_says_so(tmp_path, release, via):
    model = Model(lambda request: 401 if flush_prompt(request) else "Noted.")
    with model, OpenClaw(release, tmp_path, model, SETTINGS) as gateway:
        configure(gateway, via=via, quiet_minutes=0)
        for fact in FACTS:
            gateway.say(fact)
        errors = run(gateway)["errors"]
    assert len(errors) == 1 and "login was refused" in errors[0]
    assert all(f"- {fact}" in notes(gateway) for fact in FACTS)
