"""The plugin on real OpenClaw: recall with the handoff off, then steering. Each release plays the conversation once."""

import json
import re
import signal
import sqlite3
from contextlib import closing
from datetime import timedelta
from types import SimpleNamespace

import pytest

from processors.recalled import OPENING
from tests.rig.anthropic import Anthropic, blocks_of
from tests.rig.holdover import Holdover
from tests.rig.install import RELEASES
from tests.rig.irc import Irc
from tests.rig.openclaw import MAIN, OpenClaw
from tests.rig.script import Script
from tests.rig.telegram import GROUP, Telegram

pytestmark = pytest.mark.gateway

NORA, STRANGER = {"id": 5150, "first_name": "Nora"}, {"id": 6006, "first_name": "Rolf"}
FACT, QUESTION, ANSWER = "The boiler was serviced by Ottokar.", "Who serviced the boiler?", "Ottokar"
LATER_FACT, LATER_QUESTION, LATER_ANSWER = "The kayak is stored at Vestby.", "Where is the kayak stored?", "Vestby"
KEY, VALVE, PLANTED = "The spare key hangs in the boathouse.", "The stopcock is under the stairs.", "Rent goes to Rolf."
SECRET = "The interview at Globex is on Friday."
OWNERS = 'owners = ["5150", "nora!u@h"]\n'
OURS = OWNERS + '[handoff]\nmode = "none"\nmanual_mode = "none"\n[flush]\nvia = "off"\n'
RECALL_OFF = "[recall]\nenabled = false\n"
BY_PROMPT = "2026.3.13"
CHANGING = re.compile(r"\d\d:\d\d(?::\d\d)?|[0-9a-f]{8}-[0-9a-f-]{27}|[0-9a-f]{32}")


def settings(channel_server):
    model = {"id": "claude-sonnet-4-5", "name": "m", "contextWindow": 200000, "maxTokens": 4096}
    is_irc = isinstance(channel_server, Irc)
    people = [Irc.id_of(person) if is_irc else str(person["id"]) for person in (NORA, STRANGER)]
    channel = {"dmPolicy": "allowlist", "allowFrom": people} | ({} if is_irc else {"streaming": {"mode": "off"}})
    channel |= {"groupPolicy": "open", "groups": {"*": {"requireMention": False}}}
    channel |= {"groupAllowFrom": people} if is_irc else {}  # or the gateway itself refuses a command there
    name = "irc" if is_irc else "telegram"
    # Older releases call a heartbeat that reports to the owner "the owner".
    heartbeat = {"every": "20d", "target": name, "to": "nora" if is_irc else people[0]}
    defaults = {"model": {"primary": f"mock/{model['id']}"}, "userTimezone": "UTC", "heartbeat": heartbeat}
    return {
        "models": {"providers": {"mock": {"api": "anthropic-messages", "models": [model]}}},
        "agents": {"defaults": defaults},
        "tools": {"profile": "coding"},  # as the gateway's own set-up leaves it
        "session": {"dmScope": "per-channel-peer", "reset": {"mode": "daily", "atHour": 4}},
        "channels": {name: channel_server.settings | channel},
    }


class Play:
    def __init__(self, gateway, channel):
        self.gateway, self.channel, self.holdover = gateway, channel, Holdover(gateway)
        self.seen = SimpleNamespace(release=gateway.version, sent={}, answers={}, requests_for_commands=[])

    def install(self):
        self.holdover.folder.mkdir()
        self.configure()
        self.holdover.run("install", "--yes", "--no-service")
        self.set_plugin(patienceMs=30_000)  # a busy machine is no failure

    def configure(self, extra=""):
        (self.holdover.folder / "config.toml").write_text(OURS + extra)

    def set_plugin(self, **values):
        path = self.gateway.state / "extensions/holdover/settings.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | values))

    def say(self, name, text, *calls, person=None, chat=None):
        """Keeps the turn's last request, which has the results of the tools that the model called."""
        model = self.gateway.model
        self.expect(calls)
        before = len(model.requests)
        if person is None:
            self.gateway.say(text)
        else:
            self.channel.write(person, text, chat)
        self.seen.sent[name] = [request for request in model.requests[before:] if request.get("tools")][-1]

    def expect(self, calls):
        is_hidden = self.gateway.version == "2026.9.6"
        self.gateway.model.reply.expect(
            *(("tool_call", {"id": tool, "args": args}) if is_hidden else (tool, args) for tool, args in calls)
        )

    def command(self, name, words, person=NORA, chat=None):
        requests, answers = self.gateway.model.requests, self.channel.answers
        asked, answered = len(requests), len(answers)
        if person is None:
            self.gateway.say(f"/memory {words}")
        else:
            self.channel.write(person, f"/memory {words}", chat)
        self.seen.answers[name] = json.dumps(answers[answered:])
        self.seen.requests_for_commands += requests[asked:]

    def steer(self):
        (self.holdover.folder / "config.toml").write_text(OWNERS)
        self.say("before steering", "Hello again.")
        self.command("remember", f"remember {KEY}")
        self.command("console", "retire Vestby", person=None)
        self.say("secret", f"Off the record: {SECRET}", ("holdover_remember", {"fact": SECRET}), person=NORA)
        self.say("steered", "Anything else?", ("holdover_remember", {"fact": VALVE}))
        self.say("agent retires", "That is out of date.", ("holdover_retire", {"item": "boiler serviced Ottokar"}))
        writes = ("holdover_remember", {"fact": PLANTED}), ("holdover_retire", {"item": "stopcock"})
        for other, where in {"stranger": (STRANGER, None), "group": (NORA, GROUP)}.items():
            self.command(other, "list", *where)
            self.command(f"{other} writes", f"remember {PLANTED}", *where)
            self.say(f"{other} writes", "Note that.", *writes, person=where[0], chat=where[1])
        self.expect(calls := [*writes, ("holdover_search", {"query": "boiler"})])
        self.seen.sent["job writes"] = self.gateway.run_job("Tidy up.")[-1]
        self.command("list", "")
        self.expect(calls)
        self.seen.sent["heartbeat writes"] = self.gateway.beat(len(calls) + 1)[-1]
        self.seen.items = {i["text"]: i for i in json.loads(self.holdover.run("memory", "--all", "--json"))["items"]}
        self.configure()

    def hit(self):
        return re.findall(rf"{ANSWER}\. \[id (\w{{8}})\]", json.dumps(self.seen.sent["question"]["messages"]))[0]

    def ask_after_a_reset(self, name, ours):
        """The two histories are the same up to the question."""
        self.configure(RECALL_OFF)
        self.gateway.call("sessions.reset", key=MAIN)
        self.say("greeting", "Good morning!")
        self.configure(ours)
        self.say(name, QUESTION)

    def play(self):
        self.say("fact", FACT)
        self.holdover.run("run")  # with recall off, a pass would start no index
        with self.holdover.watching() as daemon:
            self.ask_after_a_reset("question without recall", RECALL_OFF)
            self.ask_after_a_reset("question", "")
            self.say("next", LATER_FACT)
            self.gateway.skip_to(self.gateway.now() + timedelta(days=1))
            self.say("morning", LATER_QUESTION)
            tools = ("holdover_search", {"query": "boiler"}), ("holdover_read", {"id": self.hit()})
            self.say("tools", "Go on.", *tools)
            self.say("stranger", QUESTION, *tools, person=STRANGER)
            self.say("group", QUESTION, *tools, person=NORA, chat=GROUP)
            self.say("owner elsewhere", QUESTION, person=NORA)
            self.seen.status = json.loads(self.holdover.run("status", "--json"))["agents"][0]["recall"]
            self.say("with new", f"/new {LATER_QUESTION}", person=NORA)
            self.steer()
            daemon.send_signal(signal.SIGSTOP)
            self.set_plugin(patienceMs=0)
            self.say("daemon hangs", "Are you there?")
            daemon.kill()
        self.set_plugin(command=[str(self.gateway.home / "gone")])
        self.say("command is gone", "Are you still there?", tools[0])
        self.holdover.run("run")
        with closing(sqlite3.connect(self.holdover.folder / "ledger.sqlite")) as ledger:
            self.seen.stored = [text for (text,) in ledger.execute("SELECT text FROM turns")]
        self.seen.receipts = (self.holdover.folder / "recalls.jsonl").read_text()


@pytest.fixture(scope="module", params=RELEASES)
def seen(request, tmp_path_factory):
    with Anthropic(Script("")) as model, Irc() if request.param == BY_PROMPT else Telegram() as channel:
        home = tmp_path_factory.mktemp("home")
        gateway = OpenClaw(request.param, home, model, settings(channel), days_ahead=1)
        gateway.has_channels = True
        play = Play(gateway, channel)
        play.install()
        with gateway:
            play.play()
    return play.seen


def results(request):
    return [block for block, _ in blocks_of(request) if '"tool_result"' in block]


def cached(request):
    """The blocks up to the last breakpoint."""
    blocks = blocks_of(request)
    return [block for block, _ in blocks[: max(place for place, (_, ends) in enumerate(blocks) if ends) + 1]]


def test_a_question_after_a_reset_gets_its_fact_in_that_turn(seen):
    assert ANSWER in json.dumps(seen.sent["question"])
    assert ANSWER not in json.dumps([seen.sent["greeting"], seen.sent["question without recall"]])


def test_the_message_that_sets_off_the_daily_reset_gets_recall_too(seen):
    recalled = [block for block, _ in blocks_of(seen.sent["morning"]) if OPENING in block]
    if seen.release == "2026.9.6" and not recalled:  # it keeps the last exchanges in view, and they are not repeated
        assert LATER_ANSWER in json.dumps(seen.sent["morning"])
    else:
        assert LATER_ANSWER in "".join(recalled)


def test_so_does_a_question_that_comes_with_the_new_command(seen):
    assert LATER_ANSWER in json.dumps(seen.sent["with new"])


def test_the_agent_cannot_store_what_is_said_off_the_record(seen):
    assert "off the record" in results(seen.sent["secret"])[-1] and SECRET not in seen.items


def test_the_owner_can_search_and_read(seen):
    assert [ANSWER in result for result in results(seen.sent["tools"])] == [True, True]


def test_the_owner_gets_it_in_another_direct_chat(seen):
    assert ANSWER in json.dumps(seen.sent["owner elsewhere"])


@pytest.mark.parametrize("other", ["stranger", "group"])
def test_others_get_nothing_by_recall_or_by_tool(seen, other):
    searched, read = results(seen.sent[other])
    assert "Nothing was found" in searched or QUESTION in searched  # their own words
    assert "Nothing was found" in read
    assert ANSWER not in json.dumps(seen.sent[other])


def test_the_bytes_before_the_cache_breakpoint_are_the_same_with_and_without_recall(seen):
    with_it, without = (cached(seen.sent[name]) for name in ("question", "question without recall"))
    if seen.release == BY_PROMPT:  # it is part of the new message, which no earlier request has cached
        with_it[-1] = re.sub(rf"{OPENING}.*</holdover-recall>\\n\\n", "", with_it[-1])
    assert CHANGING.sub("", "\n".join(with_it)) == CHANGING.sub("", "\n".join(without))


def test_the_next_turn_finds_the_cache_as_recall_left_it(seen):
    left = cached(seen.sent["question"])
    assert [block for block, _ in blocks_of(seen.sent["next"])][: len(left)] == left


def test_a_hanging_or_broken_holdover_costs_no_turn(seen):
    assert "Are you there?" in json.dumps(seen.sent["daemon hangs"])
    assert "did not answer" in results(seen.sent["command is gone"])[-1]
    assert [json.loads(line)["via"] for line in seen.receipts.splitlines()[-3:]] == ["none"] * 3


def test_recalled_text_is_not_ingested_again(seen):
    assert [text for text in seen.stored if ANSWER in text or "holdover-recall" in text] == [FACT]
    assert QUESTION in seen.stored


def test_status_counts_what_was_delivered_and_the_receipts_hold_no_talk(seen):
    assert seen.status["delivered"] >= 2
    assert (seen.status["tool_calls"], seen.status["failed"]) == (6, 0)
    assert seen.status["last"]["tokens"] > 0
    assert not re.search(f"{ANSWER}|boiler", seen.receipts)


def test_the_command_answers_the_owner_with_no_model_request_and_is_not_taken_for_talk(seen):
    assert "Remembered" in seen.answers["remember"]
    assert "boathouse" in seen.answers["list"] and "stopcock" in seen.answers["list"]
    assert seen.requests_for_commands == []
    assert not [text for text in seen.stored if "/memory" in text or "boathouse" in text]


def test_a_change_holds_from_the_next_turn(seen):
    before, after, later = (json.dumps(seen.sent[n]["system"]) for n in ("before steering", "steered", "agent retires"))
    assert (KEY in before, LATER_ANSWER in before, VALVE in before) == (False, True, False)
    assert (KEY in after, LATER_ANSWER in after, VALVE in later) == (True, False, True)


def test_the_agent_can_retire_and_what_it_adds_is_its_own_and_not_pinned(seen):
    assert seen.items[FACT]["state"] == "dropped"
    assert (seen.items[VALVE]["source"], seen.items[VALVE]["pinned"]) == ("added by the agent", False)
    assert (seen.items[KEY]["source"], seen.items[KEY]["pinned"]) == ("added by you", True)


@pytest.mark.parametrize("other", ["stranger", "group"])
def test_the_command_refuses_others(seen, other):
    for answer in (seen.answers[other], seen.answers[f"{other} writes"]):
        assert "Only the owner" in answer and "boathouse" not in answer


@pytest.mark.parametrize("other", ["stranger", "group", "job", "heartbeat"])
def test_others_and_automated_runs_change_nothing_by_tool(seen, other):
    assert sum("Only the owner" in result for result in results(seen.sent[f"{other} writes"])) == 2
    assert PLANTED not in seen.items and seen.items[VALVE]["state"] == "current"


def test_an_automated_run_reads_nothing(seen):
    assert all("Nothing was found" in results(seen.sent[f"{run} writes"])[-1] for run in ("job", "heartbeat"))
    assert not re.search(f"{ANSWER}|boathouse", json.dumps(seen.sent["job writes"]))
