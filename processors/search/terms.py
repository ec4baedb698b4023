"""Turn text into search terms: word stems, or characters and their pairs in scripts that have no spaces."""

import re
import unicodedata
from operator import add

from processors.language.stemming import english_stem, stemmer
from processors.patterns import compiled

GERMAN = "ǁ"  # opens a German stem, which must not meet an English one
_LONGEST_WORD = 64
_MOST_STEMS = 200_000

_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_UNSPACED = f"{_HAN}\u0e01-\u0eff\u1780-\u17d3\u3005\u3041-\u30fa\u30fc\uac00-\ud7a3"
_MARKS = "\u0300-\u036f\u0900-\u0963\u0970-\u0dff"
_PIECE = rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[{_MARKS}])+)"
_TYPOGRAPHY = "‘’“”–—…•"  # most English has nothing else beyond ASCII, and then takes the quick way
_ACCENTS = re.compile("[\u0300-\u036f]")
_ASCII_WORDS = bytes(ord(chr(b).lower()) if b < 128 and chr(b).isalnum() else b if b > 127 else 32 for b in range(256))

_ENGLISH = """a about after again all also am an and any are as at be been before being both but by can could d did
    didn do does doing don for from had has have having he her here hers him his how i if in into is it its just ll m
    many me more most much my no not of on or other our out over re s she should so some such t than that the their
    them then there these they this those to too up us ve very was we were what when where which while who whom whose
    why will with would you your"""
_GERMAN = """aber auch auf aus bei bin bis bitte das dass dem den der des die du ein eine einem einen einer er es für
    habe haben hast hat hatte ich ihr im ist kann kein mein meine meinem meinen meiner mich mir mit muss nach nicht noch
    oder sich sie sind über und uns unser unsere vom von wann war warum was welche wer wie wir wird wo zu zum zur"""
COMMON_ENGLISH, COMMON_GERMAN = frozenset(_ENGLISH.split()), frozenset(_GERMAN.split())
_NAME = re.compile(r"\b(?:Will|Don)\b(?!['’]t\b| (?:[Ii]|you|u|we|s?he|it|they|th\w{1,3}|my|do|be|not)\b)")
COMMON_CHARACTERS = frozenset("的了是在有和我你他她它们这那什么吗呢吧个一不也都就哪怎样私何")


class _Stems(dict[str, str]):
    def __init__(self, is_german: bool) -> None:
        self.is_german = is_german

    def __missing__(self, word: str) -> str:
        if len(self) > _MOST_STEMS:
            self.clear()
        self[word] = found = _stem(word[:_LONGEST_WORD], self.is_german)
        return found


_ENGLISH_STEMS, _GERMAN_STEMS = _Stems(False), _Stems(True)


def terms(text: str) -> set[str]:
    """Common words are left out, unless the text has nothing else."""
    spaced, runs = pieces(text)
    words = set(spaced)
    has_umlaut = not text.isascii() and any(letter in text for letter in "äöüß")
    german = len(words & COMMON_GERMAN) + has_umlaut
    is_german = german > 0 and german > len(words & COMMON_ENGLISH)
    telling = words - (COMMON_ENGLISH | COMMON_GERMAN if is_german else COMMON_ENGLISH)
    found = set(map((_GERMAN_STEMS if is_german else _ENGLISH_STEMS).__getitem__, telling or words))
    for run in runs:
        found.update(run, pairs(run))
    return found | names_in(text) if "will" in words or "don" in words else found


def names_in(text: str) -> set[str]:
    """Those that are spelled like a common word."""
    return set(map(str.lower, _NAME.findall(text)))


def pieces(text: str) -> tuple[list[str], list[str]]:
    """The words, in lower case, and the runs of characters in scripts that have no spaces."""
    for mark in "" if text.isascii() else _TYPOGRAPHY:
        text = text.replace(mark, " ")
    rough = text.encode("utf-8", "replace").translate(_ASCII_WORDS).decode().split()
    if text.isascii():
        return rough, []
    words: list[str] = []
    runs: list[str] = []
    for piece in rough:
        if piece.isascii():
            words.append(piece)
            continue
        for run, word in compiled(_PIECE).findall(unicodedata.normalize("NFKC", piece).casefold()):
            (runs if run else words).append(run or word)
    return words, runs


def pairs(run: str) -> list[str]:
    return list(map(add, run, run[1:]))


def ideographs(run: str) -> list[str]:
    return compiled(f"[{_HAN}]").findall(run)


def stems(word: str) -> tuple[str, ...]:
    """The terms under which a word may stand, whichever language its text was taken for."""
    return tuple(dict.fromkeys((_ENGLISH_STEMS[word], _GERMAN_STEMS[word])))


def stems_of_all(words: list[str]) -> set[str]:
    """For many words of plain letters that nobody may ever have said, so they are not remembered."""
    return {*stemmer("english").stemWords(words), *map(GERMAN.__add__, stemmer("german").stemWords(words))}


def _stem(word: str, is_german: bool) -> str:
    if not word.isascii():
        word = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word))) or word
    if not (word.isascii() and word.isalpha()):
        return word
    if is_german:
        return GERMAN + str(stemmer("german").stemWord(word))
    return english_stem(word)
