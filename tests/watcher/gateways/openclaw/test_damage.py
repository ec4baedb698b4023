import json
import tracemalloc

import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from processors.turns import Turn
from tests.watcher.gateways.openclaw.stores import START, Chat, only, texts
from watcher.errors import HoldoverError
from watcher.gateways.base import Position
from watcher.gateways.openclaw.transcripts import contents, lines
from watcher.gateways.openclaw.transcripts.files import read_transcript

HEADER, ONE, TWO, THREE = Chat().user("one").reply("two").user("three").lines()
ALL = ["one", "two", "three"]
DAMAGE = {
    "torn first line": (HEADER[20:] + ONE + TWO + THREE, ALL, 1),
    "torn middle line": (HEADER + ONE + TWO[:90] + b"\n" + THREE, ["one", "three"], 1),
    "torn last line": (HEADER + ONE + TWO + THREE[:90], ["one", "two"], 1),
    "torn line run into the next": (HEADER + ONE + TWO[:-30] + THREE, ["one", "three"], 1),
    "undefined": (HEADER + ONE + b"undefined\n" + TWO + THREE, ALL, 1),
    "not an object": (HEADER + b"[1]\nnull\n" + ONE + TWO + THREE, ALL, 2),
    "NUL run": (HEADER + ONE + b"\0" * 5000 + TWO + THREE, ALL, 1),
    "BOM": (b"\xef\xbb\xbf" + HEADER + ONE + TWO + THREE, ALL, 0),
    "CRLF and blank lines": ((HEADER + ONE + TWO + THREE).replace(b"\n", b"\r\n\r\n"), ALL, 0),
    "UTF-16": ((HEADER + ONE + TWO + THREE).decode().encode("utf-16"), ALL, 0),
    "two entries on a line": (HEADER + ONE[:-1] + TWO + THREE, ALL, 0),
    "half an emoji": (HEADER + ONE.replace(b"one", b"one\\ud83e"), ["one\ufffd"], 0),
    "bad UTF-8": (HEADER + ONE.replace(b"one", b"on\xe9"), ["on\ufffd"], 0),
    "line separator": (HEADER + ONE.replace(b"one", "o\u2028ne".encode()), ["o\u2028ne"], 0),
    "deep nesting": (HEADER + b'{"a":' * 100_000 + b"\n" + ONE, ["one"], 1),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_the_rest_is_kept_and_the_loss_is_counted(store, damage):
    data, kept, lost = DAMAGE[damage]
    store.write(data, "s1.jsonl.reset.2026-03-13T00-24-12.987Z")
    records = store.read("Z")
    assert (records[0].session_id, texts(records), records[-1].lost_lines) == ("s1", kept, lost)


def test_an_entry_quoted_in_a_torn_tool_call_is_not_a_turn(store):
    call = Chat().call("c1", "write", payload=json.loads(THREE)).lines()[1]
    assert texts(store.records(HEADER + ONE + call[:-10] + b"\n")) == ["one"]


def test_a_line_over_the_limit_is_the_only_loss(store, monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE_BYTES", 200_000)
    records = store.records(Chat().user("one").reply("x" * 600_000).user("three"))
    assert (texts(records), records[-1].lost_lines) == (["one", "three"], 1)
    assert not texts(store.read(cursor=records[-1].cursor))


def test_a_cut_archive_gives_what_it_has_and_then_an_error(store):
    store.write(zstandard.compress(HEADER + ONE) + zstandard.compress(TWO + THREE)[:-9], "s1.jsonl.zst")
    records = []
    with pytest.raises(HoldoverError, match="s1.jsonl.zst: its compressed data is cut short"):
        records.extend(store.gateway.read(store.agent, store.source(".zst"), ""))
    assert texts(records) == ["one"]


def test_an_archive_that_expands_without_end_is_refused(store, monkeypatch):
    monkeypatch.setattr(contents, "MAX_EXPANDED_BYTES", 1 << 20)
    store.write(zstandard.compress(b"x" * (8 << 20)), "s1.jsonl.zst")
    with pytest.raises(HoldoverError, match="expands to more than"):
        store.read(".zst")


def test_a_large_transcript_is_streamed_with_positions_on_the_way(store):
    chat = Chat()
    for number in range(40):
        chat.user([{"type": "text", "text": f"photo {number}"}, {"type": "image", "data": "A" * (1 << 20)}])
    path = store.write(chat)
    tracemalloc.start()
    records = list(read_transcript(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < path.stat().st_size / 2
    assert texts(records)[-1] == "photo 39\n[image]"
    middle = only(Position, records)[4]
    assert only(Turn, store.read(cursor=middle.cursor)) == only(Turn, records[records.index(middle) :])


def test_turns_with_no_time_or_id_stay_distinct(store):
    bare = [{"type": "message", "message": {"role": role, "content": "ok"}} for role in ("user", "assistant") * 2]
    turns = only(Turn, store.records(HEADER + "".join(f"{json.dumps(entry)}\n" for entry in bare).encode()))
    assert len({turn.id for turn in turns}) == 4
    assert {turn.at for turn in turns} == {START}


WORDS = "type id parentId targetId message role content text timestamp name arguments details __openclaw summary"
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["leaf", "reset", "e1", "user", ""]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(WORDS.split()), inner, max_size=3),
    max_leaves=4,
)


def slots(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.data())
def test_a_field_of_the_wrong_type_never_stops_a_read(tmp_path_factory, data):
    chat = Chat().user("a", __openclaw={"senderId": "1"}).call("c", "read", path="p").result("c", "r", isError=True)
    chat.add("leaf", targetId="e1").add("compaction", summary="s", details={}).add("reset", reason="new").reply("b")
    for _ in range(3):
        holder, key = data.draw(st.sampled_from(list(slots(chat.entries))))
        holder[key] = data.draw(JUNK)
    path = tmp_path_factory.getbasetemp() / "junk.jsonl"
    path.write_bytes(chat.data() + Chat("last").user("still here").data())
    assert texts(list(read_transcript(path)))[-1] == "still here"
