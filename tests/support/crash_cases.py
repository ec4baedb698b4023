"""Each command that writes: what it starts from, and what must hold once it has been interrupted and repeated."""

import json
import os
import time
from collections.abc import Callable
from typing import NamedTuple

from tests.support.facts import code, numbered
from tests.support.old_sessions import aged
from tests.support.state import HOUR, MAIN, day_of, noon, stamp

THEIRS = "# Their day\r\n- Bought stamps, café".encode()
FACTS = range(9)
RUN, MERGE, CLEANUP = ("run", "--all"), ("merge",), ("cleanup", "--older-than", "1h")
INSTALL, UNINSTALL = ("install", "--no-service", "--yes"), ("uninstall", "--yes")
SLUG = (
    f"# Session: {stamp(noon(3) + 5 * HOUR)[:19].replace('T', ' ')} UTC\n\n- **Session Key**: {MAIN}\n"
    f"- **Session ID**: gone\n- **Source**: webchat\n\n## Conversation Summary\n\n"
    f"user: {numbered(99)}\nassistant: Noted.\n"
)


def populate(state):
    state.configure_gateway(meta={"lastTouchedVersion": "2026.7.35"})
    state.configure("[reindex]\ngateway = false")
    for number in range(3):
        session = state.session(at=noon(3 - number // 2) + number * HOUR, session_id=f"session-{number}")
        aged(session.say(*map(numbered, FACTS[number * 3 : number * 3 + 3])).reset())
    state.session(at=time.time() - 60, session_id="live").say("Hello.")
    state.memory.mkdir()
    state.daily(noon(3)).write_bytes(THEIRS)


def slug(state):
    return state.memory / f"{day_of(noon(3))}-1700.md"


def write_slug(state):
    slug(state).write_text(SLUG)
    os.utime(slug(state), (time.time() - HOUR,) * 2)


def is_merged(state):
    assert (state.notes().count(code(99)), slug(state).exists()) == (1, False)
    [merge] = [change for change in state.json("log")["changes"] if change["kind"] == "merge"]
    state.cli("undo", merge["id"])
    is_unmerged(state)


def is_unmerged(state):
    assert (state.notes().count(code(99)), slug(state).read_text()) == (1, SLUG)


def is_stored(state):
    assert list(state.sessions().glob("*.reset.*")) == []
    state.cli("restore", "--all")


def is_exported(state):
    exports = "".join(path.read_text() for path in (state.path / "exports").rglob("*.md"))
    assert [exports.count(code(number)) for number in FACTS] == [1] * len(FACTS)


def is_searchable(state):
    assert [hit["session"] for hit in state.json("search", code(4))["hits"]] == ["session-1"]


def write_torn(state):
    (state.path / "torn.jsonl").write_bytes((state.sessions() / "live.jsonl").read_bytes() + b'{"type":"mess')


def is_repaired(state):
    assert (state.path / "torn.jsonl.repaired").read_bytes() == (state.sessions() / "live.jsonl").read_bytes()


def is_injected(state):
    live = state.sessions() / "live.jsonl"
    *theirs, ours = live.read_bytes().splitlines(keepends=True)
    assert code(8) in json.loads(ours)["summary"]
    live.write_bytes(b"".join(theirs))
    live.with_suffix(".jsonl.lock").unlink(missing_ok=True)  # the gateway expires one that a kill left


def is_installed(state):
    assert state.json("status")["hook_installed"]
    state.cli(*UNINSTALL)


def hands_over(state):
    assert all(code(number) in state.hook() for number in FACTS)


def is_paused(state):
    assert state.json("status")["paused"]


class Case(NamedTuple):
    command: tuple  # {state} stands for the state folder
    before: tuple = (RUN,)  # commands, and functions of the state
    removes: frozenset = frozenset()
    check: Callable | None = hands_over  # it also puts back the gateway's files that the command is meant to change


CASES = {
    "run": Case(RUN, before=()),
    "flush": Case(("flush", "session-1", "--again")),
    "undo": Case(("undo", "1"), removes=frozenset({0, 1, 2}), check=None),
    "forget-session": Case(("forget", "session-1", "--yes"), removes=frozenset({3, 4, 5}), check=None),
    "forget-match": Case(("forget", "--match", code(4), "--yes"), removes=frozenset({4}), check=None),
    "merge": Case(MERGE, (RUN, write_slug), check=is_merged),
    "undo-merge": Case(("undo", "4"), (RUN, write_slug, MERGE), check=is_unmerged),
    "cleanup": Case(CLEANUP, before=(), check=is_stored),
    "restore": Case(("restore", "--all"), (CLEANUP,)),
    "reindex": Case(("reindex", "--export", "{state}/exports"), check=is_exported),
    "search": Case(("search", "parcel"), check=is_searchable),
    "maintain": Case(("maintain",), (write_slug,), check=is_merged),
    "repair": Case(("repair", "{state}/torn.jsonl"), (RUN, write_torn), check=is_repaired),
    "inject": Case(("inject", "--session-key", MAIN), check=is_injected),
    "install": Case(INSTALL, check=is_installed),
    "uninstall": Case(UNINSTALL, (RUN, INSTALL)),
    "pause": Case(("pause",), check=is_paused),
}
