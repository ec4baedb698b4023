import json

import pytest

from tests.watcher.gateways.openclaw.stores import MAIN, START, Chat, State, iso
from watcher.errors import HoldoverError
from watcher.gateways.base import Index

OTHER = "agent:main:telegram:direct:42"


def index(store, **unbound):
    return store.gateway.index(store.agent, unbound)


def log(store, name, *resets):
    path = store.folder / name
    path.parent.mkdir(exist_ok=True)
    lines = [{"timestamp": iso(at), "action": "new", "sessionKey": key} | more for at, key, more in resets]
    path.write_text("torn\n" + "".join(f"{json.dumps(line)}\n" for line in lines))


def test_the_index_follows_the_session_file_and_trusts_its_header(store):
    store.write(Chat("real"), "old.jsonl")
    entry = {"sessionId": "new", "sessionFile": "/moved/old.jsonl", "usageFamilySessionIds": ["earlier"]}
    store.write(json.dumps({MAIN: entry, "junk": 3}).encode("utf-8-sig"), "sessions.json")
    assert index(store) == Index({MAIN: "real"}, dict.fromkeys(["real", "new", "earlier"], MAIN))


def test_a_missing_index_is_empty(store):
    assert index(store) == Index({}, {})


@pytest.mark.parametrize("content", [b"", b'{"agent:main:main": {"sessionId": "s', b"[]", b"\0" * 64, None])
def test_an_unreadable_index_is_an_error_and_not_all_orphans(store, content):
    (store.sessions / "sessions.json").mkdir() if content is None else store.write(content, "sessions.json")
    with pytest.raises(HoldoverError, match="(?s)sessions.json.*No transcript was treated as an orphan"):
        index(store)


def test_a_custom_store_is_used(home):
    store = State(home / ".openclaw", {"session": {"store": "~/chats/{agentId}/index.json"}})
    (home / "chats/main").mkdir(parents=True)
    (home / "chats/main/index.json").write_text(json.dumps({MAIN: {"sessionId": "s1"}}))
    (home / "chats/main/s1.jsonl").write_bytes(Chat().data())
    assert index(store).current == {MAIN: "s1"}
    assert store.read()[0].session_id == "s1"


def test_side_files_give_the_keys_of_unbound_sessions(store):
    store.write(json.dumps({"sessionId": "a", "sessionKey": OTHER}).encode(), "a.trajectory.jsonl")
    imported = "../session-sqlite-import-archive/legacy-store.sessions.json.imported-1"
    store.write(json.dumps({MAIN: {"sessionId": "b"}}).encode(), imported)
    store.agent.notes.mkdir(parents=True)
    slug = f"# Session: 2026-03-13 UTC\r\n\r\n- **Session Key**: {OTHER}\r\n- **Session ID**: c\r\n"
    (store.agent.notes / "2026-03-13-0900.md").write_text(slug)
    log(store, "holdover/resets.jsonl", (START, MAIN, {"sessionId": "d"}))
    assert index(store, a=None, b=None, c=None, d=None, e=None).keys == {"a": OTHER, "b": MAIN, "c": OTHER, "d": MAIN}


def test_a_logged_reset_binds_an_archive_only_if_nothing_else_could_be_meant(store):
    log(store, "logs/commands.log", (START, MAIN, {}), (START + 60_000, MAIN, {}), (START + 60_100, OTHER, {}))
    assert index(store, a=START + 200, b=START + 60_050, c=START + 30_000).keys == {"a": MAIN}
    assert index(store, a=START + 200, b=START + 300).keys == {}


def test_a_reset_in_both_logs_counts_once_and_two_in_a_row_count_twice(store):
    log(store, "logs/commands.log", (START, MAIN, {}), (START + 9005, MAIN, {}), (START + 20_000, OTHER, {}))
    log(store, "holdover/resets.jsonl", (START + 9000, MAIN, {}), (START + 9900, MAIN, {}))
    assert store.gateway.manual_resets(store.agent, MAIN) == [START, START + 9000, START + 9900]


@pytest.mark.parametrize(
    ("rest", "kind", "peer"),
    [
        ("main", "direct", ""),
        ("main:thread:17", "direct", ""),
        ("explicit:group-work", "direct", ""),
        ("direct:ana", "direct", "ana"),
        ("telegram:dm:42", "direct", "42"),
        ("telegram:work:direct:42:thread:7", "direct", "42"),
        ("matrix:direct:@ana:example.org", "direct", "@ana:example.org"),
        ("telegram:group:-100:topic:3", "group", ""),
        ("discord:channel:9", "group", ""),
        ("cron:17:run:1", "automated", ""),
        ("hook:gmail:1", "automated", ""),
        ("subagent:1", "automated", ""),
        ("acp:1", "automated", ""),
        ("main:heartbeat", "automated", ""),
        ("dreaming-narrative-light", "automated", ""),
        ("explicit:holdover-1", "automated", ""),
        ("dashboard:incognito-1", "excluded", ""),
        ("recovered:1", "unknown", ""),
    ],
)
def test_a_key_tells_its_audience(store, rest, kind, peer):
    assert store.gateway.audience(store.agent, f"agent:main:{rest}") == (kind, peer)


def test_the_gateways_exclusions_apply_by_key_and_by_recorded_channel(sqlite_store):
    before = sqlite_store.agent.policy
    policy = {"memoryPolicy": {"excludeSessions": {"channels": ["signal"], "chatTypes": ["group"]}}}
    store = State(sqlite_store.folder, {"plugins": {"entries": {"memory-core": {"config": policy}}}})
    store.insert(Chat(), "agent:main:direct:7", channel="signal")
    rests = ["signal:direct:1", "telegram:group:1", "direct:7", "telegram:direct:1"]
    kinds = [store.gateway.audience(store.agent, f"agent:main:{rest}").kind for rest in rests]
    assert kinds == ["excluded", "excluded", "excluded", "direct"]
    assert store.agent.policy != before
