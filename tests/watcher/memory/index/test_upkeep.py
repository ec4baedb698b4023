import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from processors.search import terms
from processors.search.addresses import EPISODE_SHIFT
from watcher.memory.index import database, upkeep


def postings(state):
    with closing(sqlite3.connect(state.home / database.NAME)) as index:
        found = sorted(index.execute(f"SELECT doc % {1 << EPISODE_SHIFT}, term FROM postings"))
        return found, sorted(index.execute("SELECT term FROM spellings"))


@pytest.mark.parametrize("seed", range(3))
def test_an_index_that_was_kept_up_equals_a_new_one(state, monkeypatch, seed):
    monkeypatch.setattr(upkeep, "SLICE_TURNS", 7)
    chance, session, forks = random.Random(seed), state.session(), []
    for step in range(45):
        word = "".join(chance.choices("bcdfghklmnp", k=8))
        action = chance.choice(["say"] * 6 + ["burst", "add", "withhold", "branch"]) if step else "say"
        if action == "branch":
            session.leaf = chance.choice(forks[-6:])
        if action == "add":
            session.message("assistant", f"Also {word}.", stopReason="stop")
        else:
            text = "Don't remember that." if action == "withhold" else f"The word is {word}."
            session.say(text, reply=None if action == "burst" else f"Noted, {word[::-1]}.")
        forks.append(session.leaf)
        if chance.random() < 0.6:
            state.cli("search", "word")
    state.cli("search", "word")
    kept = postings(state)
    (state.home / database.NAME).unlink()
    monkeypatch.undo()
    state.cli("search", "word")
    assert kept == postings(state) and len(kept[0]) > 30


def test_a_new_turn_is_all_that_is_read_for_its_terms(state, monkeypatch):
    session = state.session().say(*(f"Quote {n} came in." for n in range(50)))
    state.cli("run")
    session.say("My dog is called Rex.")
    read, original = [], terms.terms
    monkeypatch.setattr(terms, "terms", lambda text: read.append(text) or original(text))
    state.cli("reindex")
    assert "My dog is called Rex." in read and not [text for text in read if "Quote" in text]


def test_a_ledger_from_a_backup_gets_an_index_of_its_own(state, tmp_path):
    session = state.session().say("I live in Graz.")
    state.cli("run")
    shutil.copy(state.home / "ledger.sqlite", tmp_path / "backup")
    size = session.path.stat().st_size
    session.say("I keep bees.", "I keep hens.")
    state.cli("run")
    shutil.copy(tmp_path / "backup", state.home / "ledger.sqlite")
    session.path.write_bytes(session.path.read_bytes()[:size])
    assert state.json("search", "bees")["hits"] == [] and "bee" not in {term for _, term in postings(state)[0]}
