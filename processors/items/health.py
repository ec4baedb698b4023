"""Which health facts matter most. A condition holds for life, while most talk of health is news of one visit."""

import re
from collections.abc import Sequence

from processors.items.similarity import topic
from processors.language.reading import read
from processors.learned import spread
from processors.patterns import compiled
from processors.turns import HEALTH, Item

_DANGER = (
    r"allergic|allergisch|allergique|alérgic|anaphyla|intoleran|unverträglich|co?eliac|cœliaque|celíac|zöliakie"
    r"|[过過]敏|不能吃|不耐受|アレルギー|аллерги|vertr[aä]g[et]\b|\bhives\b|\breacts? badly|\bthroat (?:swell|clos)"
    r"|\b(?:can['’]?t|can ?not|mustn['’]?t|must not|must never) (?:have|take|eat|be given)\b"
    r"|\wallergie\b|\ball?erg(?:y|ies?|ia) (?:to|gegen|al?|à|aux?)\b|\ballerg(?:y|ies):"
    r"|\boutgr[eo]w|\bchallenge\b"  # or an allergy would outlast the news that it is over
    # "A nut allergy" names one, and "the allergy letter" is an errand.
    r"|\b(?!(?:the|an?|his|her|my|our|their|new|for|about|any|no) )\w+ allerg(?:y|ies)\b"
    r"(?! (?:action|plan|letter|form|shot|test))"
)
_REACTION = (
    r"\b(?:rash|swell|swollen|blister|collaps|wheez|breath|vomit|react|never|for good|off the table"
    r"|ausschlag|nie\b|darf\b|jam[aá]i?s|nunca)|不能"
)
_DOSE = re.compile(r"(?i)\d ?(?:[mµ]c?g|ml|units?|i[ue])\b|milligram|microgram|毫克")


def warns(item: Item) -> bool:
    """Whether it tells what someone must not be given, or now may be."""
    return item.weight >= HEALTH and bool(compiled(_DANGER).search(f"{item.text}\n{item.reply}".lower()))


def may_hold_for_life(item: Item) -> bool:
    """It errs on the safe side: "amoxicillin gives me a rash" names no allergy."""
    is_reaction = item.weight >= HEALTH and compiled(_REACTION).search(f"{item.text}\n{item.reply}".lower())
    return bool(is_reaction or warns(item) or item.weight >= HEALTH and conditions_in(item))


def has_dose(item: Item) -> bool:
    return bool(_DOSE.search(item.text))


def conditions_in(item: Item) -> set[str]:
    """None of an item with a dose, which later talk may have changed in other words."""
    if has_dose(item):
        return set()
    words = read(item.text)
    return {unit for place, unit in enumerate(words.units) if "safety" in words.at(place)}


def is_overtaken(old: Item, newer: Sequence[Item]) -> bool:
    """Whether the newer items name all that it is about, and give a dose if it does."""
    about = topic(old.said).difference(spread())
    alike = filter(has_dose, newer) if has_dose(old) else newer
    return bool(about) and about <= frozenset().union(*(topic(item.text) for item in alike))
