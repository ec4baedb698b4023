"""One conversation with the real Hermes, played once. Each test looks at what the model was sent at one point of it."""

import json
from types import SimpleNamespace

import pytest

from processors.turns import HANDOFF_TITLE
from tests.rig.hermes import CHANNEL, Hermes
from tests.rig.holdover import Holdover, eventually
from tests.rig.model import Model, text_of

pytestmark = pytest.mark.gateway

HOUR = 3600
SETTINGS = """\
session_reset: {mode: both, idle_minutes: 120, at_hour: 4, notify: false}
compression: {protect_first_n: 0, protect_last_n: 2, in_place: false}
hooks: {}  # none yet"""
OURS = 'owners = ["alice"]\n[flush]\nquiet_minutes = 0\n'
FACTS = {"alice": "Biscotti", "bob": "Nimbus", "group": "Thursdays", "terminal": "anvil"}


def reply(request):
    if not request.get("tools"):
        return "## Goal\nChat about the weather."
    return "Noted."


class Play:
    def __init__(self, gateway):
        self.gateway, self.holdover, self.sent = gateway, Holdover(gateway), {}
        self.seen = SimpleNamespace(sent=self.sent)

    def say(self, name, sender, text="Hello again.", **options):
        self.sent[name] = self.gateway.say(sender, text, **options)[0]

    def configure(self, extra=""):
        (self.holdover.folder / "config.toml").write_text(OURS + extra)

    def notes(self):
        return "".join(path.read_text() for path in self.holdover.folder.glob("memory/*.md"))

    def skip_to_hour(self, hour):
        self.gateway.skip((hour * HOUR - self.gateway.now()) % (24 * HOUR))

    def fail_first_call(self):
        self.gateway.command("alice", "/new")
        self.gateway.model.reply = lambda request: 400
        assert self.gateway.command("alice", "Hello?")
        self.gateway.model.reply = reply

    def talk_and_retry(self):
        gateway = self.gateway
        self.say("first ever", "alice", "My dog is called Biscotti.")
        gateway.say("bob", "My cat is called Nimbus.")
        gateway.say("alice", "Remember that our club meets on Thursdays.", to=CHANNEL)
        gateway.chat("My laptop is called anvil.")
        with self.holdover.watching():
            gateway.say("alice", "I am allergic to walnuts.")
            self.seen.daemon_noted = eventually(lambda: "walnuts" in self.notes())
        gateway.say("alice", "/retry")
        gateway.say("alice", "My bike is purple.")
        gateway.command("alice", "/undo")
        self.holdover.run("run")
        self.seen.notes = self.notes()

    def reset_by_hand(self):
        gateway = self.gateway
        gateway.command("alice", "/new")
        self.say("new", "alice")
        self.say("second turn", "alice", "How are you?")
        gateway.command("alice", "/title second")
        self.fail_first_call()
        self.say("retried", "alice", "/retry")
        self.fail_first_call()
        self.say("merged", "alice", "Are you there?")
        self.say("recovered", "alice", "Good.")
        self.say("after recovery", "alice", "Thanks.")
        gateway.command("alice", "/resume second")
        self.say("resumed", "alice", "My vet is called Okafor.")
        gateway.command("alice", "/new")
        self.say("new after resume", "alice")

    def reset_by_itself(self):
        self.gateway.skip(3 * HOUR)
        self.say("idle", "alice")
        self.say("bob", "bob")
        self.say("group", "alice", to=CHANNEL)
        self.say("stranger", "carol")
        self.sent["terminal"] = self.gateway.chat("Hello again.")[0]
        self.sent["terminal continued"] = self.gateway.chat("And again.", "--continue")[0]
        self.skip_to_hour(3.5)
        self.gateway.say("alice", "Good night.")
        self.gateway.skip(HOUR)
        self.say("daily", "alice")

    def compress(self):
        for day in ("Monday", "Tuesday", "Wednesday", "Friday"):
            self.gateway.say("alice", f"Tell me about {day}. " + "It rained all day long. " * 15)
        self.gateway.command("alice", "/compress")
        self.say("compressed", "alice")

    def try_each_mode(self):
        for mode in ("summary", "last_n", "notice", "none"):
            self.configure(f'[handoff]\nmanual_mode = "{mode}"\n')
            self.gateway.command("bob", "/new")
            self.say(f"mode {mode}", "bob", f"Now in mode {mode}.")

    def overflow(self):
        self.configure('[handoff]\nmanual_mode = "last_n"\n')
        for number in range(4):
            self.gateway.say("carol", f"Verse {number}: " + "la di da " * 400)
        self.gateway.command("carol", "/new")
        self.say("long", "carol")


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    with Model(reply) as model:
        gateway = Hermes(tmp_path_factory.mktemp("a home"), model, SETTINGS, movable_clock=True)
        play, config = Play(gateway), gateway.config_path.read_bytes()
        play.skip_to_hour(9)
        play.holdover.run("install", "--yes", "--no-service")
        play.configure()
        with gateway:
            for act in (play.talk_and_retry, play.reset_by_hand, play.reset_by_itself):
                act()
            for act in (play.compress, play.try_each_mode, play.overflow):
                act()
        play.holdover.run("run")
        play.seen.status = json.loads(play.holdover.run("status", "--episodes", "--json"))
        play.seen.final_notes = play.notes()
        play.holdover.run("uninstall")
        play.seen.configs = config, gateway.config_path.read_bytes()
    return play.seen


def said(played, name):
    return text_of(played.sent[name])


@pytest.mark.parametrize(
    ("name", "cause"), [("new", "with /new"), ("idle", "after being idle"), ("daily", "by the daily reset")]
)
def test_the_facts_are_in_the_first_request_after_a_reset(played, name, cause):
    first_message = text_of(played.sent[name], "user")
    assert first_message.startswith("Hello again.")
    assert all(text in first_message for text in (HANDOFF_TITLE, cause, "Biscotti", "walnuts"))
    assert "purple" not in first_message


@pytest.mark.parametrize("name", ["second turn", "resumed", "terminal continued", "after recovery"])
def test_the_handoff_is_not_sent_twice(played, name):
    assert said(played, name).count(HANDOFF_TITLE) == 1


def test_the_first_session_gets_no_handoff(played):
    assert HANDOFF_TITLE not in said(played, "first ever") + said(played, "stranger")


def test_a_session_that_compression_split_gets_no_new_handoff(played):
    assert "Chat about the weather" in said(played, "compressed")
    assert HANDOFF_TITLE not in played.sent["compressed"]["messages"][-1]["content"]


@pytest.mark.parametrize("name", ["bob", "group", "terminal", "stranger"])
def test_a_request_holds_nothing_of_another_conversation(played, name):
    assert [whose for whose, fact in FACTS.items() if fact in said(played, name)] == [name] * (name in FACTS)
    assert [whose for whose, fact in FACTS.items() if fact in said(played, "idle")] == ["alice"]


@pytest.mark.parametrize("name", ["retried", "recovered"])
def test_a_failed_first_call_is_recovered(played, name):
    assert said(played, name).count(HANDOFF_TITLE) == 1
    assert "Biscotti" in said(played, name)


def test_hermes_merges_the_message_after_a_failed_call_so_that_no_hook_can_add_to_it(played):
    assert text_of(played.sent["merged"], "user") == "Hello?\n\nAre you there?"


def test_what_is_said_in_a_resumed_session_reaches_the_next(played):
    assert "Okafor" in said(played, "new after resume")


def test_a_retry_duplicates_no_note(played):
    assert played.daemon_noted
    assert played.notes.count("walnuts") == played.final_notes.count("walnuts") == 1


def test_notes_hold_only_the_owners_talk_and_nothing_undone(played):
    assert [whose for whose, fact in FACTS.items() if fact in played.final_notes] == ["alice", "terminal"]
    assert "purple" not in played.final_notes


def test_each_mode_arrives(played):
    assert "Nimbus" in said(played, "mode summary")
    assert "Now in mode summary" in said(played, "mode last_n")
    assert HANDOFF_TITLE in said(played, "mode notice")
    assert "Nimbus" not in said(played, "mode notice")
    assert HANDOFF_TITLE not in said(played, "mode none")


def test_a_long_handoff_passes_whole(played):
    handoff = text_of(played.sent["long"], "user").removeprefix("Hello again.\n\n")
    assert handoff.startswith(HANDOFF_TITLE)
    assert handoff.endswith("this handoff still holds.")
    assert 5000 < len(handoff) <= 10_000


def test_status_shows_the_last_delivery(played):
    assert played.status["hook_installed"]
    assert played.status["agents"][0]["last_handoff"]["session_key"] == "agent:main:irc:dm:carol"


def test_uninstall_gives_the_config_back(played):
    before, after = played.configs
    assert before == after
