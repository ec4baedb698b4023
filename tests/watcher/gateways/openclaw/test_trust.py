from datetime import datetime
from hashlib import sha256

import pytest

from tests.rig.captures import MARKS, editing
from tests.watcher.gateways.openclaw.stores import State


@pytest.fixture(params=["2026.7.35", "2026.9.6"])
def marked(request, home):
    return State.captured(request.param, home)


def objection(store, relative, added_bytes=10):
    return store.gateway.objection(store.agent, store.agent.workspace / relative, added_bytes)


def today(store):
    return f"memory/{datetime.now(store.agent.zone).date()}.md"


def move_daily_mark(store, relative):
    [daily] = [path for path in store.gateway.trust_marks(store.agent) if len(path) == len(today(store))]
    with editing(store.folder / MARKS) as database:
        database.execute("UPDATE plugin_state_entries SET value_json = replace(value_json, ?, ?)", (daily, relative))


def test_marks_are_found_for_their_own_workspace_only(marked, tmp_path):
    marks = marked.gateway.trust_marks(marked.agent)
    daily = min(marks, key=len)
    assert marks[daily] == ("agent", sha256((marked.agent.workspace / daily).read_bytes()).hexdigest())
    (tmp_path / "link").symlink_to(marked.agent.workspace)
    assert marked.gateway.trust_marks(marked.agent._replace(workspace=tmp_path / "link")) == marks
    assert marked.gateway.trust_marks(marked.agent._replace(workspace=tmp_path)) == {}


@pytest.mark.parametrize(
    ("relative", "objects"), [(None, True), ("MEMORY.md", True), ("USER.md", True), ("memory/2020-01-01.md", False)]
)
def test_a_listed_file_is_left_alone_unless_its_day_is_over(marked, relative, objects):
    relative = relative or today(marked)
    move_daily_mark(marked, relative)
    assert bool(objection(marked, relative)) == objects
    assert not objection(marked, today(marked).replace(".md", "-holdover.md"))


def test_unreadable_marks_protect_todays_file_only(marked):
    (marked.folder / MARKS).write_bytes(b"junk" * 1000)
    assert "not a database" in objection(marked, today(marked))
    assert not objection(marked, "memory/2020-01-01.md")
    assert not objection(marked, today(marked).replace(".md", "-holdover.md"))


@pytest.mark.parametrize(("size", "objects"), [(16_374, False), (16_375, True), (16_384, True), (16_385, False)])
def test_a_daily_file_is_not_pushed_over_the_start_up_limit(store, size, objects):
    store.agent.notes.mkdir(parents=True)
    (store.agent.workspace / today(store)).write_bytes(b"x" * size)
    assert bool(objection(store, today(store))) == objects
