import pytest

from processors.turns import Turn
from tests.watcher.gateways.openclaw.stores import Chat, only, texts
from watcher.gateways.base import Opening


def eventful():
    chat = Chat().user("I keep bees").reply("", stopReason="error").user("I keep bees")
    chat.call("c1", "exec", command="count hives").result("c1", "no such command", isError=True).reply("Lovely")
    chat.user("[OpenClaw heartbeat poll]").call("c2", "exec", command="uptime").result("c2", "3 days").reply("Quiet")
    return chat.add("reset", reason="idle").user("Good morning").call("c3", "exec", command="date").reply("Hello")


def test_reading_as_the_file_grows_gives_what_one_read_gives(store):
    data, cursor, turns = eventful().data(), "", []
    for size in [*range(0, len(data), 37), len(data)]:
        store.write(data[:size])
        records = store.read(cursor=cursor)
        cursor = records[-1].cursor
        turns += only(Turn, records)
        assert records[-1].lost_lines == 0
        assert not any(word in cursor for word in ("bees", "hives", "Lovely", "exec"))
    assert turns == only(Turn, store.read())
    assert texts(turns) == ["I keep bees", "no such command", "Lovely", "Good morning", "date", "Hello"]


def test_a_resumed_read_names_its_episode(store):
    cursor = store.records(eventful())[-1].cursor
    assert store.read(cursor=cursor)[0] == only(Opening, store.read())[-1]


def test_bytes_before_the_cursor_are_not_parsed_again(store):
    chat = Chat().user("one").reply("two")
    cursor = store.records(chat)[-1].cursor
    store.write(chat.user("three").data().replace(b'{"type":"session"', b"#" * 17))
    records = store.read(cursor=cursor)
    assert (texts(records), records[-1].lost_lines) == (["three"], 0)


def test_a_whole_last_line_needs_no_newline(store):
    chat = Chat().user("one")
    records = store.records(chat.data().rstrip())
    store.write(chat.reply("two"))
    assert texts(records + store.read(cursor=records[-1].cursor)) == ["one", "two"]


@pytest.mark.parametrize("rewritten", [Chat().user("uno"), Chat().user("uno").reply("dos").user("tres"), Chat()])
def test_a_rewritten_file_is_read_from_the_start(store, rewritten):
    cursor = store.records(Chat().user("one").reply("two"))[-1].cursor
    store.write(rewritten)
    assert store.read(cursor=cursor) == store.read()


@pytest.mark.parametrize("cursor", ["junk", "[]", "7", '[1,[5,"x"],{},{}]', '[99,[0,"",0],{},{}]'])
def test_a_cursor_that_makes_no_sense_means_read_again(store, cursor):
    store.write(Chat().user("one"))
    assert texts(store.read(cursor=cursor)) == ["one"]
