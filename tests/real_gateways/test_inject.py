"""Injecting into the transcripts of real gateways that have no hook.

The soak covers every release that injection allows, and takes turns in runs short enough to share the machine.
"""

import json
import random
import threading
import time
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import pytest

from tests.rig.holdover import Holdover, eventually
from tests.rig.install import release_folder
from tests.rig.model import Model, text_of
from tests.rig.openclaw import MAIN, OpenClaw
from tests.rig.script import Script, is_chat
from watcher.gateways import open_gateway
from watcher.gateways.capabilities import Busy
from watcher.gateways.openclaw.inject import SAFE_RELEASES

pytestmark = pytest.mark.gateway
MAIN_RELEASES = ("2026.3.13", "2026.7.35")
OTHER_RELEASES = [name for release in SAFE_RELEASES if (name := ".".join(map(str, release))) not in MAIN_RELEASES]
SETTINGS = {"agents": {"defaults": {"userTimezone": "UTC", "compaction": {"keepRecentTokens": 1}}}}
OLD_SUMMARY, OWN_SUMMARY = "The greenhouse gets polycarbonate panels.", "The attic is insulated with hemp fibre."
FACT, EARLY_TURN, LATE_TURN = "My dentist is Dr. Okafor.", "I play the bassoon.", "My bicycle is a Brompton."


def summary(decision):
    sections = ["Open TODOs", "Constraints/Rules", "Pending user asks", "Exact identifiers"]
    return f"## Decisions\n- {decision}\n" + "".join(f"\n## {section}\nNone.\n" for section in sections)


def sent(gateway, text):
    return text_of(next(filter(is_chat, gateway.say(text))))


def changes(holdover):
    return [change for change in json.loads(holdover.run("log", "--json"))["changes"] if change["kind"] == "inject"]


def hand_over(gateway, script, seen):
    holdover = Holdover(gateway)
    if gateway.version in OTHER_RELEASES:
        # Some log their commands by default, so the reset is known to be manual, which leaves out the summary.
        holdover.folder.mkdir(mode=0o700)
        (holdover.folder / "config.toml").write_text('[handoff]\nmanual_mode = "summary"\n')
    gateway.say(FACT)
    gateway.say("Thanks!")
    script.summary = summary(OLD_SUMMARY)
    gateway.say("/compact")
    with holdover.watching():
        gateway.call("sessions.reset", key=MAIN)
        seen.before = sent(gateway, EARLY_TURN)
        eventually(lambda: changes(holdover))
        seen.by_watch = sent(gateway, "Where were we?")
    seen.changes = changes(holdover)
    holdover.run("undo", str(seen.changes[0]["id"]))
    seen.undone = sent(gateway, "And now?")
    gateway.say("Thanks!")
    script.summary = summary(OWN_SUMMARY)
    gateway.say("/compact")
    gateway.say(LATE_TURN)
    holdover.run("inject", "--session-key", MAIN)
    seen.compacted = sent(gateway, "And then?")


def slow_with_tools(chance):
    """Every other turn reads a file before it answers."""

    def reply(request):
        time.sleep(chance.uniform(0, 0.4))
        has_read = request["messages"][-1]["role"] == "tool"
        return ("read", {"path": "AGENTS.md", "limit": 1}) if not has_read and chance.random() < 0.5 else "Noted."

    return reply


@contextmanager
def injecting_all_the_time(gateway, key, race):
    adapter = open_gateway(gateway.state)
    writer, agent = adapter.injector(str(release_folder(gateway.version) / "openclaw")), adapter.agents()[0]
    stop = threading.Event()

    def keep_trying():
        while not stop.wait(0.02):
            with suppress(Busy):
                race.attempts += 1
                writer.live(agent, key).inject(f"Injection number {race.injections + 1}.")
                race.injections += 1

    thread = threading.Thread(target=keep_trying)
    thread.start()
    try:
        yield
        assert thread.is_alive()
    finally:
        stop.set()
        thread.join()


def run_race(gateway, turns, seed):
    """A failed turn raises."""
    race, key, said = SimpleNamespace(attempts=0, injections=0, hidden=[], stale=[], tools=0), "agent:main:race", []
    gateway.model.reply = slow_with_tools(random.Random(seed))
    gateway.say("Let us begin.", key)
    with injecting_all_the_time(gateway, key, race):
        for number in range(turns):
            before = race.injections
            assert eventually(lambda before=before: race.injections > before)
            said.append(f"This is message {number} of the race.")
            requests = list(filter(is_chat, gateway.say(said[-1], key)))
            text = text_of(requests[-1])
            race.tools += len(requests) - 1
            race.hidden += [earlier for earlier in said if earlier not in text]
            if not any(f"Injection number {n}." in text for n in range(before + 1, race.injections + 1)):
                race.stale.append(number)
    print(f"{gateway.version}: {turns} turns, {race}")
    return race


def assert_unharmed(race):
    assert race.hidden == []
    assert race.stale == []
    assert race.attempts > race.injections
    assert race.tools


@pytest.fixture(
    scope="module", params=[*MAIN_RELEASES, *(pytest.param(name, marks=pytest.mark.soak) for name in OTHER_RELEASES)]
)
def seen(request, tmp_path_factory):
    seen, script = SimpleNamespace(), Script("")
    with Model(script) as model, OpenClaw(request.param, tmp_path_factory.mktemp("home"), model, SETTINGS) as gateway:
        hand_over(gateway, script, seen)
        seen.race = run_race(gateway, 6 if request.param in MAIN_RELEASES else 30, seed=1)
    return seen


def test_watch_injects_the_summary_and_keeps_the_new_sessions_turns(seen):
    assert OLD_SUMMARY not in seen.before
    assert [text for text in (OLD_SUMMARY, "Okafor", EARLY_TURN) if text not in seen.by_watch] == []
    assert len(seen.changes) == 1


def test_undo_takes_the_handoff_from_the_model_and_leaves_the_turns(seen):
    assert [text for text in (OLD_SUMMARY, "Okafor", EARLY_TURN) if text in seen.undone] == [EARLY_TURN]


def test_the_sessions_own_compaction_is_still_sent(seen):
    assert [text for text in (OLD_SUMMARY, OWN_SUMMARY, LATE_TURN) if text not in seen.compacted] == []


def test_turns_raced_against_injections_succeed_and_hide_nothing(seen):
    assert_unharmed(seen.race)


@pytest.mark.soak
@pytest.mark.parametrize("half", [1, 2])
@pytest.mark.parametrize("release", MAIN_RELEASES)
def test_a_hundred_raced_turns_succeed(release, half, tmp_path):
    with Model() as model, OpenClaw(release, tmp_path, model, SETTINGS) as gateway:
        assert_unharmed(run_race(gateway, 50, seed=half))
