"""The options that a reply offered, and the one that the user picks."""

import re

from processors.digest.extractive.replies.shortening import gist
from processors.language.reading import Reading

_NUMBERED = (
    r"(?m)^(?:#+ |\*\*|\| ?)?(?i:(?:option|plan|variante|opción|方案) ?)?\(?(?:\d|[A-Ea-e])(?:[.):：、]| \|| [-–—])"
)
_OPTION_MARKS = (_NUMBERED, r"(?m)^#{2,4} ", r"(?m)^\*\*", r"(?m)^[-*•] ", r"(?<!\S)\d\) ")
_PLACES = (
    "1 a first 1st former erste primer[oa]? premi[eè]re? primeir[oa] перв\\w+ 第一",
    "2 b second 2nd zweite segund[oa] deuxième втор\\w+ 第二",
    "3 c third 3rd dritte tercer[oa]? troisième terceir[oa] трет\\w+ 第三",
    "4 d fourth 4th vierte cuart[oa] quatrième quart[oa] 第四",
)
_LAST = "last latter letzte últim[oa] derni[eè]re? 最后一"
_PICK = (
    r"(?:^|(?<=[ ,选要就])|(?=第))(?:{})[ns]?"
    r"(?: (?:one|option|variante|opción|opção)\b|[个种]|(?= ?(?:$|[,.!，。吧]|(?:please|pls|then|it is|obvs|bitte)\b)))"
)


def chosen_option(sentence: Reading, answer: str) -> str:
    """The entry that "the second one" or "b" picks from the assistant's list."""
    if len(sentence.units) > 10 or not (options := _options(answer[:6000])):
        return ""
    for place, words in (*enumerate(_PLACES), (-1, _LAST)):
        if place < len(options) and re.search(_PICK.format(words.replace(" ", "|")), sentence.text.lower()):
            return gist(options[place], 180)
    return ""


def _options(answer: str) -> list[str]:
    """By the outermost kind of mark that there are several of."""
    for mark in _OPTION_MARKS:
        if len(parts := re.split(mark, answer)[1:]) > 1:
            return [part.strip(" |").partition("\n\n")[0] for part in parts]
    return []
