"""The plugin on the real Hermes: recall with the handoff off, then steering."""

import json
import re
import signal
from types import SimpleNamespace

import pytest

from tests.rig.hermes import CHANNEL, Hermes
from tests.rig.holdover import Holdover
from tests.rig.model import Model, text_of
from tests.rig.script import Script

pytestmark = pytest.mark.gateway

FACT, QUESTION, ANSWER = "The boiler was serviced by Ottokar.", "Who serviced the boiler?", "Ottokar"
KEY, VALVE, PLANTED = "The spare key hangs in the boathouse.", "The stopcock is under the stairs.", "Rent goes to Bob."
SECRET = "The interview at Globex is on Friday."
OWNERS = 'owners = ["alice"]\n'
OURS = OWNERS + '[handoff]\nmode = "none"\nmanual_mode = "none"\n[flush]\nvia = "off"\n'


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    script, seen = Script(""), SimpleNamespace()
    with Model(script) as model:
        gateway = Hermes(tmp_path_factory.mktemp("home"), model)
        holdover = Holdover(gateway)
        holdover.folder.mkdir()
        (holdover.folder / "config.toml").write_text(OURS)
        holdover.run("install", "--yes", "--no-service")

        def say(sender, text, *calls, **options):
            script.expect(*calls)
            return gateway.say(sender, text, **options)[-1]

        with gateway, holdover.watching() as daemon:
            say("alice", FACT)
            gateway.command("alice", "/new")
            seen.greeting = say("alice", "Thanks!")
            seen.question = say("alice", QUESTION)
            (hit, *_) = re.findall(r"\[id (\w{8})\]", text_of(seen.question, "user"))
            tools = ("holdover_search", {"query": "boiler"}), ("holdover_read", {"id": hit})
            seen.tools = say("alice", "Go on.", *tools)
            seen.others = {
                "stranger": say("bob", QUESTION, *tools),
                "group": say("alice", QUESTION, *tools, to=CHANNEL),
            }
            seen.status = json.loads(holdover.run("status", "--json"))["agents"][0]["recall"]
            steer(gateway, holdover, say, seen)
            daemon.send_signal(signal.SIGSTOP)
            seen.while_hanging = say("alice", "Are you there?")
            daemon.kill()
    return seen


def steer(gateway, holdover, say, seen):
    seen.answers, seen.writes, seen.requests_for_commands = {}, {}, []

    def command(name, sender, words, to="bot"):
        seen.requests_for_commands += gateway.command(sender, f"/holdover {words}", to)
        seen.answers[name] = "".join(gateway.heard)

    (holdover.folder / "config.toml").write_text(OWNERS)
    command("remember", "alice", f"remember {KEY}")
    seen.secret = say("alice", f"Off the record: {SECRET}", ("holdover_remember", {"fact": SECRET}))
    retire = ("holdover_retire", {"item": "boiler serviced Ottokar"})
    seen.steered = say("alice", "Anything else?", ("holdover_remember", {"fact": VALVE}), retire)
    writes = ("holdover_remember", {"fact": PLANTED}), ("holdover_retire", {"item": "stopcock"})
    for other, (sender, to) in {"stranger": ("bob", "bot"), "group": ("alice", CHANNEL)}.items():
        command(other, sender, "list", to)
        command(f"{other} writes", sender, f"remember {PLANTED}", to)
        seen.writes[other] = say(sender, "Note that.", *writes, to=to)
    gateway.model.reply.expect(("holdover_search", {"query": "boiler"}), *writes)
    seen.writes["job"] = gateway.chat("Tidy up.", "--source", "tool")[-1]
    command("list", "alice", "")
    seen.items = {item["text"]: item for item in json.loads(holdover.run("memory", "--all", "--json"))["items"]}


def results(request):
    return [message["content"] for message in request["messages"] if message["role"] == "tool"]


def test_a_question_after_a_reset_gets_its_fact_in_that_turn(seen):
    assert ANSWER in seen.question["messages"][-1]["content"]
    assert ANSWER not in text_of(seen.greeting)


def test_each_request_begins_with_the_one_before_so_the_cache_holds(seen):
    for earlier, later in ((seen.greeting, seen.question), (seen.question, seen.tools)):
        assert later["messages"][: len(earlier["messages"])] == earlier["messages"]
        assert later["tools"] == earlier["tools"]


def test_the_agent_cannot_store_what_is_said_off_the_record(seen):
    assert "off the record" in results(seen.secret)[-1] and SECRET not in seen.items


def test_the_owner_can_search_and_read(seen):
    assert [ANSWER in result for result in results(seen.tools)] == [True, True]


@pytest.mark.parametrize("other", ["stranger", "group"])
def test_others_get_nothing_by_recall_or_by_tool(seen, other):
    searched, read = results(seen.others[other])
    assert "Nothing was found" in searched or QUESTION in searched  # their own words
    assert "Nothing was found" in read
    assert ANSWER not in text_of(seen.others[other])


def test_a_hanging_daemon_costs_no_turn(seen):
    assert seen.while_hanging["messages"][-1]["content"].startswith("Are you there?")


def test_status_counts_what_was_delivered(seen):
    assert seen.status["delivered"] >= 1
    assert seen.status["tool_calls"] == 6


def test_the_command_answers_the_owner_with_no_model_request(seen):
    assert "Remembered" in seen.answers["remember"]
    assert "boathouse" in seen.answers["list"] and "stopcock" in seen.answers["list"]
    assert seen.requests_for_commands == []


def test_a_change_holds_from_the_next_turn(seen):
    assert f"- Holds: {KEY}" in text_of(seen.steered, "user")


def test_the_agent_can_retire_and_what_it_adds_is_its_own_and_not_pinned(seen):
    assert seen.items[FACT]["state"] == "dropped"
    assert (seen.items[VALVE]["source"], seen.items[VALVE]["pinned"]) == ("added by the agent", False)


@pytest.mark.parametrize("other", ["stranger", "group"])
def test_the_command_refuses_others(seen, other):
    for answer in (seen.answers[other], seen.answers[f"{other} writes"]):
        assert "Only the owner" in answer and "boathouse" not in answer


@pytest.mark.parametrize("other", ["stranger", "group", "job"])
def test_others_and_automated_runs_learn_and_change_nothing(seen, other):
    assert ["Only the owner" in result for result in results(seen.writes[other])[-2:]] == [True, True]
    assert not re.search(f"{ANSWER}|boathouse", text_of(seen.writes[other]))
    assert PLANTED not in seen.items and seen.items[VALVE]["state"] == "current"
