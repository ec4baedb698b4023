"""Every store is within forget's reach. A new one fails here until it is filled below, or declared free of talk."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import orjson
import pytest

import watcher
from processors.turns import Item
from tests.support.old_sessions import archive
from tests.watcher.merge.test_merge import slug_text, write
from watcher.archive.vault import packed
from watcher.home import Home
from watcher.jobs import forget
from watcher.jobs.features import FEATURES

WORD = "Biscotti"
DOG = f"My dog is called {WORD}."
FREE_OF_TALK = {
    "table": {
        *("meta", "sources", "bindings", "episodes", "senders", "changes", "files", "calls", "drafts", "journal"),
        *("identity", "revisions", "identities", "decisions", "sqlite_sequence"),
    },
    "file": {
        *("config.toml", "service.env", "journal.jsonl", "resets.jsonl", "vocabulary", "unfinished-pass"),
        *("daemon.sock", "daemon.lock", "files.lock", "deliveries", "last-call.json"),
        *("recalls.jsonl", "recalls.1.jsonl", "models.json", "links"),
    },
}


def stores(state):
    """The bytes of each table of the ledger, and of each file or folder in our folder."""
    found = {}
    with closing(sqlite3.connect(state.home / "ledger.sqlite")) as ledger:
        for (name,) in ledger.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            found["table", name] = repr(ledger.execute(f"SELECT * FROM {name}").fetchall()).encode()
    for entry in state.home.iterdir():
        found["file", entry.name] = b"".join(content(path) for path in (entry, *entry.rglob("*")) if path.is_file())
    return found


def content(path):
    return b"".join(packed.unpacked(packed.load(path))) if path.suffix == ".zst" else path.read_bytes()


def holding_the_word(state):
    # A search index holds the word's stem.
    return {store for store, data in stores(state).items() if WORD[:-1].lower().encode() in data.lower()}


def named_in_the_source():
    texts = (path.read_text() for path in Path(watcher.__file__).parent.rglob("*.py"))
    names = {name for text in texts for name in re.findall(r'[hH]ome(?:\(\w+\))?\.path / "([^"]+)"', text)}
    names |= {path.name for path in vars(Home(Path())).values() if isinstance(path, Path)} - {"holdover"}
    return {("file", name) for name in names}


@pytest.fixture
def filled(state):
    state.configure('[reindex]\nexport = "exports"\ngateway = false\n[memory]\nlong_term = true\n')
    archive(state, DOG, "I live in Leipzig.")
    state.session().say(DOG).compact(f"The user has a dog, {WORD}, and walks him by the river each day.").reset()
    write(state, slug_text())
    for command in ("run", "merge", "cleanup", "reindex", "view"):
        state.cli(command)
    state.cli("search", "dog")
    state.hook()
    # These two are left behind only by a flush with a model that was cut short.
    with closing(sqlite3.connect(state.home / "ledger.sqlite")) as ledger, ledger:
        answer = orjson.dumps([list(Item("fact", DOG, 1, "turn"))]).decode()
        ledger.execute("INSERT INTO pieces (episode, parts, items) VALUES ('episode', '', ?)", (answer,))
        ledger.execute("INSERT INTO snapshots (agent, name, call, text) VALUES ('main', 'MEMORY.md', 1, ?)", (DOG,))
    return state


def test_forget_reaches_every_store_that_holds_talk(filled):
    free = {(kind, name) for kind, names in FREE_OF_TALK.items() for name in names}
    assert holding_the_word(filled) == (stores(filled).keys() | named_in_the_source()) - free
    filled.cli("forget", "--match", WORD, "--yes")
    assert holding_the_word(filled) == set()


def test_a_feature_that_erases_nothing_is_found_out(filled, monkeypatch):
    monkeypatch.setattr(forget, "FEATURES", [feature for feature in FEATURES if feature.name != "cleanup"])
    filled.cli("forget", "--match", WORD, "--yes")
    assert holding_the_word(filled) == {("file", "store")}
