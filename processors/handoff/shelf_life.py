"""How likely an item is to be still worth reading, if nothing has ended it. A quote or a cough goes stale unsaid."""

from functools import lru_cache

from processors.handoff.reach import VITAL
from processors.items.health import conditions_in, has_dose, may_hold_for_life, warns
from processors.items.similarity import topic
from processors.language.reading import read
from processors.learned import Features, band, model
from processors.turns import DAY, HEALTH, SAID_AFTER, STANDING_KINDS, UNSCORED, Item

MONTHS, WEEKS, DAYS = "months", "weeks", "days"
_FRESH = 2 * DAY
_HALF_LIVES = {WEEKS: 28 * DAY, DAYS: 3 * DAY}


def odds_of_use(item: Item, at: int) -> float:
    """What has a date, a pin, a "remember that" or another author than the digest keeps until something ends it."""
    is_asked_for = item.kind == "fact" and VITAL < item.weight < HEALTH
    is_judged = item.kind in STANDING_KINDS and item.revises not in (0, UNSCORED) and not is_asked_for
    if (age := at - item.at - _FRESH) <= 0 or not is_judged or item.pinned or item.due or item.until:
        return 1
    odds = _odds(item)
    return odds[MONTHS] + sum(odds[span] * 0.5 ** (age / half_life) for span, half_life in _HALF_LIVES.items())


@lru_cache(maxsize=1024)
def _odds(item: Item) -> dict[str, float]:
    return {MONTHS: 1, WEEKS: 0, DAYS: 0} if may_hold_for_life(item) else model("shelf-life").odds(features(item))


def features(item: Item) -> Features:
    from processors.digest.extractive.scorer import of_words  # an idle pass loads this module, and needs no digest

    said, added, stems = read(item.said), item.text[len(item.said) :], topic(item.text)
    sort = "health" if item.weight >= HEALTH else item.kind
    flags = {
        "warns": warns(item),
        "dose": has_dose(item),
        "condition": conditions_in(item),
        "quotes": SAID_AFTER in added,
    }
    named = [f"is {sort}", *(f"{sort} has {cue}" for cue in said.cues), *(name for name in flags if flags[name])]
    named += band(f"{sort} weight", item.weight, 0.5, 0.6, 0.7, 0.8, 0.9, 1)
    named += band("revises", item.revises, 0.1, 0.4, 0.8)
    beside = [*of_words("heard", read(item.reply), 20), *(of_words("added", read(added), 30)[1:] if added else ())]
    own = [*of_words("said", said, 60), (1.5 / (len(stems) or 1) ** 0.5, [f"stem {stem}" for stem in stems])]
    return [(1, named), *own, *((value / 2, names) for value, names in beside)]
