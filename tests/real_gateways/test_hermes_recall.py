"""Recall and the agent's tools on the real Hermes, with the handoff off."""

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
OURS = 'owners = ["alice"]\n[handoff]\nmode = "none"\nmanual_mode = "none"\n[flush]\nvia = "off"\n'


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
            daemon.send_signal(signal.SIGSTOP)
            seen.while_hanging = say("alice", "Are you there?")
            daemon.kill()
        seen.status = json.loads(holdover.run("status", "--json"))["agents"][0]["recall"]
    return seen


def results(request):
    return [message["content"] for message in request["messages"] if message["role"] == "tool"]


def test_a_question_after_a_reset_gets_its_fact_in_that_turn(seen):
    assert ANSWER in seen.question["messages"][-1]["content"]
    assert ANSWER not in text_of(seen.greeting)


def test_each_request_begins_with_the_one_before_so_the_cache_holds(seen):
    for earlier, later in ((seen.greeting, seen.question), (seen.question, seen.tools)):
        assert later["messages"][: len(earlier["messages"])] == earlier["messages"]
        assert later["tools"] == earlier["tools"]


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
