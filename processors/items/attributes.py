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
# Other words for the same thing.
_FORMS = {
    "live in ": re.compile(r"(?i)(?:i|we)(?:['’]?ve)? (?:just |have )*(?P<news>moved) to (?=(?-i:[A-Z]))(?!\w+day)"),
    "address ": re.compile(
        r"(?i)(?:(?:i|we) live at|(?:my|our) address is"
        r"|(?:can you )?(?P<asked>change|update) my address to) "
        r"(?=(?-i:[A-Z\d]))"
    ),
    "work at ": re.compile(r"(?i)i(?:['’]?ve)? (?:just )?(?P<news>started|got a job)(?: a job| work\w*)? at "),
}
_ENDINGS = {
    "work at ": re.compile(
        r"(?i)i(?:['’]?ve)? (?:just )?(?:(?:quit|left|lost) my job|got (?:laid off|fired)|retired)"
        r"(?: today| yesterday)?\W*$"
    ),
    "partner ": re.compile(
        r"(?i)(?:we|[\w ]{2,20} and i|i) (?:just |have )*(?:broke|broken|split) up(?: with|\W*$)|i['’]?m single now"
    ),
}
_OF_A_NEW_START = re.compile(r"(?i)congrat|welcome to|\b(?:live|city|address|home|settl\w+|location|job|you work)\b")
_PARTNER = re.compile(r"(?:girlfriend|boyfriend|partner|fiancée?) ")
_SETTINGS = {
    "language": "english spanish french german italian portuguese dutch chinese japanese russian",
    "temperature": "celsius fahrenheit",
    "measures": "metric imperial",
}
_SETTING = re.compile(
    r"(?i)(?:(?:always|please|ok|can we|can you|just|from now on|go|switch|back|to|use|reply|answer|respond|speak|talk"
    r"|write|me|in|only),? )*(\w+)(?:,? (?:please|instead|again|now|only|units|from now on))*\W*"
)


class Attribute(NamedTuple):
    of: str
    value: str
    is_named: bool  # "my manager is Priya", and not "my manager is away"
    is_news: bool


def attribute_in(text: str) -> Attribute | None:
    clause = match[0] if (match := _CLAUSE.match(text)) else ""
    timeless = _NOW.sub("", clause)
    for of, ending in _ENDINGS.items():
        if ending.match(clause) and "?" not in clause:
            return Attribute(of, "no longer", True, False)
    for of, form in _FORMS.items():
        if (found := form.match(timeless)) and not _BESIDES.search(clause):
            value = timeless[found.end() :].strip(" .!").lower()
            return Attribute(of, value, True, any(found.groups()) or timeless != clause)
    if not (found := _DOES.match(timeless) or _IS.match(timeless)) or _BESIDES.search(clause):
        return None
    value = timeless[found.end() :].strip(" .!")
    of = found["of"].lower().replace("work for", "work at")
    of = "partner " if _PARTNER.fullmatch(of) else of
    return None if _KIN.search(of) else Attribute(of, value.lower(), value[:1].isupper(), timeless != clause)


def is_of_the_speaker(text: str, reply: str) -> bool:
    """People move to Bath and to Postgres alike, and only the reply shows which it was."""
    found = (form.match(_NOW.sub("", text)) for form in _FORMS.values())
    return not any(each and each.groupdict().get("news") for each in found) or bool(_OF_A_NEW_START.search(reply))


def setting_in(text: str) -> Attribute | None:
    """Of the assistant's answers, as in "switch to Celsius". Another value of the same setting replaces it."""
    value = found[1].lower() if (found := _SETTING.fullmatch(text)) and " " in text else ""
    return next((Attribute(of, value, True, True) for of, values in _SETTINGS.items() if value in values.split()), None)


def odds_of_replacing(new: Attribute, old: Attribute, learned: float) -> float:
    """Both are named, or neither. "My boss is Head of Sales now" gives no new boss, so only a like name is sure."""
    if new.value in old.value or old.value in new.value:
        return learned
    if new.is_named:
        return _SURE if new.is_news and new.value.count(" ") == old.value.count(" ") else _UNSURE
    return max(learned, _UNSURE * new.is_news)
