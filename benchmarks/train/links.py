"""Examples of which earlier item is put out of date, and the words that are too common to tell."""

import json
from collections import Counter
from zoneinfo import ZoneInfo

from benchmarks.train.fitting import Example
from benchmarks.train.talk import labels_of, sessions_of
from processors import learned
from processors.digest import extract
from processors.items.revisions import Subjects, subject_of
from processors.items.similarity import topic
from processors.turns import ASIDE

COMMON_LIVES = 17  # a quarter of them


def link_examples(name, life):
    labels, zone, subjects, seen = labels_of(life), ZoneInfo(life["zone"]), Subjects(), []
    found = (item for turns in sessions_of(life) for item in extract(turns, zone=zone))
    for item in (item for item in found if item.kind not in ("task", "file") and item.state == "current"):
        place, subject = item.turn.partition(":")[0], subject_of(item)
        ends, matched = labels[place].get("ends", []), set()
        for old, features in subjects.candidates(subject).items() if item.revises else ():
            is_ended = (old_name := labels[seen[old]].get("name")) in ends
            # An exchange may give several items, of which only the closest is known to be meant.
            if not (is_ended and old_name in matched):
                yield Example(name, [(1, features)], "yes" if is_ended else "no")
                if is_ended:
                    matched.add(old_name)
                    subjects.remove(old)
        if item.weight > ASIDE and item.kind != "resolved":
            subjects.add(len(seen), subject)
        seen.append(place)


def install_spread(lives):
    talks = (" ".join(f"{e['user']} {e['reply']}" for e in labels_of(life).values()) for life in lives)
    counts = Counter(stem for talk in talks for stem in topic(talk))
    common = {stem: count for stem, count in sorted(counts.items()) if count >= COMMON_LIVES}
    (learned.WEIGHTS / "spread.json").write_text(json.dumps(common, ensure_ascii=False, indent=0) + "\n", "utf-8")
    learned.spread.cache_clear()
