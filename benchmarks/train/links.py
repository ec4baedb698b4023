"""Examples of which earlier item is put out of date, and the words that are too common to tell."""

import json
from collections import Counter
from itertools import groupby
from operator import itemgetter
from zoneinfo import ZoneInfo

from benchmarks.train.fitting import Example
from benchmarks.train.talk import labels_of, sessions_of
from processors import learned
from processors.digest import extract
from processors.items.likeness import worth
from processors.items.revisions import Subjects
from processors.items.similarity import topic
from processors.items.subject import subject_of
from processors.turns import ASIDE

COMMON_LIVES = 27  # a quarter of them


def link_examples(name, life):
    labels, zone, subjects, held = labels_of(life), ZoneInfo(life["zone"]), Subjects(), []
    found = (item for turns in sessions_of(life) for item in extract(turns, zone=zone))
    found = (item for item in found if item.kind not in ("task", "file") and item.state == "current")
    for place, items in groupby(found, _place_of):
        ended = {ended_name: [] for ended_name in labels[place].get("ends", [])}
        for new in map(subject_of, items):
            for old, features in subjects.candidates(new).items() if new.item.revises else ():
                if (old_name := labels[_place_of(held[old].item)].get("name")) in ended:
                    ended[old_name].append((_closeness(new, held[old]), old, features))
                else:
                    yield Example(name, [(1, features)], "no")
            if new.item.weight > ASIDE and new.item.kind != "resolved":
                subjects.add(len(held), new.item)
                held.append(new)
        # The labels join two exchanges. Each may give several items, of which only the closest are known to be meant.
        for pairs in filter(None, ended.values()):
            _, old, features = max(pairs, key=itemgetter(0))
            yield Example(name, [(1, features)], "yes")
            subjects.remove(old)


def _place_of(item):
    return item.turn.partition(":")[0]


def _closeness(new, old):
    return sum(map(worth, sorted(new.keys & old.keys))) + sum(map(worth, sorted(new.words & old.words)))


def install_spread(lives):
    talks = (" ".join(f"{e['user']} {e['reply']}" for e in labels_of(life).values()) for life in lives)
    counts = Counter(stem for talk in talks for stem in topic(talk))
    common = {stem: count for stem, count in sorted(counts.items()) if count >= COMMON_LIVES}
    (learned.WEIGHTS / "spread.json").write_text(json.dumps(common, ensure_ascii=False, indent=0) + "\n", "utf-8")
    learned.spread.cache_clear()
    worth.cache_clear()
