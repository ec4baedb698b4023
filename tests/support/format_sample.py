"""Make the sample of the format that is about to be released: `python -m tests.support.format_sample v2`."""

import json
import os
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from itertools import count
from pathlib import Path

from tests.support.state import HOUR, MAIN, State
from watcher import clock

SAMPLES = Path(__file__).parents[2] / "fixtures/formats"
RELEASED = ("v1",)
MADE_AT = 1798199584
NOON = 1798027200  # two days earlier
SLUG = f"""# Session: 2026-12-23 17:00:00 UTC

- **Session Key**: {MAIN}
- **Session ID**: session-5
- **Source**: webchat

## Conversation Summary

user: I play the cello on Thursdays.
assistant: Noted.
"""
TALK = [
    ["My dog is called Biscotti."],
    ["I am allergic to penicillin.", "My locker is number 4471."],
    ["My car is a green Skoda."],
    ["My sister is called Ingeborg."],
    ["My boat is called Albatross.", "My landlord is called Fenwick."],
]


def live_through(state):
    """Every kind of record, block and file that a release can leave behind."""
    (state.path / "openclaw.json").write_text(json.dumps({"agents": {"defaults": {"userTimezone": "UTC"}}}))
    state.memory.mkdir()
    daily = state.daily(NOON)
    daily.write_text("# Their day\n- Bought stamps.\n")
    for n, said in enumerate(TALK):
        session = state.session(at=NOON + n * HOUR, session_id=f"session-{n}").say(*said).reset()
        os.utime(session.path, (session.at, session.at))
        os.utime(state.sessions() / f"{session.id}.trajectory.jsonl", (session.at, session.at))
        state.session(at=MADE_AT - 60, session_id="live")
        state.cli("run")
        if n == 0:
            state.cli("cleanup", "--older-than", "1d")
    state.cli("forget", "session-2", "--yes")
    state.cli("forget", "--match", "locker is number 4471", "--yes")
    state.cli("undo", next(c["id"] for c in state.json("log")["changes"] if c["summary"].endswith("session-3")))
    steer(state, daily)
    (slug := state.memory / "2026-12-23-1700.md").write_text(SLUG)
    os.utime(slug, (NOON + 5 * HOUR, NOON + 5 * HOUR))
    state.configure("[memory]\nlong_term = true\n")
    for command in ("merge", "--all"), ("pause",), ("resume",), ("run",):
        state.cli(*command)
    state.hook(session_id="live")


def steer(state, daily):
    def id_of(word):
        return state.json("memory", word)["items"][0]["id"]

    state.cli("pin", id_of("Albatross"))
    daily.write_text(daily.read_text().replace("Albatross", "Petrel"))
    state.cli("retire", id_of("Fenwick"))
    state.cli("done", id_of("Biscotti"))
    state.cli("undo")
    state.cli("remember", "The spare key hangs behind the boathouse door.")


def make(version):
    if version in RELEASED:
        sys.exit(f"{version} is released, so its sample is never made again.")
    ticks = count((MADE_AT - 30) * 1000)
    clock.now = lambda: next(ticks)
    with tempfile.TemporaryDirectory() as home:
        state = State(home)
        live_through(state)
        with closing(sqlite3.connect(state.home / "ledger.sqlite", isolation_level=None)) as ledger:
            ledger.execute("UPDATE meta SET value = replace(value, ?1, '/srv/example') WHERE instr(value, ?1)", (home,))
            ledger.execute("VACUUM")
        shutil.rmtree(SAMPLES / version, ignore_errors=True)
        shutil.copytree(
            state.path, SAMPLES / version, ignore=shutil.ignore_patterns("*.lock", "last-call.json", "search.sqlite*")
        )


if __name__ == "__main__":
    make(sys.argv[1])
