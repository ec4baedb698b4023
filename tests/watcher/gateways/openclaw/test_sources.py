import os

import pytest
import zstandard

from processors.turns import Turn
from tests.watcher.gateways.openclaw.stores import MAIN, Chat, only, texts
from watcher.errors import HoldoverError
from watcher.gateways.base import Closing, Opening, Position
from watcher.gateways.openclaw.transcripts.files import read_transcript

UUID = "0b1c2d3e-0000-4000-8000-000000000001"
WHEN, WHEN_MS = "2026-03-13T00-24-12.987Z", 1_773_361_452_987


@pytest.mark.parametrize(
    "name",
    [
        "s1.trajectory.jsonl",
        f"s1.trajectory.jsonl.deleted.{WHEN}",
        f"s1.checkpoint.{UUID}.jsonl",
        "s1.jsonl.tmp",
        "s1.jsonl.lock",
        f"s1.jsonl.bak.{WHEN}",
        "s1.trajectory-path.json",
        "sessions.json",
        "folder.jsonl/inner.jsonl",
    ],
)
def test_side_files_are_not_sources(store, name):
    store.write(Chat().user("hello"), name)
    assert store.sources() == []


@pytest.mark.parametrize(
    ("name", "session_id"),
    [(f"{UUID}-topic-1712.0042.jsonl", UUID), ("my chat.jsonl", "my chat"), (f"2026-03-13T00-24_{UUID}.jsonl", UUID)],
)
def test_odd_names_are_read_and_the_header_wins(store, name, session_id):
    store.write(Chat("from-header").user("hello"), name)
    assert store.source(name).session_id == session_id
    assert store.read(name)[0].session_id == "from-header"


def test_an_archive_closes_at_the_time_in_its_name(store):
    store.write(Chat().user("hello"), f"s1.jsonl.reset.{WHEN}")
    assert store.source(WHEN).changed_at == WHEN_MS
    assert store.read(WHEN)[-2] == Closing(WHEN_MS)


@pytest.mark.parametrize("name", [f"s1.jsonl.deleted.{WHEN}", f"s1.jsonl.deleted.{WHEN}.{'ab' * 16}.zst"])
def test_deleted_archives_are_marked(store, name):
    store.write(b"", name)
    assert store.source(name).deleted


def test_every_copy_of_a_session_gives_the_same_turns(sqlite_store):
    chat = Chat().user("I keep bees").call("c1", "exec", command="ls").result("c1", "x").reply("Lovely")
    copies = {
        "s1.jsonl": chat.data(),
        f"s1.jsonl.reset.{WHEN}": chat.data(),
        f"s1.jsonl.reset.{WHEN}.zst": zstandard.compress(chat.data()),
        "../session-sqlite-import-archive/agent_main_main.s1.jsonl.imported-1773361452987": chat.data(),
    }
    for name, data in copies.items():
        sqlite_store.write(data, name)
    sqlite_store.insert(chat, MAIN, compress=True)
    reads = [sqlite_store.read(source.name) for source in sqlite_store.sources() if source.session_id == "s1"]
    assert len(reads) == 5
    assert len({(records[0][:3], *only(Turn, records)) for records in reads}) == 1
    assert texts(reads[0]) == ["I keep bees", "ls", "Lovely"]


def test_a_kept_copy_is_read_under_its_old_name(tmp_path):
    copy = tmp_path / "kept.zst"
    copy.write_bytes(b"".join(zstandard.compress(line) for line in Chat().user("one").reply("two").lines()[1:]))
    records = list(read_transcript(copy, name=f"s1.jsonl.reset.{WHEN}"))
    assert (records[0].session_id, texts(records), records[-2]) == ("s1", ["one", "two"], Closing(WHEN_MS))


def test_a_folder_that_cannot_be_listed_is_an_error(store):
    store.sessions.rmdir()
    store.sessions.write_text("not a folder")
    [error] = store.sources()
    assert isinstance(error, HoldoverError) and "cannot list" in str(error)


def test_a_file_that_cannot_be_examined_is_an_error_beside_the_rest(store):
    store.write(Chat().user("hello"))
    (store.sessions / "loop.jsonl").symlink_to("loop.jsonl")
    store.write(Chat(), os.fsdecode(b"\xff.jsonl"))
    assert sorted(type(source).__name__ for source in store.sources()) == ["HoldoverError"] * 2 + ["Source"]


def test_a_file_renamed_after_listing_is_no_error(store):
    path = store.write(Chat().user("hello"))
    source = store.source("s1.jsonl")
    path.unlink()
    assert list(store.gateway.read(store.agent, source, "")) == [Position("")]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_text("# notes"), "holds no transcript"),
        (os.mkfifo, "not a file"),
        (str, "no such file"),
    ],
)
def test_a_named_file_that_is_no_transcript_is_refused(store, tmp_path, make, cause):
    make(tmp_path / "thing")
    with pytest.raises(HoldoverError, match=cause):
        list(store.gateway.read_file(tmp_path / "thing"))


def test_a_second_header_opens_another_episode(store):
    records = store.records(Chat("one").user("a").data() + Chat("two").user("b").data())
    assert [opening.session_id for opening in only(Opening, records)] == ["one", "two"]


def test_only_changes_that_may_mean_work_wake_us(sqlite_store):
    gateway, folder = sqlite_store.gateway, sqlite_store.folder
    assert {folder, folder / "agents", sqlite_store.sessions, folder / "agents/main/agent"} <= set(gateway.watched())
    waking = [
        "agents/main/sessions/a.jsonl",
        "agents/main/agent/openclaw-agent.sqlite-wal",
        "agents/b",
        "openclaw.json",
    ]
    quiet = ["agents/main/sessions/sessions.json", "agents/main/agent/openclaw-agent.sqlite-shm", "holdover"]
    assert [name for name in waking + quiet if gateway.wakes(folder / name)] == waking
