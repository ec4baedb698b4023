"""Trust marks as the gateway stores them."""

import hashlib
import json
import sqlite3
from contextlib import closing


def mark(state, relative_path, origin="agent"):
    (state.path / "state").mkdir(exist_ok=True)
    key = hashlib.sha256(str(state.workspace.resolve()).encode()).hexdigest()
    value = {"workspaceKey": key, "relativePath": relative_path, "fileHash": "0", "originClass": origin}
    with closing(sqlite3.connect(state.path / "state/openclaw.sqlite")) as database, database:
        database.execute("CREATE TABLE IF NOT EXISTS plugin_state_entries (namespace, value_json)")
        database.execute("INSERT INTO plugin_state_entries VALUES ('workspace-files', ?)", [json.dumps(value)])
