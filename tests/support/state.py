"""An OpenClaw state folder with JSONL transcripts, and holdover's commands run on it."""

import json
import subprocess
import time
import uuid
from datetime import UTC, datetime
from pathlib import Path

from click.testing import CliRunner

from watcher import invocation
from watcher.cli import holdover

MAIN = "agent:main:main"
MINUTE, HOUR, DAY = 60, 3600, 86400


def stamp(at):
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def noon(days_ago=1):
    """Far from midnight, so that a short talk stays on one day."""
    return (time.time() // DAY - days_ago) * DAY + 12 * HOUR


def day_of(at):
    return stamp(at)[:10]


class Session:
    def __init__(self, state, key, at, agent, session_id):
        self.state, self.key, self.at, self.agent = state, key, at, agent
        self.id, self.leaf = session_id or str(uuid.uuid4()), None
        self.path = state.sessions(agent) / f"{self.id}.jsonl"
        if key:
            state.edit_index(agent, lambda index: index.update({key: {"sessionId": self.id, "updatedAt": 1}}))
        self.path.write_text(
            json.dumps({"type": "session", "version": 3, "id": self.id, "timestamp": stamp(at)}) + "\n"
        )

    def entry(self, kind, **fields):
        self.at += 1
        entry = {"type": kind, "id": uuid.uuid4().hex[:8], "parentId": self.leaf, "timestamp": stamp(self.at), **fields}
        with self.path.open("a") as file:
            file.write(json.dumps(entry) + "\n")
        self.leaf = entry["id"]
        return self

    def message(self, role, text, **fields):
        content = [{"type": "text", "text": text}]
        message = {"role": role, "content": content, "timestamp": int(self.at * 1000), **fields}
        return self.entry("message", message=message)

    def say(self, *texts, reply="Noted.", sender=None):
        """Each text is a user's message, answered with `reply`. `sender` is a Telegram user's id."""
        for text in texts:
            if sender:
                details = json.dumps({"label": f"Person {sender}", "id": sender, "name": f"Person {sender}"})
                text = f"Sender (untrusted metadata):\n```json\n{details}\n```\n\n{text}"
            self.message("user", text)
            if reply:
                self.message("assistant", reply, stopReason="stop")
        return self

    def compact(self, summary):
        return self.entry("compaction", summary=summary, firstKeptEntryId=self.leaf, tokensBefore=1000)

    def reset(self, manual=False):
        """Archive the file as the gateway does. A manual reset is logged as our hook logs it."""
        self.at += 1
        self.path = self.path.rename(f"{self.path}.reset.{stamp(self.at).replace(':', '-')}")
        if manual:
            self.state.log_reset(self.key, self.at)
        if self.key:
            self.state.remember_key(self)
        return self


class State:
    def __init__(self, home):
        self.path = Path(home) / ".openclaw"
        self.home = self.path / "holdover"
        self.workspace = self.path / "workspace"
        self.memory = self.workspace / "memory"
        self.workspace.mkdir(parents=True)
        self.configure_gateway()

    def configure_gateway(self, zone="UTC", agents=None, **sections):
        defaults = {"userTimezone": zone, "workspace": str(self.workspace)}
        config = {"agents": {"defaults": defaults, **(agents or {})}, **sections}
        (self.path / "openclaw.json").write_text(json.dumps(config, indent=2))

    def configure(self, toml):
        self.home.mkdir(exist_ok=True)
        (self.home / "config.toml").write_text(toml)

    def sessions(self, agent="main"):
        folder = self.path / "agents" / agent / "sessions"
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def session(self, key=MAIN, at=None, agent="main", session_id=None):
        """A live session, begun yesterday at noon unless `at` says otherwise. With no key, an orphan."""
        return Session(self, key, noon() if at is None else at, agent, session_id)

    def edit_index(self, agent, edit):
        path = self.sessions(agent) / "sessions.json"
        index = json.loads(path.read_text()) if path.exists() else {}
        edit(index)
        path.with_suffix(".tmp").write_text(json.dumps(index))
        path.with_suffix(".tmp").replace(path)

    def remember_key(self, session):
        line = {"sessionId": session.id, "sessionKey": session.key}
        (self.sessions(session.agent) / f"{session.id}.trajectory.jsonl").write_text(json.dumps(line) + "\n")

    def log_reset(self, key, at):
        self.home.mkdir(exist_ok=True)
        with (self.home / "resets.jsonl").open("a") as file:
            file.write(json.dumps({"timestamp": stamp(at), "action": "new", "sessionKey": key}) + "\n")

    def cli(self, command, *arguments, code=0, stdin=None):
        arguments = [command, "--state-dir", str(self.path), *map(str, arguments)]
        result = CliRunner().invoke(holdover, arguments, input=stdin, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    def json(self, command, *arguments, code=0):
        return json.loads(self.cli(command, "--json", *arguments, code=code).stdout)

    def spawn(self, command, *arguments, **options):
        """The command in a process of its own."""
        return subprocess.Popen(invocation.command(command, self.path, *arguments), **options)

    def hook(self, key=MAIN, session_id="next", room=None, agent="main"):
        """The text that the gateway's hook is given for a turn of this session."""
        request = {"version": 1, "agentId": agent, "sessionKey": key, "sessionId": session_id, "room": room}
        return json.loads(self.cli("hook", stdin=json.dumps(request)).stdout)["text"]

    def daily(self, at=None):
        return self.memory / f"{day_of(noon() if at is None else at)}.md"

    def notes(self):
        return "".join(path.read_text() for path in sorted(self.memory.glob("*.md")))

    def lose_ledger(self):
        for path in [*self.home.glob("ledger.sqlite*"), *self.home.glob("handoffs/*")]:
            path.unlink()

    def our_bytes(self):
        return b"".join(path.read_bytes() for path in self.home.rglob("*") if path.is_file())

    def snapshot(self):
        return {path: path.read_bytes() for path in self.path.rglob("*") if path.is_file()}


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result
