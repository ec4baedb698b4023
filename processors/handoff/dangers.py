"""What someone must not be given. It holds for life, while most talk of health is news that the next visit overtakes."""

import re

from processors.turns import HEALTH, Item

_DANGER = re.compile(
    r"allergic|allergisch|allergique|alérgic|anaphyla|intoleran|unverträglich|c[oœ]?eliac|cœliaque|celíac|zöliakie"
    r"|[过過]敏|不能吃|不耐受|アレルギー|аллерги|vertr[aä]g[et]\b|\bhives\b|\breacts? badly|\bthroat (?:swell|clos)"
    r"|\b(?:can['’]?t|cannot|mustn['’]?t|must not) (?:have|take|eat)\b"
    # "A nut allergy" names one, and "the allergy letter" is an errand.
    r"|\b(?!(?:the|an?|his|her|my|our|their|new|signed) )\w+ allerg(?:y|ies)\b(?! (?:action|plan|letter|form|shot|test))"
    r"|\wallergie\b|\ball?erg(?:y|ies?|ia) (?:to|gegen|al?|à|aux?)\b|\ballerg(?:y|ies):"
)


def warns(item: Item) -> bool:
    return item.weight >= HEALTH and bool(_DANGER.search(f"{item.text}\n{item.reply}".lower()))
