"""Recall and the agent's tools on real OpenClaw, with the handoff off. Each release plays the conversation once."""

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
OURS = 'owners = ["5150", "nora!u@h"]\n[handoff]\nmode = "none"\nmanual_mode = "none"\n[flush]\nvia = "off"\n'
RECALL_OFF = "[recall]\nenabled = false\n"
BY_PROMPT = "2026.3.13"
CHANGING = re.compile(r"\d\d:\d\d(?::\d\d)?|[0-9a-f]{8}-[0-9a-f-]{27}|[0-9a-f]{32}")


def settings(channel_server):
    model = {"id": "claude-sonnet-4-5", "name": "m", "contextWindow": 200000, "maxTokens": 4096}
    is_irc = isinstance(channel_server, Irc)
    people = [Irc.id_of(person) if is_irc else str(person["id"]) for person in (NORA, STRANGER)]
    channel = {"dmPolicy": "allowlist", "allowFrom": people} | ({} if is_irc else {"streaming": {"mode": "off"}})
    channel |= {"groupPolicy": "open", "groups": {"*": {"requireMention": False}}}
    return {
        "models": {"providers": {"mock": {"api": "anthropic-messages", "models": [model]}}},
        "agents": {"defaults": {"model": {"primary": f"mock/{model['id']}"}, "userTimezone": "UTC"}},
        "tools": {"profile": "coding"},  # as the gateway's own set-up leaves it
        "session": {"dmScope": "per-channel-peer", "reset": {"mode": "daily", "atHour": 4}},
        "channels": {"irc" if is_irc else "telegram": channel_server.settings | channel},
    }


class Play:
    def __init__(self, gateway, channel):
        self.gateway, self.channel, self.holdover = gateway, channel, Holdover(gateway)
        self.seen = SimpleNamespace(release=gateway.version, sent={})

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
        is_hidden = self.gateway.version == "2026.9.6"
        model.reply.expect(
            *(("tool_call", {"id": tool, "args": args}) if is_hidden else (tool, args) for tool, args in calls)
        )
        before = len(model.requests)
        if person is None:
            self.gateway.say(text)
        else:
            self.channel.write(person, text, chat)
        self.seen.sent[name] = [request for request in model.requests[before:] if request.get("tools")][-1]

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
