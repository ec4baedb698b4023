"""Reduce a gateway's state folder to a small capture with no prompt text, credential or local path."""

import json
import re
import shutil
import sqlite3
from contextlib import closing

import zstandard

from tests.rig.captures import MARKS, NEUTRAL_STATE, editing, relocate

STORE = "agents/main/agent/openclaw-agent.sqlite"
FILES = ("agents/*/sessions/*", "logs/commands.log", "workspace/memory/*.md", "workspace/trips/*")
TABLES = {
    MARKS: {"plugin_state_entries"},
    STORE: {
        "schema_meta", "session_nodes", "session_windows", "transcript_events", "transcript_event_identities",
        "transcript_rewrite_watermarks", "session_transcript_archives", "session_transcript_cold_archives",
        "memory_session_tombstones",
    },
}  # fmt: skip
PROMPT_FIELDS = ("skillsSnapshot", "systemPromptReport", "sessionDiffBaseline", "contextBudgetStatus")
# What marks such text stays, because a reader has to recognise it.
PROMPT_TEXT = re.compile(
    r"(?<=A new session was started via /new or /reset\.).*?(?=\\nCurrent time|\nCurrent time)"
    r"|(?<=<workspace-critical-rules>).*?(?=</workspace-critical-rules>)"
)


def keep_scrubbed(state, target):
    shutil.rmtree(target, ignore_errors=True)
    for pattern in FILES:
        for file in filter(lambda path: path.is_file(), state.glob(pattern)):
            _parent_made(target / file.relative_to(state)).write_text(_scrubbed_text(file))
    (target / "openclaw.json").write_text(_scrubbed_config(state / "openclaw.json"))
    for name, tables in TABLES.items():
        if (state / name).exists():
            _copy_tables(state / name, _parent_made(target / name), tables)
    if (target / STORE).exists():
        _scrub_store(target / STORE, str(state))
    relocate(target, str(state), NEUTRAL_STATE)
    for path in target.rglob("*.sqlite"):
        with editing(path) as database:
            database.executescript("PRAGMA journal_mode = DELETE; PRAGMA page_size = 1024; VACUUM")
            database.execute("PRAGMA journal_mode = WAL")


def _parent_made(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _scrubbed_text(file):
    text = file.read_text()
    if file.name == "sessions.json":
        return json.dumps({key: _without_prompts(entry) for key, entry in json.loads(text).items()}, indent=2) + "\n"
    if file.name.endswith(".trajectory.jsonl"):
        return text.partition("\n")[0] + "\n"
    return PROMPT_TEXT.sub(" [The gateway's instructions are left out.]", text)


def _without_prompts(entry):
    return {field: value for field, value in entry.items() if field not in PROMPT_FIELDS}


def _scrubbed_config(path):
    config = json.loads(path.read_text())
    del config["agents"]["defaults"]["workspace"], config["agents"]["defaults"]["model"]
    return json.dumps({section: config[section] for section in ("agents", "session", "hooks")}, indent=2) + "\n"


def _copy_tables(source, target, kept):
    with closing(sqlite3.connect(source)) as original, editing(target) as copy:
        original.backup(copy)
        # Virtual tables go before ordinary ones, as they own some of those.
        for kind in ("type = 'trigger'", "type = 'view'", "sql LIKE 'CREATE VIRTUAL%'", "type = 'table'"):
            for what, name in copy.execute(f"SELECT type, name FROM sqlite_master WHERE {kind}").fetchall():
                if name not in kept and not name.startswith("sqlite_"):
                    copy.execute(f'DROP {what} "{name}"')


def _scrub_store(path, state):
    with editing(path) as database:
        for key, entry in database.execute("SELECT session_key, entry_json FROM session_nodes").fetchall():
            entry = json.dumps(_without_prompts(json.loads(entry))).replace(state, NEUTRAL_STATE)
            database.execute("UPDATE session_nodes SET entry_json = ? WHERE session_key = ?", (entry, key))
        events = database.execute("SELECT session_id, seq, event_json, event_zstd FROM transcript_events").fetchall()
        for session, seq, text, packed in events:
            event = (text or zstandard.decompress(packed).decode()).replace(state, NEUTRAL_STATE).encode()
            stored = (event.decode(), None) if text else (None, zstandard.compress(event))
            database.execute(
                "UPDATE transcript_events SET event_json = ?, event_zstd = ?,"
                " event_utf8_bytes = iif(event_utf8_bytes IS NULL, NULL, ?) WHERE session_id = ? AND seq = ?",
                (*stored, len(event), session, seq),
            )
