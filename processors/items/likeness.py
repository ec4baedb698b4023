"""What the scorer of links is told about a new item and an earlier one."""

import re
from datetime import UTC, datetime
from functools import lru_cache

from processors.items.contrasts import is_called_off
from processors.items.errands import ERRANDS
from processors.items.similarity import fragments, topic
from processors.items.subject import Subject, key_of
from processors.items.wording import ADDED
from processors.language.dates.words import weekdays
from processors.learned import band, spread
from processors.turns import DAY, HEALTH, MINUTE, SAID_AFTER, Item

_HALVING_SPREAD = 65  # lives
JUST_BEFORE = 10 * MINUTE
_DIGITS = re.compile(r"\d+")


@lru_cache(maxsize=20_000)
def worth(key: str) -> float:
    """In a small memory every word is rare, so one that everybody uses has to be known as such."""
    is_fragment = len(key) == 2 and not (key.isascii() and key.isalpha())
    return (0.5 if is_fragment else 1) / (1 + (spread().get(key, 0) / _HALVING_SPREAD) ** 2)


def _share(words: frozenset[str], among: frozenset[str]) -> float:
    return sum(map(worth, sorted(words & among))) / (len(words) or 1)


@lru_cache(maxsize=8)
def days_about(at: int) -> list[str]:
    return [str(datetime.fromtimestamp((at + days * DAY) / 1000, UTC).date()) for days in range(-2, 3)]


def _is_near(one: str, other: str) -> bool:
    """As a corrected amount is to the one before it."""
    if ":" in one + other or len(one) > 12 or len(other) > 12:
        return False
    small, large = sorted(int(key_of(value)) for value in (one, other))
    return small > 31 and large < 1.5 * small


def features_of(new: Subject, old: Subject, overlap: float, rival: float) -> list[str]:
    shared, revises = new.words & old.words, new.item.revises
    gone, come = old.values - new.values, new.values - old.values
    shapes = {_DIGITS.sub("0", value) for value in gone} & {_DIGITS.sub("0", value) for value in come}
    names = topic(" ".join(word for word in ADDED.split(old.item.text)[0].split()[1:] if word[0].isupper()))
    features = [f"{new.item.kind} after {old.item.kind}", f"new {new.item.kind}", f"old {old.item.kind}"]
    features += band("revises", revises, 0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 0.85)
    features += band("overlap", overlap, 0.1, 0.5, 0.9, 1.4, 2, 3)
    features += band("lead", overlap - rival, -1.5, -0.9, -0.4, -0.01, 0.01, 0.4, 0.9, 1.5)
    now, then = new.words | new.heard, old.words | old.heard
    features += band("of old", _share(old.words, now), 0.1, 0.2, 0.33, 0.5, 0.75)
    features += band("of new", _share(new.words, old.words), 0.1, 0.2, 0.33, 0.5, 0.75)
    features += band("of all", _share(then, now), 0.05, 0.1, 0.2, 0.33, 0.5)
    features += band("of the reply", _share(old.heard, new.heard), 0.05, 0.1, 0.2, 0.33, 0.5)
    features += band("days", (new.item.at - old.item.at) / DAY, 0.01, 0.5, 10)
    features += band("old weight", old.item.weight, 0.4, 0.6, 0.9) + band("old words", len(old.words), 5, 10, 20)
    features += band(f"overlap with {old.item.kind}", overlap, 0.9, 1.9)
    features += band("new weight", new.item.weight, 0.2, 0.4) + band("both", revises * overlap, 0.1, 0.3, 0.6, 1)
    due, about = old.item.due[:10], days_about(new.item.at)
    if old.item.kind in ("event", "todo"):
        features += band(f"days since {old.item.kind}", (new.item.at - old.item.at) / DAY, 1.5, 4, 8)
    if (earlier_days := weekdays(old.item.text)) and (days := weekdays(new.item.text)):
        features.append(f"{'the same' if days <= earlier_days else 'another'} weekday{' due' * bool(due)}")
    flags = {
        "was due": due in about,
        f"{old.item.kind} long past": bool(due) and (old.item.until or due) < about[0],
        f"{old.item.kind} far ahead": due > about[-1],
        f"{old.item.kind} is still open": not new.still_open.isdisjoint(old.words),
        "follows on": SAID_AFTER in new.item.text and new.item.at - old.item.at < JUST_BEFORE,
        f"{old.item.kind} is called off": bool(shared) and is_called_off(new.item),
        "both of health": min(new.item.weight, old.item.weight) >= HEALTH,
        "only a verb in common": bool(shared and old.words - shared and new.words - shared) and shared <= ERRANDS,
        "a name": not names.isdisjoint(shared),
        "another value": bool(gone and come),
        "another value of its shape": bool(shapes),
        "another value of its long shape": any(len(shape) > 1 for shape in shapes),
        "a near value": any(_is_near(one, other) for one in sorted(gone)[:8] for other in sorted(come)[:8]),
        "same value": bool(new.values & old.values),
        "same day": bool(new.item.due) and new.item.due[:10] == old.item.due[:10],
        "another day": bool(new.item.due and old.item.due) and new.item.due[:10] != old.item.due[:10],
    }
    return features + _of_own_words(new.item, old.item) + [name for name, holds in flags.items() if holds]


def _of_own_words(new: Item, old: Item) -> list[str]:
    """A reply or a quotation that was added to an item often speaks of another matter in the same message."""
    now, then = topic(new.said), topic(old.said)
    count, shared = len(now & then), sum(map(worth, sorted(now & then)))
    features = band("said", shared, 0.05, 0.4, 0.9, 1.4, 2) + band("words said", count, 1, 2, 3, 4)
    features += band("said of a todo", shared * (old.kind == "todo"), 0.4, 0.9, 1.4)
    features += band("said of old", count / (len(then) or 1), 0.15, 0.3, 0.45, 0.7)
    features += band("said of new", count / (len(now) or 1), 0.15, 0.3, 0.45, 0.7, 1)
    features += band(f"revises {old.kind}", new.revises, 0.1, 0.35, 0.7)
    features += band("said and revises", new.revises * (shared + 0.3 * count), 0.1, 0.3, 0.6, 1, 1.5)
    earlier = fragments(old.said)
    echoed = len(earlier & fragments(new.said) | earlier & fragments(new.reply)) / (len(earlier) or 1)
    return features + band("fragments", echoed, 0.05, 0.1, 0.2, 0.3, 0.5)
