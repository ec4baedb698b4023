import json
import os
import tempfile
import tracemalloc
from pathlib import Path

import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rig.captures import CAPTURES
from watcher.errors import HoldoverError
from watcher.gateways.openclaw.repair import OpenClawRepairer
from watcher.gateways.openclaw.repair.messages import MISSING_RESULT

SAID = ["I live in Köln.", "My dog is called Biscotti.", "I play the bassoon."]
CAPTURED = sorted(path for path in CAPTURES.glob("*/agents/main/sessions/*.jsonl*") if "trajectory" not in path.name)


def call(session, name="c1", **fields):
    content = [{"type": "toolCall", "id": name, "name": "read", "arguments": {"path": "a.md"}}]
    return session.entry("message", message={"role": "assistant", "content": content, "stopReason": "toolUse"} | fields)


def answer(session, name="c1"):
    return session.message("toolResult", "The file says 42.", toolCallId=name)


@pytest.fixture
def archive(state):
    return state.session().say(*SAID).reset().path


def edit(path, change):
    lines = [json.dumps(json.loads(line), ensure_ascii=False).encode() for line in path.read_bytes().splitlines()]
    changed = change(lines)
    path.write_bytes(changed if isinstance(changed, bytes) else b"\n".join(changed) + b"\n")


def altered(place, **fields):
    def change(lines):
        entry = {name: value for name, value in (json.loads(lines[place]) | fields).items() if value is not ...}
        return [*lines[:place], json.dumps(entry).encode(), *lines[place + 1 :]]

    return change


def replayed(data):
    """The active branch as a gateway walks it. It fails on anything that a gateway would trip over."""
    header, *entries = map(json.loads, data.decode().split("\n")[:-1])
    assert (header["type"], type(header["id"])) == ("session", str)
    entries = [entry for entry in entries if entry["type"] != "session"]
    by_id = {}
    for entry in entries:
        assert entry["id"] not in by_id
        assert entry["parentId"] in by_id if by_id else entry["parentId"] is None
        by_id[entry["id"]] = entry
    branch = entries[-1:]
    while branch and branch[0]["parentId"]:
        branch.insert(0, by_id[branch[0]["parentId"]])
    waiting = []
    for message in (entry["message"] for entry in branch if entry["type"] == "message"):
        if message["role"] == "toolResult":
            waiting.remove(message["toolCallId"])
        elif message.get("provider") != "openclaw":
            assert waiting == []
            blocks = (
                message["content"] if (message["role"], message.get("stopReason")) == ("assistant", "toolUse") else []
            )
            waiting = [block["id"] for block in blocks if block["type"] == "toolCall"]
    assert waiting == []
    return branch


def texts(branch, role="user"):
    messages = (entry["message"] for entry in branch if entry["type"] == "message")
    return [message["content"][0]["text"] for message in messages if message["role"] == role]


def repaired(state, path):
    before = path.read_bytes()
    [result] = state.json("repair", path)["files"]
    assert path.read_bytes() == before
    assert state.json("repair", "--check", result["copy"])["files"][0]["findings"] == []
    return replayed(Path(result["copy"]).read_bytes()), result["findings"]


HARMLESS = {
    "no header": ("header", lambda lines: lines[1:]),
    "header further down": ("header", lambda lines: [*lines[1:3], lines[0], *lines[3:]]),
    "two headers": ("header", lambda lines: [lines[0], *lines]),
    "header without an id": ("header", altered(0, id=...)),
    "header without a version": ("header", altered(0, version=...)),
    "glued lines": ("line", lambda lines: [*lines[:2], lines[2] + lines[3], *lines[4:]]),
    "no last line break": ("line", lambda lines: b"\n".join(lines)),
    "CR only": ("line", lambda lines: b"\r".join(lines)),
    "CRLF": ("encoding", lambda lines: [line + b"\r" for line in lines]),
    "BOM": ("encoding", lambda lines: [b"\xef\xbb\xbf" + lines[0], *lines[1:]]),
    "UTF-16": ("encoding", lambda lines: b"\n".join([*lines, b""]).decode().encode("utf-16")),
    "UTF-16 with no mark": ("encoding", lambda lines: b"\n".join([*lines, b""]).decode().encode("utf-16-be")),
    "Windows-1252": ("encoding", lambda lines: [line.decode().encode("cp1252") for line in lines]),
    "half an emoji": ("encoding", lambda lines: [line.replace(b"Noted.", rb"Noted \ud83e") for line in lines]),
    "missing parent": ("link", altered(3, parentId="gone")),
    "null parent": ("link", altered(3, parentId=None)),
    "no parent field": ("link", altered(3, parentId=...)),
    "no id": ("link", altered(3, id=...)),
    "a cycle": ("link", lambda lines: altered(1, parentId=json.loads(lines[4])["id"])(lines)),
    "swapped lines": ("link", lambda lines: [*lines[:2], lines[3], lines[2], *lines[4:]]),
    "repeated lines": ("entry", lambda lines: [*lines, *lines[2:4]]),
}
LOSSY = {
    "torn header": lambda lines: [lines[0][:30], *lines[1:]],
    "torn reply": lambda lines: [*lines[:2], lines[2][:90], *lines[3:]],
    "torn reply glued to the next line": lambda lines: [*lines[:2], lines[2][:90] + lines[3], *lines[4:]],
    "torn last line": lambda lines: b"\n".join(lines)[:-20],
    "undefined": lambda lines: [*lines[:2], b"undefined", *lines[2:]],
    "NUL run": lambda lines: [*lines[:2], b"\0" * 500 + lines[3], *lines[4:]],
    "message that is no object": altered(2, message=None),
    "compressed and cut short": lambda lines: (
        zstandard.compress(b"\n".join([*lines, b""])) + zstandard.compress(b"more" * 99)[:-4]
    ),
}


@pytest.mark.parametrize("damage", HARMLESS)
def test_damage_that_lost_nothing_is_mended_in_full(state, archive, damage):
    kind, change = HARMLESS[damage]
    edit(archive, change)
    branch, findings = repaired(state, archive)
    assert (texts(branch), len(branch)) == (SAID, 6)
    assert {(finding["kind"], finding["lost"]) for finding in findings} == {(kind, False)}


@pytest.mark.parametrize("damage", LOSSY)
def test_a_loss_is_listed_and_hides_no_other_turn(state, archive, damage):
    edit(archive, LOSSY[damage])
    branch, findings = repaired(state, archive)
    assert texts(branch) == SAID
    assert sum(finding["lost"] for finding in findings) == 1


def test_findings_give_the_line_and_quote_no_talk(state, archive):
    edit(archive, lambda lines: [*lines[:3], lines[3][:-30], *lines[4:]])
    output = state.cli("repair", archive).output
    assert "line 4: LOST" in output
    assert "Biscotti" not in output


@pytest.mark.parametrize("path", CAPTURED, ids=lambda path: path.name[:8])
def test_a_gateways_own_transcript_is_sound_and_gets_no_copy(state, path, tmp_path):
    assert "is sound" in state.cli("repair", path, "-o", tmp_path / "out").output
    assert not (tmp_path / "out").exists()


def test_a_call_without_a_result_gets_one_that_claims_nothing(state):
    session = call(call(state.session().say(SAID[0])).say(SAID[1]), "c2")
    branch, findings = repaired(state, session.path)
    assert texts(branch, "toolResult") == [MISSING_RESULT] * 2
    assert [finding["line"] for finding in findings] == [4, 7]


def test_a_result_without_a_call_is_kept_from_the_model_but_not_lost(state):
    branch, _ = repaired(state, answer(state.session().say(SAID[0])).say(SAID[1]).path)
    assert (texts(branch), texts(branch, "toolResult")) == (SAID[:2], [])
    assert "The file says 42." in json.dumps(branch)


def test_aborted_calls_branches_and_the_gateways_remarks_during_a_call_are_no_damage(state):
    session = call(state.session().say(SAID[0]), stopReason="aborted")
    fork = session.leaf
    session.say("An abandoned message.").leaf = fork
    answer(call(session, "c2").message("assistant", "Sent.", provider="openclaw"), "c2")
    assert state.json("repair", "--check", session.path)["files"][0]["findings"] == []


def test_a_compaction_whose_first_kept_entry_is_lost_keeps_from_the_next(state):
    session = state.session().say(SAID[0]).message("user", SAID[1])
    kept = session.leaf
    session.message("assistant", "Good dog.").entry("compaction", summary="Köln.", firstKeptEntryId=kept)
    edit(session.path, lambda lines: lines[:3] + lines[4:])
    branch, _ = repaired(state, session.path)
    assert branch[-1]["firstKeptEntryId"] == branch[-2]["id"]


def test_the_oldest_format_is_sound_until_damaged_and_then_gets_ids(state, archive):
    def without_ids(lines):
        header, *entries = map(json.loads, lines)
        entries = [{"type": "message", "message": entry["message"]} for entry in entries]
        del header["version"]
        compaction = {"type": "compaction", "summary": "Köln.", "firstKeptEntryIndex": 3}
        return [json.dumps(entry).encode() for entry in (header, *entries, compaction)]

    edit(archive, without_ids)
    state.cli("repair", "--check", archive)
    edit(archive, LOSSY["torn reply"])
    branch, _ = repaired(state, archive)
    assert texts(entry for entry in branch if entry["id"] == branch[-1]["firstKeptEntryId"]) == [SAID[1]]


@pytest.mark.parametrize("content", [b"", b"Dear diary,\n", b"\xff\x00\x13" * 99, b'{"a": 1}\n', b"\x28\xb5\x2f\xfdxx"])
def test_a_file_that_cannot_be_parsed_is_left_alone_and_the_others_are_repaired(state, archive, content):
    edit(archive, LOSSY["undefined"])
    junk = state.sessions() / "junk.jsonl"
    junk.write_bytes(content)
    result = state.json("repair", junk, state.sessions(), state.path / "absent", archive, code=1)
    assert (len(result["errors"]), junk.read_bytes()) == (3, content)
    assert [path.name for path in state.sessions().glob("*.repaired")] == [f"{archive.name}.repaired"]


def test_check_and_dry_run_change_nothing(state, archive):
    edit(archive, LOSSY["undefined"])
    before = state.snapshot()
    assert state.json("repair", "--check", archive, code=1)["files"][0]["copy"] is None
    assert state.json("repair", "--dry-run", archive)["files"][0]["copy"].endswith(".repaired")
    assert state.snapshot() == before


def test_repeating_is_harmless_and_another_file_is_never_replaced(state, archive, tmp_path):
    edit(archive, HARMLESS["no header"][1])
    for _ in range(2):
        state.cli("repair", archive, "-o", tmp_path / "a/b")
    assert len(state.json("log")["changes"]) == 1
    [copy] = (tmp_path / "a/b").iterdir()
    copy.write_text("mine")
    assert "exists and differs" in state.cli("repair", archive, "-o", copy.parent, code=1).output
    assert copy.read_text() == "mine"
    state.cli("repair", archive, "-o", copy, code=2)


def test_the_copy_is_no_new_conversation_even_when_it_takes_the_originals_place(state, archive):
    edit(archive, HARMLESS["no header"][1])
    state.cli("run")
    copy = Path(state.json("repair", archive)["files"][0]["copy"])
    assert SAID[1] in state.cli("show", copy).output
    copy.write_bytes(copy.read_bytes().replace(b"bassoon", b"oboe"))
    assert state.json("run")["turns"] == 0
    copy.unlink()
    Path(state.json("repair", archive)["files"][0]["copy"]).replace(archive)
    assert state.json("run")["turns"] == 0


def test_undo_removes_the_copy_unless_it_is_changed_or_all_that_is_left(state, archive):
    edit(archive, LOSSY["undefined"])
    path = archive.rename(archive.with_name(os.fsdecode(b"\xff 100%.jsonl")))
    state.cli("repair", path)
    copy = path.with_name(f"{path.name}.repaired")
    sound = copy.read_bytes()
    copy.write_bytes(sound + b"\n")
    assert "has changed" in state.cli("undo", code=1).output
    copy.write_bytes(sound)
    path.rename(archive)
    assert "original is gone" in state.cli("undo", code=1).output
    archive.rename(path)
    state.cli("undo")
    assert (copy.exists(), path.exists()) == (False, True)


def test_a_large_transcript_is_streamed(state):
    session = state.session().say(*(f"{number} " + "x" * 200_000 for number in range(100)))
    tracemalloc.start()
    size = sum(map(len, OpenClawRepairer().mend(session.path, print)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert size == session.path.stat().st_size > 3 * peak


LINES = max(CAPTURED, key=lambda path: path.stat().st_size).read_bytes().splitlines(keepends=True)
ODD_VALUES = st.sampled_from([None, 7, "", "x", [], [7], {}, {"role": "assistant"}, {"role": "toolResult"}, 1e300])
FIELDS = st.sampled_from(["id", "parentId", "type", "message", "timestamp", "firstKeptEntryId", "version"])


@st.composite
def damaged_lines(draw):
    lines = list(LINES)
    places = st.integers(0, len(lines) - 1)
    for place, field, value in draw(st.lists(st.tuples(places, FIELDS, ODD_VALUES), max_size=3)):
        lines[place] = json.dumps(json.loads(lines[place]) | {field: value}).encode() + b"\n"
    for place, other in draw(st.lists(st.tuples(places, places), max_size=2)):
        lines[place], lines[other] = lines[other], draw(st.sampled_from([lines[place], lines[other]]))
    for place, length in draw(st.lists(st.tuples(places, st.integers(0, 400)), max_size=4)):
        lines[place] = lines[place][:length] + draw(st.sampled_from([b"", b"\n", b"\0\0\n", b"\xff\n"]))
    return b"".join(lines)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(damaged_lines())
def test_any_damage_gives_a_sound_copy_that_keeps_every_whole_user_message(data):
    with tempfile.TemporaryDirectory() as folder:
        path, findings, second_findings = Path(folder, "s.jsonl"), [], []
        path.write_bytes(data)
        copy = b"".join(OpenClawRepairer().mend(path, findings.append))
        path.write_bytes(copy)
        assert b"".join(OpenClawRepairer().mend(path, second_findings.append)) == copy
    assert second_findings == []
    assert findings or copy == data.replace(b"\n\n", b"\n").replace(b"\n\n", b"\n").lstrip()
    replayed(copy)
    kept = [json.loads(line).get("message") for line in copy.splitlines()]
    whole = [json.loads(line).get("message", {}) for line in data.splitlines(keepends=True) if line in LINES]
    assert [message for message in whole if message.get("role") == "user" and message not in kept] == []


def test_a_pipe_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "a.jsonl")
    with pytest.raises(HoldoverError, match="not a file"):
        list(OpenClawRepairer().mend(tmp_path / "a.jsonl", print))
