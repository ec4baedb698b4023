""" "My wife is Anna and my son is Jack" tells two things. News of one of them must not take the other along."""

import re

from processors.items.similarity import topic
from processors.language.reading import read
from processors.turns import DOUBTFUL, HEALTH, Item

_FACT = r"(?:my|our) [\w'’ ]{2,30} (?:is|are) [^,.;]{1,40}|i(?:['’]m| am| live| work| have) [^,.;]{1,40}"
_RULE = r"(?:pls |please )?(?:always|never|stop|don['’]?t|do not|keep|use|call me|reply|answer|be) [^,.;]{2,40}"
_TWO = {
    kind: re.compile(rf"(?i)({form})(?:,? and|\.) ({form})\.?")
    for kind, form in (("fact", _FACT), ("preference", _RULE))
}
_TWO["value"] = _TWO["fact"]
# These reach past the "and": "never log in and use the saved card" must not leave "use the saved card".
_GOVERNS = re.compile(r"(?i)\b(?:don['’]?t|do not|never|not|stop|before|after|if|when|unless|without|until|that)\b")


def by_clause(item: Item) -> list[Item]:
    if item.kind not in _TWO or not DOUBTFUL < item.weight < HEALTH or item.speaker or item.until:
        return [item]
    found = _TWO[item.kind].fullmatch(item.text)
    if not found or not all(map(topic, found.groups())) or topic(found[1]) & topic(found[2]):
        return [item]
    if item.text[found.end(1)] != "." and _GOVERNS.search(found[1]) and not _GOVERNS.match(found[2]):
        return [item]
    leans_back = read(found[2]).has("back") and not found[2].lower().startswith("keep it")
    return [item] if leans_back else [item._replace(text=clause) for clause in found.groups()]
