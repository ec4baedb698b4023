import json
import sqlite3
from contextlib import closing

import pytest
import zstandard

from tests.watcher.gateways.openclaw.stores import DATABASE, MAIN, START, Chat, only, texts
from watcher.errors import HoldoverError
from watcher.gateways.base import Arrival, Closing, Opening, Sign

KEY = "agent:main:telegram:direct:42"


def request(**fields):
    return {"version": 1, "agentId": "main", "sessionKey": KEY, "sessionId": "s1", "room": 900} | fields


def test_new_rows_change_the_stamp_and_are_read_alone(sqlite_store):
    chat = Chat().user("one").call("c", "exec", command="ls")
    sqlite_store.insert(chat, KEY)
    stamp, cursor = sqlite_store.source("s1").stamp, sqlite_store.read("s1")[-1].cursor
    sqlite_store.insert(chat.result("c", "x").reply("two"), KEY, compress=True)
    assert sqlite_store.source("s1").stamp != stamp
    records = sqlite_store.read("s1", cursor)
    assert (records[0].key, texts(records)) == (KEY, ["ls", "two"])


def test_a_new_generation_is_read_from_the_start(sqlite_store):
    sqlite_store.insert(Chat().user("one"), KEY)
    cursor = sqlite_store.read("s1")[-1].cursor
    with sqlite_store.database() as database:
        database.execute("INSERT INTO transcript_rewrite_watermarks VALUES ('s1', 'later', 1)")
    assert texts(sqlite_store.read("s1", cursor)) == ["one"]


def test_the_gateway_can_checkpoint_in_the_middle_of_a_read(sqlite_store):
    with sqlite_store.database() as database:
        database.execute("PRAGMA journal_mode = WAL")
        sqlite_store.insert(Chat().user("one").reply("x " * (3 << 20)).user("two").reply("three"), KEY)
        for _ in sqlite_store.gateway.read(sqlite_store.agent, sqlite_store.source("s1"), ""):
            database.execute("UPDATE session_windows SET updated_at = updated_at + 1")
            assert database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0] == 0


def test_a_damaged_row_is_the_only_loss(sqlite_store):
    sqlite_store.insert(Chat().user("one").reply("two").user("three"), KEY, compress=True)
    with sqlite_store.database() as database:
        database.execute("PRAGMA ignore_check_constraints = ON")
        database.execute("UPDATE transcript_events SET event_zstd = x'28b5' WHERE session_id = 's1' AND seq = 2")
    records = sqlite_store.read("s1")
    assert (texts(records), records[-1].lost_lines) == (["one", "three"], 1)


def test_a_window_that_was_replaced_is_closed(sqlite_store):
    sqlite_store.insert(Chat().user("one"), KEY, current=False)
    assert only(Closing, sqlite_store.read("s1")) == [Closing(START)]


def test_a_recovered_key_is_no_key(sqlite_store):
    sqlite_store.insert(Chat().user("one"), "agent:main:recovered:s1")
    assert sqlite_store.read("s1")[0].key == ""
    assert "s1" not in sqlite_store.gateway.index(sqlite_store.agent, {}).keys


@pytest.mark.parametrize(
    ("columns", "kind"),
    [
        ({"chat_type": "group"}, "group"),
        ({"spawned_by": MAIN}, "automated"),
        ({"hook_external_content_source": "gmail"}, "automated"),
    ],
)
def test_a_windows_details_mark_each_of_its_episodes(sqlite_store, columns, kind):
    sqlite_store.insert(Chat().user("one").add("reset", reason="idle").user("two"), KEY, **columns)
    assert only(Sign, sqlite_store.read("s1")) == [Sign(kind)] * 2


@pytest.mark.parametrize("reason", ["reset", "deleted"])
def test_archived_transcripts_are_sources(sqlite_store, reason):
    row = ("s1", KEY, reason, zstandard.compress(Chat().user("one").data()), "0" * 64, START)
    with sqlite_store.database() as database:
        database.execute(
            "INSERT INTO session_transcript_archives (session_id, session_key, reason, archive_blob, archive_sha256,"
            " created_at, generation, encoding, archive_name) VALUES (?, ?, ?, ?, ?, ?, 'g', 'zstd', 'kept')",
            row,
        )
    records = sqlite_store.read("kept")
    assert sqlite_store.source("kept").deleted == (reason == "deleted")
    assert (records[0].key, texts(records), records[-2]) == (KEY, ["one"], Closing(START))


@pytest.mark.parametrize("storage", ["file", "sqlite"])
def test_rows_moved_to_cold_storage_are_still_read(sqlite_store, storage):
    chat = Chat().user("one").reply("two")
    sqlite_store.insert(chat, KEY)
    warm = sqlite_store.read("s1")
    events = [{"kind": "event", "row": {"event_json": line.decode()}} for line in chat.lines()]
    blob = zstandard.compress("".join(f"{json.dumps(line)}\n" for line in [{"kind": "header"}, *events]).encode())
    if storage == "file":
        sqlite_store.write(blob, "cold/ab.jsonl.zst")
    with sqlite_store.database() as database:
        database.execute("DELETE FROM transcript_events WHERE session_id = 's1'")
        database.execute(
            "INSERT INTO session_transcript_cold_archives VALUES ('s1', 'g', 'ab.jsonl.zst', ?, 3, 1, 1, 2, 1, ?, ?)",
            ("0" * 64, storage, blob if storage == "sqlite" else None),
        )
    assert sqlite_store.read("s1", warm[-1].cursor)[:-1] == warm[:-1]


def test_the_gateways_forget_list_is_passed_on(sqlite_store):
    with sqlite_store.database() as database:
        database.execute("INSERT INTO memory_session_tombstones VALUES ('s1', 'main', 'forgotten', 1)")
    assert sqlite_store.gateway.forgotten(sqlite_store.agent) == {"s1"}


def make_database(store, script):
    (store.folder / DATABASE).parent.mkdir()
    with closing(sqlite3.connect(store.folder / DATABASE)) as database:
        database.executescript(script)


def schema(event_column):
    return f"""PRAGMA user_version = 99;
        CREATE TABLE session_nodes (session_key, current_session_id);
        CREATE TABLE session_windows (session_id, session_key);
        CREATE TABLE transcript_events (session_id, seq, {event_column});
        INSERT INTO session_windows VALUES ('s1', '{KEY}');"""


def test_an_unknown_schema_is_read_if_its_columns_are_there(store):
    lines = Chat().add("reset").user("one").lines()
    rows = ", ".join(f"('s1', {seq}, '{line.decode()}')" for seq, line in enumerate(lines))
    make_database(store, f"{schema('event_json')} INSERT INTO transcript_events VALUES {rows};")
    assert texts(store.read("s1")) == ["one"]
    assert store.gateway.locate(request()).entry == "e1"


def test_an_unknown_schema_is_otherwise_refused_by_name(store):
    make_database(store, schema("payload"))
    [error] = store.sources()
    assert "(version 99) lacks transcript_events.event_json" in str(error)


def test_a_database_with_no_sessions_is_no_error(store):
    make_database(store, "CREATE TABLE cache (x)")
    assert store.sources() == []
    assert store.gateway.locate(request()) == Arrival("main", KEY, "s1", "", 900)


def test_a_corrupt_database_is_an_error_and_files_are_still_listed(sqlite_store):
    sqlite_store.write(Chat().user("one"))
    (sqlite_store.folder / DATABASE).write_bytes(b"junk" * 1000)
    source, error = sqlite_store.sources()
    assert source.session_id == "s1" and "not a database" in str(error)
    with pytest.raises(HoldoverError):
        sqlite_store.gateway.index(sqlite_store.agent, {})


def test_a_request_is_placed_after_the_newest_reset(sqlite_store):
    session_id = sqlite_store.gateway.index(sqlite_store.agent, {}).current[MAIN]
    newest = only(Opening, sqlite_store.read(session_id))[-1]
    assert newest.reason == "daily"
    assert sqlite_store.gateway.locate(request(sessionKey=MAIN, sessionId=session_id)).entry == newest.entry


@pytest.mark.parametrize(
    "junk",
    [
        {"version": 2},
        {"sessionId": ""},
        {"sessionKey": 7},
        {"agentId": "../x"},
        {"agentId": "b"},
        {"sessionId": "\ud83e"},
    ],
)
def test_a_junk_request_gets_nothing(sqlite_store, junk):
    assert sqlite_store.gateway.locate(request(**junk)) is None
