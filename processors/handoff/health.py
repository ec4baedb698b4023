"""Which health facts matter most. A condition holds for life, while most talk of health is news of one visit."""

import re
from collections.abc import Iterable, Iterator

from processors.language.reading import read
from processors.turns import HEALTH, Item

_DANGER = re.compile(
    r"allergic|allergisch|allergique|alérgic|anaphyla|intoleran|unverträglich|co?eliac|cœliaque|celíac|zöliakie"
    r"|[过過]敏|不能吃|不耐受|アレルギー|аллерги|vertr[aä]g[et]\b|\bhives\b|\breacts? badly|\bthroat (?:swell|clos)"
    r"|\b(?:can['’]?t|can ?not|mustn['’]?t|must not|must never) (?:have|take|eat|be given)\b"
    r"|\wallergie\b|\ball?erg(?:y|ies?|ia) (?:to|gegen|al?|à|aux?)\b|\ballerg(?:y|ies):"
    # "A nut allergy" names one, and "the allergy letter" is an errand.
    r"|\b(?!(?:the|an?|his|her|my|our|their|new) )\w+ allerg(?:y|ies)\b(?! (?:action|plan|letter|form|shot|test))"
)


def warns(item: Item) -> bool:
    """Whether it tells what someone must not be given."""
    return item.weight >= HEALTH and bool(_DANGER.search(f"{item.text}\n{item.reply}".lower()))


def conditions_in(items: Iterable[Item]) -> Iterator[str]:
    for words in (read(item.text) for item in items):
        yield from (unit for place, unit in enumerate(words.units) if "safety" in words.at(place))
