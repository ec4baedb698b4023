"""A condition or a diet, as in "we keep kosher, what goes with brisket?"."""

import re
from collections.abc import Iterator

from processors.language.medicine import CONDITIONS
from processors.language.reading import Reading, read, words_in
from processors.turns import HEALTH

_DIETS = """vegan vegans vegetarian vegetarians pescatarian pescetarian kosher halal teetotal gluten_free dairy_free
    veganer veganerin vegetarier vegetarierin vegano vegana vegetariano vegetariana végane végétarien végétarienne"""
_WEIGHTS = dict.fromkeys(CONDITIONS.split(), HEALTH) | dict.fromkeys(_DIETS.split(), 0.75)
_GIVEAWAYS = frozenset(max(read(name.replace("_", " ")).units, key=len) for name in _WEIGHTS)
_BREAK = re.compile(
    r"(?i)[,;] (?:(?:and|but|so|as|since|because|und|aber|y|pero|et|mais) )?(?=(?:i|im|ive|my|we|our|ich|wir|mein\w*"
    r"|soy|tengo|mi|je|j|mon|ma)\b)| (?:because|since|as|cos|bc|but|and|porque|car) (?=(?:i|im|ive|my|we|our|soy|je)\b)"
    r"| [-–—]+ |,? (?=(?:so|whats?|how|which|any|can [iu]|can you)\b)"
)
_PEOPLE = """wife husband partner girlfriend boyfriend son daughter kid child boy girl baby toddler teen teenager old
    youngest eldest oldest twin mum mom mother dad father parent gran grandma grandpa sister brother law friend
    frau mann freundin freund sohn tochter kind mutter vater mujer esposa marido pareja hijo hija madre padre
    femme mari fils fille mère père"""
_NAME_AND_AGE = r"(?:,? (?!(?:who|that|it)\b)\w+)?(?:,? \(?\d+(?: \w+)?\)?)?,?"
_SOMEONE = rf"(?:my|our|meine?|mi|mon|ma) (?:\w+[ -]){{0,3}}(?:{'|'.join(_PEOPLE.split())})s?{_NAME_AND_AGE}"
_SUBJECT = rf"(?:i|we|ich|wir|je?|{_SOMEONE}) ?"
_VERB = (
    r"(?:['’]?(?:m|re|ve|ai)|am|is|are|has|have|had|gets?|uses?|wears?|keeps?|eats?|bin|ist|sind|habe?|hat|es|tiene|suis"
    r"|est|a)(?: got| had| been)?"
)
_DEGREE = r"(?:an?|both|all|also|very|strictly|mostly|severely|severe|mild|bad|chronic|profoundly|red[/ -]green)"
_TELLS = re.compile(rf"(?i)(?:{_SUBJECT}{_VERB}|been|had|bin|soy|somos|tengo)(?: {_DEGREE})* ")
NOT_THEIR_CASE = re.compile(r"(?i)\b(?:if|suppose|say|says|said|told|wrote|wenn|falls|sagte?|si|dijo|dit)\b.*")
_WORD_START = re.compile(r"(?<= )\w")


def constraints(sentence: Reading) -> Iterator[tuple[Reading, float]]:
    """Each clause that tells of one, with its weight."""
    for text in () if _GIVEAWAYS.isdisjoint(sentence.units) else _BREAK.split(NOT_THEIR_CASE.sub("", sentence.text)):
        clause = read((text.partition(", ")[0] if text.endswith("?") else text).strip(" ,.!"))
        if not clause.has("day") and not clause.text.endswith("?") and (weight := _weight(clause.text)):
            yield clause, weight


def _weight(text: str) -> float:
    """Of what follows "I have" or "my son is". Nought if it only describes a thing, as in "I have vegan cheese"."""
    for word in _WORD_START.finditer(text, 0, 80):
        if _TELLS.fullmatch(text, 0, word.start()):
            rest = words_in(text[word.start() :])
            for size in (3, 2, 1):
                weight = _WEIGHTS.get("_".join(rest[:size]))
                if weight and (len(rest) <= size or read(rest[size]).cues):
                    return weight
    return 0
