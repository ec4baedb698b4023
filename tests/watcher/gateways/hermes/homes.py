"""A Hermes home with the real schema, and sessions written as Hermes writes them."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.rig.captures import CAPTURES
from tests.support.state import State, noon

ALICE = "agent:main:irc:dm:alice"
SUMMARY = "[CONTEXT COMPACTION — REFERENCE ONLY] Left out.\n## Goal\n{}\n\n--- END OF CONTEXT SUMMARY ---"


class Session:
    def __init__(self, hermes, key, source, user, parent, config):
        self.hermes, self.key, self.user = hermes, key, user
        self.id = f"session-{hermes.sql('SELECT count(*) + 1 FROM sessions')[0][0]}"
        hermes.sql(
            "INSERT INTO sessions (id, source, user_id, session_key, parent_session_id, model_config, started_at)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(self.id, source, user, key, parent and parent.id, config and json.dumps(config), hermes.tick()),
        )

    def add(self, role, content, at=None, **columns):
        row = {
            "session_id": self.id,
            "role": role,
            "content": content,
            "timestamp": at or self.hermes.tick(),
            **columns,
        }
        self.hermes.sql(f"INSERT INTO messages ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", *row.values())
        return self.update("message_count = message_count + 1")

    def say(self, *texts, reply="Noted."):
        for text in texts:
            self.add("user", text).add("assistant", reply)
        return self

    def update(self, assignments, *values):
        self.hermes.sql(f"UPDATE sessions SET {assignments} WHERE id = ?", *values, self.id)
        return self

    def end(self, reason="session_reset"):
        return self.update("ended_at = ?, end_reason = ?", self.hermes.tick(), reason)

    def resume(self):
        return self.update("ended_at = NULL, end_reason = NULL")

    def active(self):
        query = "SELECT role, content, timestamp FROM messages WHERE session_id = ? AND active ORDER BY id"
        rows = []
        for role, content, at in self.hermes.sql(query, self.id):
            if role == "user" and rows and rows[-1][0] == "user":  # Hermes joins these when it loads a history
                rows[-1] = (role, f"{rows[-1][1]}\n\n{content}", rows[-1][2])
            else:
                rows.append((role, content, at))
        return rows

    def branch(self, pace=0.001):
        branch = self.end().hermes.session(parent=self, config={"_branched_from": self.id})
        for role, content, _ in self.active():
            branch.add(role, content, self.hermes.tick(pace))
        return branch

    def undo(self):
        last = "SELECT max(id) FROM messages WHERE session_id = ?1 AND role = 'user' AND active"
        self.hermes.sql(f"UPDATE messages SET active = 0 WHERE session_id = ?1 AND id >= ({last})", self.id)
        return self.update("rewind_count = rewind_count + 1")

    def retry(self, reply="Noted again."):
        *kept, (_, question, _), _ = self.active()
        self.hermes.sql("DELETE FROM messages WHERE session_id = ?", self.id)
        self.update("message_count = 0")
        for row in kept:
            self.add(*row)
        return self.say(question, reply=reply)

    def compact(self, summary, into=None, keeps_times=True):
        """The last exchange is copied after the summary: in place, or into the row that continues this one."""
        tail, now = self.active()[-2:], self.hermes.tick()
        if not into:
            self.hermes.sql("UPDATE messages SET active = 0, compacted = 1 WHERE session_id = ? AND active", self.id)
        target = (into or self).add("assistant", SUMMARY.format(summary), now)
        for place, (role, content, at) in enumerate(tail, 1):
            target.add(role, content, at if keeps_times else now + place * 1e-6)
        return target

    def split(self, summary):
        self.end("compression")
        return self.compact(summary, into=self.hermes.session(None, user=None, parent=self))


class HermesHome(State):
    def __init__(self, home, empty=True):
        self.path = Path(home) / ".hermes"
        self.home = self.workspace = self.path / "holdover"
        self.memory, self.config = self.home / "memory", self.path / "config.yaml"
        self.now = noon()
        shutil.copytree(CAPTURES / "hermes-0.19.0", self.path)
        if empty:
            self.sql("DELETE FROM messages")
            self.sql("DELETE FROM sessions")

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.path / "state.db", isolation_level=None)) as database:
            return database.execute(statement, values).fetchall()

    def tick(self, seconds=1):
        self.now += seconds
        return self.now

    def session(self, key=ALICE, source="irc", user="alice", parent=None, config=None):
        return Session(self, key, source, user, parent, config)

    def terminal(self, source="cli", **options):
        return self.session(None, source, None, **options)

    def request(self, session, *history):
        history = history or [{"role": "user", "content": "Hello."}]
        extra = {"conversation_history": history, "is_first_turn": len(history) == 1}
        return json.dumps({"hook_event_name": "pre_llm_call", "session_id": session.id, "extra": extra})

    def hook(self, session, *history):
        """The text that Hermes is given for a turn of this session."""
        return json.loads(self.cli("hook", stdin=self.request(session, *history)).stdout).get("context", "")

    def shown(self, name, role="user"):
        return [
            entry["text"] for entry in self.json("show", name)["entries"] if entry.get("role", entry["type"]) == role
        ]

    def episodes(self):
        return {episode["session"]: episode for episode in self.json("status", "--episodes")["agents"][0]["episodes"]}
