"""The states that three real releases left after the same conversation."""

import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import pytest

from processors.turns import Summary, Turn
from tests.watcher.gateways.openclaw.stores import MAIN, State, only
from watcher.gateways.base import Branch, Closing, Opening

GROUP = "agent:main:telegram:group:-1001234"


@pytest.fixture(params=["2026.3.13", "2026.7.35", "2026.9.6"])
def capture(request, home):
    return State.captured(request.param, home)


def episodes(capture):
    found = {}
    for source in capture.sources():
        for record in capture.read(source.name):
            if isinstance(record, Opening):
                current = found.setdefault(record[:2], [])
            current.append(record)
    return sorted(found.values(), key=lambda records: only(Turn, records)[0].at)


def test_every_release_gives_the_same_episodes(capture):
    found = episodes(capture)
    openers = ["Hi! I'm Nora", "Our dog Bisc", "The book clu", "Let's plan o", "Good morning"]
    assert [only(Turn, records)[0].text[:12] for records in found] == openers
    assert [bool(only(Closing, records)) for records in found] == [True, True, False, True, False]
    assert only(Opening, found[1])[-1].reason == "new"
    assert [len(only(Turn, records)) for records in found] == [6, 4, 4, 15, 2]
    assert not any(only(Branch, records) for records in found)


def test_the_operator_is_the_owner(capture):
    prompts = [turn for records in episodes(capture) for turn in only(Turn, records) if turn.role == "user"]
    assert {turn.is_owner for turn in prompts} == {True}


def test_tool_calls_and_the_summary_are_kept(capture):
    trip = episodes(capture)[3]
    tools = [(turn.tool, turn.path, turn.failed) for turn in only(Turn, trip) if turn.role == "tool"]
    assert tools[1:] == [("write", "trips/vienna.md", False), ("read", "trips/restaurants.md", True)]
    [summary] = only(Summary, trip)
    assert "QX7-4821" in summary.text
    assert "untrusted" not in summary.text and "gateway-client" not in summary.text


def test_the_index_names_the_live_sessions(capture):
    index = capture.gateway.index(capture.agent, {})
    found = episodes(capture)
    assert index.current == {MAIN: found[4][0].session_id, GROUP: found[2][0].session_id}


def test_a_second_read_finds_nothing_new(capture):
    for source in capture.sources():
        position = capture.read(source.name)[-1]
        assert position.lost_lines == 0
        assert not only(Turn, capture.read(source.name, position.cursor))


def test_reading_changes_none_of_the_gateways_files(capture):
    files = [path for path in capture.folder.rglob("*") if path.is_file()]
    before = [sha256(path.read_bytes()).digest() for path in files]
    episodes(capture)
    capture.gateway.index(capture.agent, {"unknown": 1})
    capture.gateway.trust_marks(capture.agent)
    assert [sha256(path.read_bytes()).digest() for path in files] == before


def test_locating_loads_no_reader(capture):
    script = f"""
import sys, pathlib
from watcher.gateways import open_gateway
gateway = open_gateway(pathlib.Path({str(capture.folder)!r}))
assert gateway.locate(dict(version=1, agentId="main", sessionKey="{MAIN}", sessionId="s1"))
print(*sys.modules)
"""
    run = subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[4], capture_output=True, check=True)
    assert not {"zstandard", "tzlocal", "processors.redact", "orjson"} & set(run.stdout.decode().split())
