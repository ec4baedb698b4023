import random

import pytest

from tests.watcher.gateways.openclaw.stores import Chat, active_texts, only, texts
from watcher.gateways.base import Branch


def start():
    return Chat().user("q1").reply("a1").user("q2").reply("a2")


def test_an_abandoned_branch_is_marked_even_if_it_was_read_earlier(store):
    chat = start()
    first = store.records(chat)
    store.write(chat.at("e2").user("q3").reply("a3"))
    second = store.read(cursor=first[-1].cursor)
    assert active_texts(first + second) == ["q1", "a1", "q3", "a3"]
    store.write(chat.user("q4"))
    assert texts(store.read(cursor=second[-1].cursor)) == ["q4"]


def test_a_leaf_entry_moves_the_branch_and_can_move_it_back(store):
    chat = start().add("leaf", targetId="e2")
    first = store.records(chat)
    assert active_texts(first) == ["q1", "a1"]
    store.write(chat.add("leaf", targetId="e4").user("q3"))
    assert active_texts(first + store.read(cursor=first[-1].cursor)) == ["q1", "a1", "q2", "a2", "q3"]


def test_side_entries_are_skipped_without_a_second_read(store):
    chat = start().add("message", appendMode="side", message={"role": "user", "content": "aside"})
    records = store.records(chat.add("leaf", targetId="e4", appendParentId="e5").at("e5").user("q3"))
    assert (texts(records), only(Branch, records)) == (["q1", "a1", "q2", "a2", "q3"], [])


@pytest.mark.parametrize("parent", [None, "missing", "e5", "e6"], ids=["null", "gap", "itself", "cycle"])
def test_a_broken_link_drops_nothing(store, parent):
    records = store.records(start().at(parent).user("q3").reply("a3"))
    assert (texts(records), only(Branch, records)) == (["q1", "a1", "q2", "a2", "q3", "a3"], [])


def test_a_turn_on_both_branches_stays_active(store):
    chat = start()
    records = store.records(chat.at("e2").add("message", message=chat.entries[3]["message"]).reply("a3"))
    assert active_texts(records) == ["q1", "a1", "q2", "a3"]
    assert len([branch for branch in only(Branch, records) if not branch.active]) == 1


def test_a_message_sent_again_on_a_new_branch_is_kept(store):
    records = store.records(Chat().user("q1").reply("a1").user("q2").at("e2").user("q2").reply("a2"))
    assert active_texts(records) == ["q1", "a1", "q2", "a2"]


def test_no_branch_reaches_back_across_a_reset(store):
    records = store.records(start().add("reset", reason="new").user("q3").at("e2").reply("a3"))
    assert active_texts(records) == ["q1", "a1", "q2", "a2", "q3", "a3"]


def test_a_named_file_gives_each_turn_once(store):
    path = store.write(start().at("e2").user("q3"))
    assert texts(list(store.gateway.read_file(path))) == ["q1", "a1", "q2", "a2", "q3"]


@pytest.mark.parametrize("seed", range(20))
def test_a_random_tree_read_in_pieces_ends_on_its_active_path(store, seed):
    chance, chat, paths, records, cursor = random.Random(seed), Chat(), {None: []}, [], ""
    for number in range(30):
        if number and chance.random() < 0.2:
            target = chance.choice(list(paths)[1:])
            (chat.add("leaf", targetId=target) if chance.random() < 0.5 else chat).at(target)
        path = [*paths[chat.leaf], f"m{number}"]
        paths[chance.choice([chat.user, chat.reply])(path[-1]).leaf] = path
        if chance.random() < 0.4:
            store.write(chat)
            records += store.read(cursor=cursor)
            cursor = records[-1].cursor
            assert active_texts(records) == path
