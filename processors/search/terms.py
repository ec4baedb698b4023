"""Turn text into search terms: word stems, or characters and their pairs in scripts that have no spaces."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from operator import add
from typing import Any, NamedTuple

GERMAN = "ǁ"  # opens a German stem, which must not meet an English one
_LONGEST_WORD = 64
_MOST_WORDS = 64
_SHORTEST_PREFIX = 5
_COMMON_WEIGHT = 0.1
_CHARACTER_WEIGHT = 0.3

_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_UNSPACED = f"{_HAN}\u0e01-\u0eff\u1780-\u17d3\u3005\u3041-\u30fa\u30fc\uac00-\ud7a3"
_MARKS = "\u0300-\u036f\u0900-\u0963\u0970-\u0dff"
_PIECE = re.compile(rf"([{_UNSPACED}]+)|(?:[^\W_{_UNSPACED}]|[{_MARKS}])+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_IS_HAN = re.compile(f"[{_HAN}]")

_ENGLISH = """a about after again all also am an and any are as at be been before being both but by can could d did
    didn do does doing don for from had has have having he her here hers him his how i if in into is it its just ll m
    many me more most much my no not of on or other our out over re s she should so some such t than that the their
    them then there these they this those to too up us ve very was we were what when where which while who whom whose
    why will with would you your"""
_GERMAN = """aber auch auf aus bei bin bis bitte das dass dem den der des die du ein eine einem einen einer er es für
    habe haben hast hat hatte ich ihr im ist kann kein mein meine meinem meinen meiner mich mir mit muss nach nicht noch
    oder sich sie sind über und uns unser unsere vom von wann war warum was welche wer wie wir wird wo zu zum zur"""
_COMMON_ENGLISH, _COMMON_GERMAN = frozenset(_ENGLISH.split()), frozenset(_GERMAN.split())
_COMMON_CHARACTERS = frozenset("的了是在有和我你他她它们这那什么吗呢吧个一不也都就哪怎样私何")

# Questions use the first form ("when did I buy") and talk the others, which no stemmer connects.
_IRREGULAR = """become became;begin began begun;break broke broken;bring brought;build built;buy bought;catch caught;
    child children;choose chose chosen;come came;draw drew drawn;drink drank drunk;drive drove driven;eat ate eaten;
    fall fell fallen;feed fed;feel felt;fight fought;find found;fly flew flown;foot feet;forget forgot forgotten;
    freeze froze frozen;get got gotten;give gave given;go went gone goes;grow grew grown;hear heard;hide hid hidden;
    hold held;keep kept;know knew known;lead led;leave left;lend lent;lose lost;make made;man men;mean meant;meet met;
    pay paid;ride rode ridden;run ran;say said;see saw seen;sell sold;send sent;shoot shot;sing sang sung;sit sat;
    sleep slept;speak spoke spoken;spend spent;stand stood;steal stole stolen;swim swam;take took taken;teach taught;
    tell told;think thought;throw threw thrown;tooth teeth;understand understood;wake woke;wear wore worn;win won;
    woman women;write wrote written"""
_BASE_FORMS = {form: forms.split()[0] for forms in _IRREGULAR.split(";") for form in forms.split()}


class Word(NamedTuple):
    """One word of a query."""

    terms: tuple[str, ...]  # any of them is a match
    prefixes: tuple[str, ...] = ()  # a longer term that starts so is a weaker match, as in a compound
    weight: float = 1.0


def terms(text: str) -> list[str]:
    return [term for _, term in placed_terms(text)]


def placed_terms(text: str) -> Iterator[tuple[int, str]]:
    """Each term, with where it starts in the text."""
    pieces = [(found.start(), _fold(found[0]), bool(found[1])) for found in _PIECE.finditer(text)]
    words = {word for _, word, _ in pieces}
    is_german = len(words & _COMMON_GERMAN) + bool(re.search("[äöüß]", text)) > len(words & _COMMON_ENGLISH)
    for start, word, is_unspaced in pieces:
        if is_unspaced or not word.isascii() and (found := _PIECE.match(word)) and found[1]:
            for place, character in enumerate(word):
                yield start + place, character
                if len(pair := word[place : place + 2]) == 2:
                    yield start + place, pair
        elif word:
            yield start, _stem(word[:_LONGEST_WORD], is_german)


def query_words(query: str) -> list[Word]:
    """Common words are left out, unless the query has nothing else."""
    words: dict[tuple[str, ...], Word] = {}
    for found in _PIECE.finditer(unicodedata.normalize("NFKC", query)):
        for word in _unspaced_words(found[0]) if found[1] else [_spaced_word(_fold(found[0])[:_LONGEST_WORD])]:
            words.setdefault(word.terms, word)
    telling = [word for word in words.values() if word.weight > _COMMON_WEIGHT]
    return (telling or list(words.values()))[:_MOST_WORDS]


def _spaced_word(word: str) -> Word:
    stems = (_stem(word, False), _stem(word, True))
    if word in _COMMON_ENGLISH or word in _COMMON_GERMAN:
        return Word(stems, weight=_COMMON_WEIGHT)
    return Word(stems, tuple(stem for stem in stems if len(stem.lstrip(GERMAN)) >= _SHORTEST_PREFIX))


def _unspaced_words(run: str) -> list[Word]:
    pieces = list(map(add, run, run[1:])) or [run]
    words = [Word((piece,), weight=_COMMON_WEIGHT if _COMMON_CHARACTERS.issuperset(piece) else 1) for piece in pieces]
    # A longer run is a phrase, whose words may have one character each.
    characters = (c for c in _IS_HAN.findall(run) if c not in _COMMON_CHARACTERS) if len(run) > 2 else ()
    return words + [Word((character,), weight=_CHARACTER_WEIGHT) for character in characters]


def _fold(word: str) -> str:
    return word.lower() if word.isascii() else "".join(unicodedata.normalize("NFKC", word).casefold().split())


@lru_cache(maxsize=100_000)
def _stem(word: str, is_german: bool) -> str:
    if not word.isascii():
        word = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word))) or word
    if not (word.isascii() and word.isalpha()):
        return word
    if is_german:
        return GERMAN + str(_stemmer("german").stemWord(word))
    return str(_stemmer("english").stemWord(_BASE_FORMS.get(word, word)))


@cache
def _stemmer(language: str) -> Any:
    import snowballstemmer

    return snowballstemmer.stemmer(language)
