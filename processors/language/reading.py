"""Reduce a sentence to the signals that the digest judges it by."""

import re
from itertools import compress, count, pairwise
from typing import NamedTuple

from processors.language import stop_words
from processors.language.cues import CUES

PLACEHOLDER = re.compile(r"\[(?:redacted|image|audio|video|file|attachment|forwarded)\b[^\]\n]{0,60}\]")
PICTURE = re.compile(r"\[(?:image|attachment)\]")
_WORD = re.compile(r"\w++(?:'\w++)*+")
_ASCII_WORD = re.compile(_WORD.pattern, re.ASCII)  # much faster
_ASCII_WORDS = bytes(b if chr(b).isalnum() or chr(b) == "_" else 32 for b in range(256)).lower()  # and faster still
_UNSPACED = re.compile("[\u3040-\u9fff]")
_EXACT = re.compile(
    r"[\d@/._](?:(?<=\d)|(?<=\w[@_])\w|(?<=:/)/|(?<=[~ ]/)\w|(?<=/)[\w-]+[/.]\w|(?<=\w\w\.)[a-z]{2,5}\b)"
)
_NAME = re.compile(r" (?<=[\w,:] )[\"“']?([^\W\d_a-z]\w+)")
_EMPTY = frozenset({"grammar", "filler", "self", "you", "back", "yesno"})
_NO_CUES: frozenset[str] = frozenset()
_FUSED_SAFETY = re.compile(r"allergi[ek]|intoleranz|unverträglichkeit|mg\b(?<=\dmg)")  # "Nussallergie", "5mg"


class Reading(NamedTuple):
    text: str
    units: list[str]  # lower-case words, with each known phrase as one
    cues: frozenset[str]
    content: frozenset[str]  # the words that say something
    names: frozenset[str]
    exact: bool  # holds a number, address, path or identifier
    size: float  # of the content, in words
    start: int  # the place of the first unit that is no filler
    opening: frozenset[str]  # the cues of that unit

    def has(self, *cues: str) -> bool:
        return not self.cues.isdisjoint(cues)

    def at(self, place: int) -> frozenset[str]:
        """The cues of one unit."""
        return _LEXICON.get(self.units[place], _NO_CUES) if place < len(self.units) else _NO_CUES


def is_unspaced(character: str) -> bool:
    """Chinese and Japanese put no spaces between words."""
    return "\u3040" <= character <= "\u9fff"


def size_of(content: frozenset[str] | set[str]) -> float:
    """How many words this is, taking two Chinese characters for one."""
    if "".join(content).isascii():
        return len(content)
    return sum(0.5 if len(word) == 1 and is_unspaced(word) else 1 for word in content)


def read(text: str) -> Reading:
    plain = PLACEHOLDER.sub(" ", text) if "[" in text else text
    units = _units(words_in(plain))
    cues = _NO_CUES.union(*filter(None, map(_LEXICON.get, units)))
    said = set(units) - _SAY_NOTHING
    if ("mg" in plain or "ler" in plain or "trä" in plain) and _FUSED_SAFETY.search(plain):
        cues |= {"safety"}
    content = frozenset([_stem(unit) if unit[-1] == "s" else unit for unit in said])
    exact = bool(_EXACT.search(plain))
    capitalised = () if text[1:].islower() else _NAME.findall(text)
    names = content.intersection([_stem(name.lower()) for name in capitalised if name[0].isupper()])
    for start, unit in enumerate(units):
        if "filler" not in (opening := _LEXICON.get(unit, _NO_CUES)):
            return Reading(text, units, cues, content, names, exact, size_of(content), start, opening)
    return Reading(text, units, cues, content, names, exact, size_of(content), len(units), _NO_CUES)


def _stem(word: str) -> str:
    return word.removesuffix("'s").removesuffix("s") or word


def words_in(text: str) -> list[str]:
    if text.isascii():
        if "'" in text:
            return _ASCII_WORD.findall(text.lower())
        return text.encode().translate(_ASCII_WORDS).decode().split()
    return _WORD.findall(_UNSPACED.sub(r" \g<0> ", text.lower().replace("’", "'")))


def _units(words: list[str]) -> list[str]:
    units: list[str] = []
    taken = 0
    for place in compress(count(), map(_LONGEST.__contains__, pairwise(words))):
        for end in range(place + _LONGEST[words[place], words[place + 1]], place + 1, -1):
            if place >= taken and (phrase := " ".join(words[place:end])) in _LEXICON:
                units += [*words[taken:place], phrase]
                taken = end
    return units + words[taken:]


def _build_lexicon() -> tuple[dict[str, frozenset[str]], dict[tuple[str, str], int]]:
    lists = CUES | {"grammar": stop_words.GRAMMAR, "filler": stop_words.FILLER}
    lexicon: dict[str, frozenset[str]] = {}
    longest: dict[tuple[str, str], int] = {}
    for cue, entries in lists.items():
        alone = frozenset({cue})
        for entry in entries.split():
            phrase = " ".join(entry) if is_unspaced(entry[0]) else entry.replace("_", " ")
            lexicon[phrase] = lexicon[phrase] | alone if phrase in lexicon else alone
    for phrase in [phrase for phrase in lexicon if " " in phrase]:
        words = phrase.split()
        longest[words[0], words[1]] = max(len(words), longest.get((words[0], words[1]), 0))
        lexicon[phrase] |= _inherited(phrase, lexicon)
    return lexicon, longest


def _inherited(phrase: str, lexicon: dict[str, frozenset[str]]) -> frozenset[str]:
    """A phrase such as "I want you" is still about the speaker, and still says nothing by itself."""
    parts = [lexicon.get(word, _NO_CUES) for word in phrase.split()]
    cues = {"self"} if "self" in parts[0] else set()
    if all(part & _EMPTY for part in parts) or lexicon[phrase] & {"request", "remember", "remind", "forget"}:
        cues.add("grammar")
    return frozenset(cues)


_LEXICON, _LONGEST = _build_lexicon()
_SAY_NOTHING = {unit for unit, cues in _LEXICON.items() if cues & _EMPTY}
