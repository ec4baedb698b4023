"""Three days with a real gateway and the real `holdover`. It only records; the tests judge."""

import json
import signal
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from tests.rig.holdover import Holdover, eventually
from tests.rig.model import Model, text_of
from tests.rig.openclaw import MAIN, OpenClaw
from tests.rig.script import Script, is_chat
from watcher.gateways.openclaw.hook import OpenClawHook
from watcher.gateways.openclaw.trust import trust_marks

# In this order because 2026.9.6 writes an empty summary when it compacts soon after an automatic reset.
RESETS = ("new", "idle", "sessions.reset", "daily")
AUTOMATIC = ("idle", "daily")
FAULTS = ("daemon hangs", "daemon and command hang", "command is gone", "ledger is garbage")
GROUP, STRANGER = "agent:main:telegram:group:-1001234", "agent:main:telegram:direct:4711"
GROUP_FACT = ("The book club meets at Café Luise on Thursday at 19:00.", "Café Luise")
JOB_FACT = ("The backups are on the server called Zeppelin.", "Zeppelin")
EDITED_BY_HAND = "memory/edited-by-hand.md"
QUESTION = "Where were we?"

# (what the user says, a word that only this fact has)
FACTS = {
    ("new", "running"): [("My daughter is allergic to cashews.", "cashews"), ("I live in Tromsø.", "Tromsø")],
    ("sessions.reset", "running"): [("My dog is called Biscotti.", "Biscotti"), ("I prefer oolong tea.", "oolong")],
    ("idle", "running"): [("My locker number is K-7731.", "K-7731"), ("My dentist is Dr. Okafor.", "Okafor")],
    ("daily", "running"): [("I work at Halvorsen Marine.", "Halvorsen"), ("My bicycle is a Brompton.", "Brompton")],
    ("new", "stopped"): [("My sister's name is Ingrid.", "Ingrid"), ("I play the bassoon.", "bassoon")],
    ("sessions.reset", "stopped"): [("I was born in Ljubljana.", "Ljubljana"), ("I never eat anchovies.", "anchovies")],
    ("idle", "stopped"): [("Our flight number is SK4417.", "SK4417"), ("We decided to paint the shed teal.", "teal")],
    ("daily", "stopped"): [("My landlord is Mr. Abernathy.", "Abernathy"), ("My car is a Volvo 240.", "Volvo")],
}
# Said by nobody, so only a carried summary can bring it into a request.
SUMMARIES = {
    ("idle", "running"): "The greenhouse gets polycarbonate panels.",
    ("daily", "running"): "The attic is insulated with hemp fibre.",
    ("idle", "stopped"): "The pond is lined with bentonite clay.",
    ("daily", "stopped"): "The terrace is paved with basalt slabs.",
}
SETTINGS = {
    "agents": {"defaults": {"userTimezone": "UTC", "compaction": {"keepRecentTokens": 1}}},
    "session": {"reset": {"mode": "daily", "atHour": 4, "idleMinutes": 600}},
}
# For each release, the user's hooks that a careless install would start or stop.
USERS_HOOKS = {
    "2026.3.13": {},
    "2026.7.35": {"hooks": {"internal": {"entries": {"command-logger": {"enabled": True}}}}},
    "2026.9.6": {"hooks": {"internal": {"enabled": True}}},
}


@dataclass
class Turn:
    request: dict  # the first that the model was sent
    receipt: dict  # the hook's record of its last call

    @property
    def system(self):
        return text_of(self.request, "system", "developer")


@dataclass
class Crossing:
    before: Turn  # the last of the episode that ended
    first: Turn


@dataclass
class Recording:
    release: str
    crossings: dict = field(default_factory=dict)
    faults: dict = field(default_factory=dict)
    others: dict = field(default_factory=dict)


class Scenario:
    def __init__(self, gateway, script):
        self.gateway, self.script, self.holdover = gateway, script, Holdover(gateway)
        self.seen = Recording(gateway.version)

    def install(self):
        config = self.gateway.config_path
        config.write_text("// Nora's gateway\n" + config.read_text())
        self.seen.config_before = config.read_text()
        self.holdover.run("install", "--yes", "--no-service")
        self.seen.config_installed = config.read_text()

    def play(self):
        with self.holdover.watching():
            self.cross_every_reset("running")
            words = [word for (_, daemon), facts in FACTS.items() if daemon == "running" for _, word in facts]
            eventually(lambda: all(word in self.notes() for word in words))
            self.seen.notes_by_daemon = self.notes()
        self.cross_every_reset("stopped")
        self.talk_elsewhere()
        for _ in range(2):
            self.holdover.run("run")
        self.seen.notes = self.notes()
        self.seen.status = json.loads(self.holdover.run("status", "--json"))
        self.reset_twice()
        self.edit_a_marked_file_by_hand()
        self.seen.marks = trust_marks(self.gateway.state, self.gateway.workspace)
        self.break_holdover()
        self.uninstall()

    def turn(self, text, key=MAIN, earlier=()):
        return self.first_of([*earlier, *self.gateway.say(text, key)])

    def first_of(self, requests):
        receipt = self.holdover.folder / "last-call.json"
        return Turn(next(filter(is_chat, requests)), json.loads(receipt.read_text()) if receipt.exists() else {})

    def cross_every_reset(self, daemon):
        day = self.gateway.now().date()
        self.agent_writes(f"memory/{day}.md")
        for reset in RESETS:
            if reset == "idle":
                self.write_again_after_a_flush(day, daemon)
            self.seen.crossings[reset, daemon] = self.cross(reset, daemon)

    def cross(self, reset, daemon):
        (early, _), (late, _) = FACTS[reset, daemon]
        self.turn(early)
        if reset in AUTOMATIC:
            self.script.summary = _summary(SUMMARIES[reset, daemon])
            self.gateway.say("/compact")
        before = self.turn(late)
        # After a bare /new, 2026.3.13 calls the model at once.
        return Crossing(before, self.turn(QUESTION, earlier=self.reset(reset)))

    def reset(self, reset, key=MAIN):
        """A round starts in the morning, idles until 21:00, then crosses 04:00 in less than the idle time."""
        if reset == "new":
            return self.gateway.say("/new", key)
        if reset == "sessions.reset":
            self.gateway.call("sessions.reset", key=key)
        elif reset == "idle":
            self.gateway.skip_to(_next(self.gateway.now(), 21))
        else:
            self.gateway.skip_to(_next(self.gateway.now(), 5))
        return []

    def agent_writes(self, path):
        file = self.gateway.workspace / path
        content = (file.read_text() if file.exists() else "") + "- A line from the agent.\n"
        self.script.expect(("write", {"path": path, "content": content}))
        self.turn("Go ahead.")

    def write_again_after_a_flush(self, day, daemon):
        if daemon == "stopped":
            self.holdover.run("run")
        eventually(lambda: FACTS["new", daemon][0][1] in self.notes())
        self.agent_writes(f"memory/{day}.md")

    def edit_a_marked_file_by_hand(self):
        self.agent_writes(EDITED_BY_HAND)
        with (self.gateway.workspace / EDITED_BY_HAND).open("a") as file:
            file.write("- A line from someone else.\n")
        self.agent_writes(EDITED_BY_HAND)

    def talk_elsewhere(self):
        self.seen.others["cron job"] = self.first_of(self.gateway.run_job(JOB_FACT[0]))
        self.seen.others["new direct chat"] = self.turn("Hello there.", STRANGER)
        self.seen.others["new group"] = self.turn(GROUP_FACT[0], GROUP)
        self.reset("sessions.reset", GROUP)
        self.seen.others["group after a reset"] = self.turn(QUESTION, GROUP)

    def reset_twice(self):
        self.reset("sessions.reset", GROUP)
        self.reset("new", GROUP)
        self.seen.after_two_resets = self.turn(QUESTION, GROUP)

    def break_holdover(self):
        hook = OpenClawHook(self.gateway.state, self.gateway.config_path)
        with self.holdover.watching() as daemon:
            daemon.send_signal(signal.SIGSTOP)
            self.seen.faults["daemon hangs"] = self.turn(QUESTION)
            hook.install(["/bin/sleep", "600"])
            self.seen.faults["daemon and command hang"] = self.turn(QUESTION)
            daemon.kill()
        hook.install([str(self.gateway.home / "gone")])
        self.seen.faults["command is gone"] = self.turn(QUESTION)
        self.holdover.run("install", "--yes", "--no-service")
        for file in [*self.holdover.folder.glob("ledger.sqlite*"), *self.holdover.folder.glob("handoffs/*")]:
            file.write_bytes(b"garbage" * 1000)
        self.seen.faults["ledger is garbage"] = self.turn(QUESTION)

    def uninstall(self):
        self.holdover.run("uninstall")
        self.seen.config_after = self.gateway.config_path.read_text()
        self.seen.after_uninstall = self.turn(QUESTION)
        self.seen.other_hooks_ran = {
            "command-logger": (self.gateway.state / "logs/commands.log").exists(),
            "session-memory": any(text.startswith("# Session:") for text in self._memory_files()),
        }

    def notes(self):
        return "\n".join(text for text in self._memory_files() if not text.startswith("# Session:"))

    def _memory_files(self):
        for file in sorted(self.gateway.workspace.glob("memory/*.md")):
            with suppress(FileNotFoundError):
                yield file.read_text()


def record(release, home):
    script, now = Script(""), datetime.now(UTC)
    days_ahead = (_next(now, 10) - now) / timedelta(days=1)
    with Model(script) as model:
        gateway = OpenClaw(release, home, model, SETTINGS | USERS_HOOKS[release], days_ahead)
        scenario = Scenario(gateway, script)
        scenario.install()
        with gateway:
            scenario.play()
    return scenario.seen


def _next(after, hour):
    moment = after.replace(hour=hour, minute=0, second=0, microsecond=0)
    return moment + timedelta(days=moment <= after)


def _summary(decision):
    """Newer gateways reject a summary that lacks one of these sections."""
    sections = ["Open TODOs", "Constraints/Rules", "Pending user asks", "Exact identifiers"]
    return f"## Decisions\n- {decision}\n" + "".join(f"\n## {section}\nNone.\n" for section in sections)
