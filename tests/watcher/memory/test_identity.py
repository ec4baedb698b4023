"""An item keeps its id, and with it the links that other items have to it."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from processors.turns import Item, short_hash
from tests.support.curating import Server, answer, curate, item, section, talk
from tests.support.state import HOUR, noon
from watcher.home import Home
from watcher.ledger import items
from watcher.ledger.journal import open_ledger
from watcher.memory.identity import inherit

DOG, HOME = "My dog is called Biscotti.", "I live in Tromsø."


def stored(state):
    with closing(open_ledger(Home(state.path))) as ledger:
        return [entry.item for entry in items.find(ledger)]


def the(state, word):
    (found,) = [item for item in stored(state) if word in item.text]
    return found


def edit(state, old, new):
    assert old in state.daily().read_text()
    state.daily().write_text(state.daily().read_text().replace(old, new))
    state.cli("run")


def rebuild(state, with_transcripts=True):
    state.lose_ledger()
    for path in () if with_transcripts else state.sessions().glob("*.reset.*"):
        path.unlink()
    state.cli("run", "--all")


@pytest.mark.parametrize("with_transcripts", [True, False])
def test_an_id_survives_an_edit_and_then_a_lost_ledger(state, with_transcripts):
    talk(state, DOG, HOME)
    state.cli("run")
    dog, home = the(state, "Biscotti"), the(state, "Tromsø")
    edit(state, "Biscotti", "Amaretto")
    assert the(state, "Amaretto").id == dog.id
    rebuild(state, with_transcripts)
    assert [(i.id, i.at, i.weight) for i in stored(state)] == [(i.id, i.at, i.weight) for i in (dog, home)]
    assert the(state, "Amaretto").id == dog.id


def test_an_id_survives_the_deletion_and_return_of_an_edited_bullet(state):
    talk(state, DOG, HOME)
    state.cli("run")
    dog = the(state, "Biscotti")
    edit(state, "Biscotti", "Amaretto")
    edited = state.daily().read_text()
    edit(state, "- My dog is called Amaretto.\n", "")
    edit(state, state.daily().read_text(), edited)
    assert the(state, "Amaretto").id == dog.id


def test_an_id_survives_the_forgetting_of_one_sentence(state):
    with Server() as server:
        server.script = lambda prompt: answer(item(f"{DOG} {HOME}"))
        state.configure(server.config())
        talk(state, f"{DOG} {HOME}", "I like tea.", "I own a boat.")
        state.cli("run")
        before = the(state, "Biscotti")
        state.cli("forget", "--match", "Tromsø", "--yes")
        assert (the(state, "Biscotti").id, the(state, "Biscotti").text) == (before.id, DOG)
        rebuild(state)
    assert the(state, "Biscotti").id == before.id


def test_an_id_survives_an_upgrade_a_lost_ledger_and_a_new_extraction(state):
    session = talk(state)
    state.cli("run")
    before = [item.id for item in stored(state)]
    with Server() as server:
        state.configure(server.config())
        state.cli("flush", session.id, "--again")
    assert the(state, "Biscotti").text.startswith("In short")
    assert [item.id for item in stored(state)] == before
    state.configure("")
    state.cli("run")
    rebuild(state)
    assert [item.id for item in stored(state)] == before
    state.cli("flush", session.id, "--again")
    assert (the(state, "Biscotti").text, [item.id for item in stored(state)]) == (DOG, before)


def test_a_replaced_fact_stays_replaced_when_its_bullet_is_edited_and_the_ledger_lost(state):
    def correct(prompt):
        (known,) = [entry for entry in section(prompt, "MEMORY") if "Tromsø" in entry["text"]]
        return answer(item("Home is now a flat in Bergen.", replaces=known["m"]))

    with Server() as server:
        state.configure(server.config())
        server.script = curate
        talk(state)
        state.cli("run")
        server.script = correct
        talk(state, "Home is now a flat in Bergen.", "I like tea.", "I own a boat.", at=noon() + HOUR)
        state.cli("run")
        edit(state, "I live in Tromsø", "I live near Narvik")
        assert the(state, "Bergen").supersedes == the(state, "Narvik").id
        rebuild(state)
    assert the(state, "Bergen").supersedes == the(state, "Narvik").id


def test_items_of_version_1_keep_the_ids_that_they_had(state, set_clock):
    shutil.copytree(Path(__file__).parents[3] / "fixtures/formats/v1", state.path, dirs_exist_ok=True)
    set_clock(1798199584 + HOUR)
    dog = the(state, "Biscotti")
    assert dog.id == short_hash(dog.turn, dog.text)
    state.cli("run")
    rebuild(state, with_transcripts=False)
    assert the(state, "Biscotti").id == dog.id


def test_the_journal_holds_none_of_the_words_and_does_not_grow_with_idle_passes(state):
    talk(state, DOG, HOME)
    state.cli("run")
    edit(state, "Biscotti", "Amaretto")
    journal = (state.home / "journal.jsonl").read_text()
    state.cli("run")
    assert (state.home / "journal.jsonl").read_text() == journal
    assert the(state, "Amaretto").id in journal
    assert [word for word in ("biscotti", "amaretto", "troms") if word in journal.lower()] == []


def test_an_id_goes_only_to_a_like_item_of_the_same_turn_and_links_follow_it():
    dog, home = Item("fact", DOG, 1, "t"), Item("fact", HOME, 1, "t")
    new_dog = Item("fact", "The dog is called Biscotti.", 1, "t")
    found = [
        Item("fact", "Cello lessons are on Mondays.", 1, "t"),
        new_dog,
        Item("fact", HOME, 2, "u", supersedes=new_dog.id),
    ]
    heirs = inherit([dog, home], found)
    assert [heir.id for heir in heirs] == [found[0].id, dog.id, found[2].id]
    assert heirs[2].supersedes == dog.id


def test_new_words_keep_the_due_date_unless_they_name_another_day():
    event = Item("event", "The dentist is on 4 January at 11:00.", 1798027200000, "t", due="2027-01-04T11:00")
    same_day = items.reworded(event, "Dr. Okafor is on 4 January at 11:00.")
    moved = items.reworded(event, "The dentist is on 5 January at 11:00.")
    assert [(new.id, new.kind, new.due) for new in (same_day, moved)] == [
        (event.id, "event", event.due),
        (event.id, "fact", ""),
    ]
