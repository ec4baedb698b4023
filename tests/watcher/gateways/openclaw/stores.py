"""Builds OpenClaw transcripts and stores for tests."""

import json
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import zstandard

from processors.turns import Turn
from tests.rig.captures import copy_capture, editing
from watcher.gateways import open_gateway
from watcher.gateways.base import Branch

START = 1_773_360_000_000
MAIN = "agent:main:main"
DATABASE = "agents/main/agent/openclaw-agent.sqlite"


def iso(at):
    return datetime.fromtimestamp(at / 1000, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def block(label, /, **payload):
    return f"{label}\n```json\n{json.dumps(payload, indent=2)}\n```\n\n"


def telegram(sender_id, name="Ana", **more):
    info = block("Conversation info (untrusted metadata):", message_id="7", sender_id=sender_id, sender=name, **more)
    return info + block("Sender (untrusted metadata):", label=name, id=sender_id, name=name)


class Chat:
    """A transcript that grows by one second an entry."""

    def __init__(self, session_id="s1"):
        self.entries = [{"type": "session", "version": 3, "id": session_id, "timestamp": iso(START)}]
        self.leaf = None

    @property
    def now(self):
        return START + 1000 * len(self.entries)

    def add(self, kind, **fields):
        entry = {"type": kind, "id": f"e{len(self.entries)}", "parentId": self.leaf, "timestamp": iso(self.now)}
        self.entries.append(entry | fields)
        self.leaf = self.entries[-1]["id"]
        return self

    def message(self, role, content, **fields):
        return self.add("message", message={"role": role, "content": content, "timestamp": self.now} | fields)

    def user(self, content, **fields):
        return self.message("user", content, **fields)

    def reply(self, text, **fields):
        return self.message("assistant", [{"type": "text", "text": text}], **({"stopReason": "stop"} | fields))

    def call(self, call_id, name, **arguments):
        return self.message("assistant", [{"type": "toolCall", "id": call_id, "name": name, "arguments": arguments}])

    def result(self, call_id, text, **fields):
        return self.message("toolResult", [{"type": "text", "text": text}], toolCallId=call_id, **fields)

    def at(self, leaf):
        self.leaf = leaf
        return self

    def lines(self):
        return [json.dumps(entry, separators=(",", ":")).encode() + b"\n" for entry in self.entries]

    def data(self):
        return b"".join(self.lines())


class State:
    """A state folder and the gateway that reads it."""

    def __init__(self, folder, config=None):
        self.folder = Path(folder)
        self.sessions = self.folder / "agents/main/sessions"
        self.sessions.mkdir(parents=True, exist_ok=True)
        if config is not None:
            (self.folder / "openclaw.json").write_text(json.dumps(config))
        self.gateway = open_gateway(self.folder)

    @classmethod
    def captured(cls, release, home):
        return cls(copy_capture(release, home))

    @property
    def agent(self):
        return self.gateway.agents()[0]

    def write(self, content, name="s1.jsonl"):
        path = self.sessions / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.data() if isinstance(content, Chat) else content)
        return path

    def sources(self):
        return list(self.gateway.sources(self.agent))

    def source(self, ending):
        [found] = [source for source in self.sources() if source.name.endswith(ending)]
        return found

    def read(self, ending="s1.jsonl", cursor=""):
        return list(self.gateway.read(self.agent, self.source(ending), cursor))

    def records(self, content):
        self.write(content)
        return self.read()

    @contextmanager
    def database(self):
        with editing(self.folder / DATABASE) as database:
            yield database

    def insert(self, chat, key, compress=False, current=True, **columns):
        """Store a chat in the captured schema, or store what it has gained."""
        session_id = chat.entries[0]["id"]
        window = {"session_id": session_id, "session_key": key, "created_at": START, "updated_at": START} | columns
        with self.database() as database:
            database.execute("PRAGMA ignore_check_constraints = ON")
            database.execute(
                "INSERT OR IGNORE INTO session_nodes (session_key, current_session_id, entry_json, updated_at)"
                " VALUES (?, ?, '{}', ?)",
                (key, session_id if current else "successor", START),
            )
            places = ", ".join("?" * len(window))
            database.execute(
                f"INSERT OR IGNORE INTO session_windows ({', '.join(window)}) VALUES ({places})", list(window.values())
            )
            database.executemany(
                "INSERT OR IGNORE INTO transcript_events (session_id, seq, event_json, event_zstd, created_at)"
                " VALUES (?, ?, ?, ?, ?)",
                [
                    (session_id, seq, *((None, zstandard.compress(line)) if compress else (line.decode(), None)), START)
                    for seq, line in enumerate(chat.lines())
                ],
            )


def only(kind, records):
    return [record for record in records if isinstance(record, kind)]


def texts(records):
    return [turn.text for turn in only(Turn, records)]


def active_texts(records):
    """What a store would hold after these records."""
    active = {branch.id: branch.active for branch in only(Branch, records)}
    return list({turn.id: turn.text for turn in only(Turn, records) if active.get(turn.id, True)}.values())
