"""Working copies of the captured gateway states in fixtures/transcripts."""

import hashlib
import json
import shutil
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

CAPTURES = Path(__file__).parents[2] / "fixtures/transcripts"
NEUTRAL_STATE = "/home/user/.openclaw"
MARKS = "state/openclaw.sqlite"


def copy_capture(release, home):
    """Copy a capture to `home/.openclaw`, as if its gateway had run there, and return that folder."""
    state = Path(home).resolve() / ".openclaw"
    shutil.copytree(CAPTURES / f"openclaw-{release}", state)
    relocate(state, NEUTRAL_STATE, str(state))
    config = json.loads((state / "openclaw.json").read_text())
    config["agents"]["defaults"]["workspace"] = str(state / "workspace")
    (state / "openclaw.json").write_text(json.dumps(config, indent=2) + "\n")
    return state


def relocate(state, old, new):
    """Make the session files and the trust marks name another state folder."""
    for file in state.glob("agents/*/sessions/*"):
        file.write_bytes(file.read_bytes().replace(old.encode(), json.dumps(new)[1:-1].encode()))
    if (state / MARKS).exists():
        keys = [hashlib.sha256(f"{folder}/workspace".encode()).hexdigest() for folder in (old, new)]
        with editing(state / MARKS) as database:
            database.execute(
                "UPDATE plugin_state_entries"
                " SET entry_key = replace(entry_key, :old, :new), value_json = replace(value_json, :old, :new)",
                dict(zip(("old", "new"), keys, strict=True)),
            )


@contextmanager
def editing(path):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        # The gateway's schema uses this function, which SQLite before 3.43 lacks.
        database.create_function("octet_length", 1, _octet_length, deterministic=True)
        yield database


def _octet_length(value):
    return None if value is None else len(value if isinstance(value, bytes) else str(value).encode())
