"""The values, names and words of a text, in a form in which a statement can be compared with its sources."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from processors.items.similarity import topic
from processors.language.dates.words import tokens
from processors.language.reading import read

_TOKEN = re.compile(r"[A-Za-z0-9_~/\\.][A-Za-z0-9_~/\\.@:,+=#-]*")
_EXACT = re.compile(r"[\d_@/\\]|\w\.\w\w|[a-z][A-Z]")
_NOT_EXACT = frozenset({"and/or", "n/a", "he/she", "his/her", "yes/no", "w/", "w/o"})
_QUANTITY = re.compile(r"(\d+(?:[.,:]\d+)*)([-/]?[a-z]+(?:[-/][a-z]+)*)?")  # 4, 1,200.50, 5mg, 4-year-old, 95/h
_RANGE = re.compile(r"(\d{1,3})-(\d{1,3})")
_ENUMERATION = re.compile(r"(?<=[:,;] )\d[.)] ")
_WORDS_WITH_SLASH = re.compile(r"[a-z]+/[a-z]+")
_NUMBER = re.compile(r"(?<![\d.])\d+(?:[.,]\d+)*")
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:(?:,\d{3})+|\.\d{3}(?!\.\d)|(?: \d{3})+)(?!\d)")
# The marks of a list, and the digits of days and times, would bear out any small number.
_NO_QUANTITY = re.compile(r"(?m)^\d\d?[.)] |\d{4}-\d\d-\d\d(?:t\d\d:\d\d)?|(?<![\d.:])\d\d:\d\d(?![\d:])")
_IN_THOUSANDS = re.compile(r"(\d+(?:\.\d+)?)(k\b|万|千)")
_HAN_NUMBER = re.compile("([二两三四五六七八九]?十)?([一二两三四五六七八九])?")
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_ONES = ("", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_SPELLED_TENS = re.compile(rf"\b({'|'.join(_TENS)})(?:[ -]({'|'.join(_ONES[1:])}))?\b")
_LETTERS = re.compile(r"[^\W\d_\u3040-\u9fff]+")
_GERMAN = re.compile(r"\b(?:der|das|und|ist|eine?[mnr]?|nicht|für|mit|hat|heißt|von|im|bei|gegen|soll|wird|zu[mr])\b")
_BEFORE_A_GERMAN_NOUN = re.compile(r"(?:\b(?:das|[iva]m|zu[mr]|[mdks]?ein|ihr|ins|beim|vom|als|und)|e[mnrs]?|[\d,]) $")
_SENTENCE_START = re.compile(r"(?:^|[.:!?] |[–—-] )[\"“'(]?$")
# At the start of a sentence any word has a capital, so there a name is known by what follows it.
_AFTER_A_NAME = re.compile(
    r" (?:and|from)\b"  # not after a second capital, or "Ring Anna and Tom" would open with a name
    r"|(?: [A-Z]\w+)?(?:['’]s\b|[\u3040-\u9fff]| \((?:\d|[a-z]+\))| (?:will|can|cannot|must|has|had|is|was|does"
    r"|said|says|went|got|sent|chose|paid|took|(?:want|need|like|love|hate|live|work|take|pay|prefer|owe)s"
    r"|[a-z]{3,}(?:ed|ly))\b)"
)
_NO_NAME = re.compile(r"\w{3,}(?:ed|ing|ly)|\w+[^aeiou]s|\w{3,}(?:[vkrst]es|tion|ment)")
_STEM = 4
_REPORTING = {word[:_STEM] for word in ("user", "assistant", "wants", "asked", "prefers", "decided", "named", "nutzer")}


class Source:
    """One record that a model was shown."""

    def __init__(self, text: str) -> None:
        self.text, self._folded = text, _fold(text)

    @cached_property
    def stems(self) -> frozenset[str]:
        return stems_of(self.text) | {word[:_STEM] for word in re.findall(r"\w+", self._folded)}

    @cached_property
    def topic(self) -> frozenset[str]:
        return stems_of(self.text)

    @cached_property
    def numbers(self) -> frozenset[str]:
        """In digits, however they were written."""
        text = _NO_QUANTITY.sub(" ", self._folded)
        written = [*_NUMBER.findall(text), *_NUMBER.findall(_without_thousands(text))]
        written += [part for number in written if number.count(",") > 1 for part in number.split(",")]
        for number, unit in _IN_THOUSANDS.findall(text):
            written.append(f"{float(number) * (10_000 if unit == '万' else 1000):.0f}")
        spelled = (str(token.value) for token in tokens(text) if token.kind in "cO" and token.word not in ("a", "an"))
        return frozenset([*map(_plain, written), *spelled, *_tens(text), *_han_numbers(text)])

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(_LETTERS.findall(_unaccented(self._folded)))

    def has_whole(self, value: str) -> bool:
        return value in self._folded and bool(re.search(rf"(?<![a-z0-9]){re.escape(value)}(?![a-z0-9])", self._folded))

    def has_quantity(self, number: str, suffix: str) -> bool:
        """Seat 14c is not seat 14f, and 5mg is not 5ml."""
        own = re.findall(rf"(?<![\w.,:]){re.escape(number)}([a-z]+)", self._folded) if suffix.isalpha() else ()
        is_other = own and not any(suffix.startswith(each) or each.startswith(suffix) for each in own)
        return _plain(number) in self.numbers and not is_other

    def amounts_in(self, unit: str) -> list[str]:
        text = _without_thousands(self._folded)
        found = re.findall(rf"(\d+(?:[.,]\d+)?)[ -]?{re.escape(unit)}(?![a-z])", text)
        spelled = [a.value for a, b in pairwise(tokens(text)) if a.kind == "c" and b.word == unit] if found else []
        return [*map(_plain, found), *map(str, spelled)]

    def has_range(self, first: str, last: str) -> bool:
        return bool(re.search(rf"(?<!\d)0?{first}\D{{1,12}}0?{last}(?!\d)", self._folded))

    def has_name(self, name: str) -> bool:
        """With another ending or spelled out, too: "theos" has Théo, and "postgres" has PostgreSQL."""
        name = _unaccented(_fold(name))
        root = name.removesuffix("s") if name.isascii() and len(name) < 8 else name[: max(3, len(name) - 2)]
        return any(
            (word.startswith(root) and len(word) <= len(name) + 2) or (len(word) > 4 and name.startswith(word))
            for word in self._words
        ) or (len(name) > 4 and name in self._folded)


def stems_of(text: str) -> frozenset[str]:
    return frozenset(word[:_STEM] for word in topic(text)) - _REPORTING


def quantities(statement: str) -> list[tuple[str, str]]:
    """Each number, with the unit or letter that goes with it."""
    values = _exact_values(_ENUMERATION.sub(" ", statement))
    found = [(quantity[1], quantity[2] or "") for quantity in map(_QUANTITY.fullmatch, values) if quantity]
    found += [(number, unit) for number, unit in _IN_THOUSANDS.findall(statement) if unit != "k"]
    for count, unit in pairwise(tokens(statement)):
        if unit.kind == "U" and (count.kind == "n" or count.kind == "c" and count.value > 1):
            found.append((str(count.value), unit.word))
    return found


def ranges(statement: str) -> list[tuple[str, str]]:
    return [(ends[1], ends[2]) for ends in map(_RANGE.fullmatch, _exact_values(statement)) if ends]


def identifiers(statement: str) -> list[str]:
    """Its addresses, paths and codes, in lower case."""
    return [
        value for value in _exact_values(statement) if not _QUANTITY.fullmatch(value) and not _RANGE.fullmatch(value)
    ]


def has_quantity(sources: Sequence[Source], own: Sequence[Source], number: str, unit: str) -> bool:
    """Where the sources give only other amounts in this unit, the bare number counts only in the user's `own` words."""
    amounts = [amount for source in sources for amount in source.amounts_in(unit)] if unit else []
    if _plain(number) in amounts:
        return True
    return any(source.has_quantity(number, unit) for source in (own if amounts else sources))


def has_identifier(sources: Iterable[Source], value: str) -> bool:
    is_two_words = _WORDS_WITH_SLASH.fullmatch(value)
    return any(s.has_whole(value) or (is_two_words and all(map(s.has_whole, value.split("/")))) for s in sources)


def names(statement: str) -> Iterator[str]:
    is_german = bool(_GERMAN.search(statement))
    for match in _LETTERS.finditer(statement):
        word, before, after = match[0], statement[: match.start()], statement[match.end() :]
        if len(word) < 3 or not word[0].isupper() or _fold(word)[:_STEM] in _REPORTING:
            continue
        if _SENTENCE_START.search(before):
            is_name = not is_german and _AFTER_A_NAME.match(after) and not _NO_NAME.fullmatch(word)
        else:
            is_name = not (is_german and _BEFORE_A_GERMAN_NOUN.search(before))
        if is_name and read(word).content and tokens(word)[0].kind == "x":
            yield word


def _exact_values(text: str) -> list[str]:
    found = (token.rstrip(".,:-").lstrip(",") for token in _TOKEN.findall(_narrow(text)))
    exact = (token.casefold() for token in found if _EXACT.search(token))
    kept = [token for token in exact if token not in _NOT_EXACT and token.strip("/.")]
    spaced = [match[0] for match in _THOUSANDS.finditer(text) if " " in match[0]]
    kept = [token for token in kept if not any(token in number.split() for number in spaced)] + spaced
    return [_without_thousands(token) if token[0].isdigit() and token.count(".") < 2 else token for token in kept]


def _without_thousands(text: str) -> str:
    return _THOUSANDS.sub(lambda match: re.sub(r"\D", "", match[0]), text)


def _plain(number: str) -> str:
    """09 is 9, and 10,90 is 10.9."""
    whole, mark, fraction = number.replace(",", ".").partition(".")
    if "." in fraction or len(whole) > 2 and not mark:
        return number
    return f"{whole.lstrip('0') or 0}.{fraction.rstrip('0')}".rstrip(".")


def _tens(text: str) -> list[str]:
    """Dictation writes "eighty seven"."""
    return [str(20 + 10 * _TENS.index(tens) + _ONES.index(ones)) for tens, ones in _SPELLED_TENS.findall(text)]


def _han_numbers(text: str) -> Iterator[str]:
    for tens, ones in _HAN_NUMBER.findall(text.replace("两", "二")) if not text.isascii() else ():
        if tens or ones:
            count = " 一二三四五六七八九".index
            yield str((10 * (count(tens[:-1]) or 1) if tens else 0) + count(ones))


def _fold(text: str) -> str:
    return _narrow(text).casefold()


def _narrow(text: str) -> str:
    """A wide comma has its space built in."""
    return unicodedata.normalize("NFKC", text.replace("，", ", ").replace("：", ": "))


def _unaccented(text: str) -> str:
    return text if text.isascii() else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
