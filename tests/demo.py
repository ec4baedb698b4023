"""`make demo`: run the real pipeline on a temporary copy of a captured gateway state.

`python -m tests.demo RELEASE` picks another capture.
"""

import json
import os
import subprocess
import sys
import tempfile
from datetime import datetime, timedelta

from tests.rig.captures import copy_capture
from tests.rig.install import RELEASES

KEY = "agent:main:main"


def holdover(state, *arguments):
    env = {name: value for name, value in os.environ.items() if not name.startswith(("OPENCLAW_", "CLAWDBOT_"))}
    env |= {"HOME": str(state.parent), "PYTHONDONTWRITEBYTECODE": "1"}
    command = [sys.executable, "-m", "watcher", *arguments, "--state-dir", state]
    done = subprocess.run(command, env=env, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(f"{done.stdout}error: holdover {arguments[0]} exited with {done.returncode}")
    return done.stdout


def just_before_last_reset(state):
    """Summaries and asks expire, so the handoff is dated by the capture's clock and not by today's."""
    (agent,) = json.loads(holdover(state, "status", "--episodes", "--json"))["agents"]
    starts = [episode["started_at"] for episode in agent["episodes"] if episode["session_key"] == KEY]
    return (max(map(datetime.fromisoformat, starts)) - timedelta(seconds=1)).isoformat()


def show(title, text):
    print(f"\n{f'== {title} ':=<100}\n\n{text.strip()}")


def main(release):
    if release not in RELEASES:
        sys.exit(f"error: there is no capture of {release}. Choose one of {', '.join(RELEASES)}.")
    print(f"An invented conversation on OpenClaw {release}, across /new, sessions.reset and a daily reset.")
    with tempfile.TemporaryDirectory(prefix="holdover-demo-") as home:
        state = copy_capture(release, home)
        notes = state / "workspace/memory"
        before = {file: file.read_text() for file in notes.iterdir()}
        show("holdover run --all", holdover(state, "run", "--all"))
        for file in sorted(notes.iterdir()):
            if file.read_text() != before.get(file):
                show(f"memory/{file.name}", file.read_text())
        handoff = holdover(state, "handoff", "--session-key", KEY, "--at", just_before_last_reset(state))
        show("The handoff for the first turn after the daily reset", handoff)


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else RELEASES[-1])
