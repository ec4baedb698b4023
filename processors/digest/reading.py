"""Reduce a sentence to the signals that the digest judges it by."""

import re
from typing import NamedTuple

from processors.digest import vocabulary
from processors.digest.cues import CUES

PLACEHOLDER = re.compile(r"\[(?:redacted|image|audio|video|file)\b[^\]\n]{0,60}\]")
_WORD = re.compile(r"\w+(?:'\w+)*")
_EXACT = re.compile(r"\d|\w@\w|://|[~\s]/\w|\w/[\w-]+[/.]\w|\w\w\.[a-z]{2,5}\b|[a-z]_[a-z]", re.ASCII)
_NAME = re.compile(r"(?<=[\w,:] )[\"“']?([^\W\d_a-z]\w+)")
_EMPTY = frozenset({"grammar", "filler", "praise", "vague", "self", "you", "back", "yesno"})
_NO_CUES: frozenset[str] = frozenset()
# German and Dutch fuse these into longer words.
_ENDINGS = ("allergie", "intoleranz", "unverträglichkeit", "allergiker", "allergikerin")


class Reading(NamedTuple):
    text: str
    units: list[str]  # lower-case words, with each known phrase as one
    cues: frozenset[str]
    content: frozenset[str]  # the words that say something
    names: frozenset[str]
    exact: bool  # holds a number, address, path or identifier

    @property
    def size(self) -> float:
        return size_of(self.content)

    def has(self, *cues: str) -> bool:
        return not self.cues.isdisjoint(cues)

    def at(self, place: int) -> frozenset[str]:
        """The cues of one unit."""
        return _LEXICON.get(self.units[place], _NO_CUES) if place < len(self.units) else _NO_CUES

    @property
    def start(self) -> int:
        """The place of the first unit that is no filler."""
        return next((n for n in range(len(self.units)) if "filler" not in self.at(n)), len(self.units))

    @property
    def opening(self) -> frozenset[str]:
        return self.at(self.start)


def is_unspaced(character: str) -> bool:
    """Chinese and Japanese put no spaces between words."""
    return "\u3040" <= character <= "\u9fff"


def size_of(content: frozenset[str] | set[str]) -> float:
    """How many words this is, taking two Chinese characters for one."""
    return sum(0.5 if len(word) == 1 and is_unspaced(word) else 1 for word in content)


def read(text: str) -> Reading:
    plain = PLACEHOLDER.sub(" ", text) if "[" in text else text
    units = _units(_words(plain))
    cues: set[str] = set()
    content = set()
    for unit in units:
        known = _LEXICON.get(unit)
        if known:
            cues |= known
        elif unit.endswith(_ENDINGS):
            cues.add("safety")
        if not known or known.isdisjoint(_EMPTY):
            content.add(_stem(unit))
    names = {_stem(name.lower()) for name in _NAME.findall(plain) if name[0].isupper()}
    exact = bool(_EXACT.search(plain))
    return Reading(text, units, frozenset(cues), frozenset(content), frozenset(names & content), exact)


def _stem(word: str) -> str:
    return word.removesuffix("'s").removesuffix("s") or word


def _words(text: str) -> list[str]:
    if text.isascii():
        return _WORD.findall(text.lower())
    spaced = "".join(f" {c} " if "\u3040" <= c <= "\u9fff" else c for c in text.lower().replace("’", "'"))
    return _WORD.findall(spaced)


def _units(words: list[str]) -> list[str]:
    units = []
    place = 0
    while place < len(words):
        unit, length = words[place], 1
        if place + 1 < len(words):
            for span in range(_LONGEST.get((unit, words[place + 1]), 1), 1, -1):
                if (phrase := " ".join(words[place : place + span])) in _LEXICON:
                    unit, length = phrase, span
                    break
        units.append(unit)
        place += length
    return units


def _build_lexicon() -> tuple[dict[str, frozenset[str]], dict[tuple[str, str], int]]:
    lists = CUES | {
        "grammar": vocabulary.GRAMMAR,
        "filler": vocabulary.FILLER,
        "sure filler": vocabulary.SURE_FILLER,
        "praise": vocabulary.PRAISE,
        "vague": vocabulary.VAGUE,
    }
    lexicon: dict[str, frozenset[str]] = {}
    longest: dict[tuple[str, str], int] = {}
    for cue, entries in lists.items():
        for entry in entries.split():
            words = list(entry) if is_unspaced(entry[0]) else entry.split("_")
            phrase = " ".join(words)
            lexicon[phrase] = lexicon.get(phrase, _NO_CUES) | {cue}
            if len(words) > 1:
                longest[words[0], words[1]] = max(len(words), longest.get((words[0], words[1]), 0))
    for phrase, cues in lexicon.items():
        if " " in phrase:
            lexicon[phrase] = cues | _inherited(phrase, lexicon)
    return lexicon, longest


def _inherited(phrase: str, lexicon: dict[str, frozenset[str]]) -> frozenset[str]:
    """A phrase such as "I like" is still about the speaker, and still says nothing by itself."""
    parts = [lexicon.get(word, _NO_CUES) for word in phrase.split()]
    cues = {"self"} if "self" in parts[0] else set()
    if cues and "identity" not in lexicon[phrase] or all(part & _EMPTY for part in parts):
        cues.add("vague")
    return frozenset(cues)


_LEXICON, _LONGEST = _build_lexicon()
