"""A plain statement of something that has one value at a time, as in "I live in Bath" or "my manager is Priya".

Two of these share only words that everybody uses, so the learned links pass them over.
"""

import re
from typing import NamedTuple

_SURE, _UNSURE = 0.85, 0.5
_NOW = re.compile(r"(?i)\b(?:now|new|these days|jetzt|neuer?|ahora|nuev[oa]|maintenant|nouveau|agora)\b ?")
_BESIDES = re.compile(r"(?i)\b(?:too|also|as well|not|never|auch|nicht|también|aussi|também)\b|\?")
# One may have two sisters, and a wife who is French now is the same wife.
_KIN = re.compile(r"(?:son|daughter|wife|husband|sister|brother|m[uo]m|mother|dad|father|sohn|tochter|hij[oa]) $")
_CLAUSE = re.compile(r"[^,;(]{1,100}")
_VERBS = "live|work|bank|study|drive|wohne|arbeite|vivo|trabajo|habite|travaille|moro|trabalho"
_LINKS = "(?:in|at|for|with|an?|bei|en|à|chez|em) "
_DOES = re.compile(rf"(?i)(?:(?:i|we|ich|yo|je|eu) |j['’])?(?P<of>(?:{_VERBS}) {_LINKS})")
_IS = re.compile(r"(?i)(?:my|our|the|mein\w*|unser\w*|mi|mon|ma|meu|minha) (?P<of>(?:\w+ ){1,3}?)(?:is|ist|est?|é) ")


class Attribute(NamedTuple):
    of: str
    value: str
    is_named: bool  # "my manager is Priya", and not "my manager is away"
    is_news: bool


def attribute_in(text: str) -> Attribute | None:
    clause = match[0] if (match := _CLAUSE.match(text)) else ""
    timeless = _NOW.sub("", clause)
    if not (found := _DOES.match(timeless) or _IS.match(timeless)) or _BESIDES.search(clause):
        return None
    value = timeless[found.end() :].strip(" .!")
    of = found["of"].lower().replace("work for", "work at")
    return None if _KIN.search(of) else Attribute(of, value.lower(), value[:1].isupper(), timeless != clause)


def odds_of_replacing(new: Attribute, old: Attribute, learned: float) -> float:
    """Both are named, or neither. "My boss is Head of Sales now" gives no new boss, so only a like name is sure."""
    if new.value in old.value or old.value in new.value:
        return learned
    if new.is_named:
        return _SURE if new.is_news and new.value.count(" ") == old.value.count(" ") else _UNSURE
    return max(learned, _UNSURE * new.is_news)
