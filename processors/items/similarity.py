"""Tell repeats and near relatives among short texts, in any language."""

import re
import unicodedata
from functools import lru_cache
from operator import add

from processors.language.stemming import english_stem
from processors.language.stop_words import FILLER, GRAMMAR, PRONOUNS, TIMES
from processors.patterns import compiled

# It opens with a set of characters, which is searched for several times faster than an optional sign.
_NUMBER = re.compile(r"[-.\d](?:(?<=\d)|(?<![\w.].)\d)\d*(?:[.,:/-]\d+)*")
_WIDE_MARKS = "[«»¡¿‐-‧、。〈-】]"
_ASCII_WORDS = bytes(ord(" ") if b in b"!\"'()*,.:;?[]_`{}~/\\|-" else b for b in range(256)).lower()
_UNSPACED = "[^\x00-\u0dff\u0f00-\u303f\ua000-\U0010ffff]+"  # Thai, Chinese and Japanese put no space between words
# The digest's own labels, and words that only say that something changed.
_LABELS = """assistant new sorry correction instead changed moved remember remind note done updated added list crossed
    swapped switched pushed postponed rescheduled replaced corrected altered rebooked
    statt geändert verschoben verlegt changé reporté reportée décalé cambió cambiado mudou
    except noted same time need forget said told everything listen vergiss gesagt olvida dije oublie"""
_GRAMMAR = frozenset(f"{GRAMMAR} {FILLER} {PRONOUNS} assistant".split())
_FILLER_WORDS = _GRAMMAR.union(f"{TIMES} {_LABELS}".split())
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|e[nrs]?|s|[ao]s?)$")
_UNSPACED_FILLER = (
    "忘[掉了]|那事|其实|现在|改[成为到]|更正|不是|です|ます|[上中下]午|[早晚]上|[今明]天|(?:周|星期)[一二三四五六日天]"
    "|[零一二两三四五六七八九十百千]+[点号月]?|(?<=\\d)[月日号点]|[我你的了是在们吧啊呢はがをにの]"
)


@lru_cache(maxsize=1024)
def fingerprint(text: str) -> str:
    """Equal for texts that differ only in case, spacing or punctuation; signs and marks inside numbers count."""
    folded = _fold(text)
    return " ".join(["".join(_words(folded)), *_NUMBER.findall(folded)])


def same_topic(a: str, b: str) -> bool:
    """Whether both speak of one thing, as a value and its correction do. Neither need replace the other."""
    return topics_match(topic(a), topic(b))


@lru_cache(maxsize=1024)
def topic(text: str) -> frozenset[str]:
    """The words that say what a text is about: no filler, and no numbers or dates, which a correction changes."""
    pairs: list[str] = []
    if not text.isascii() and compiled(_UNSPACED).search(text := _fold(text)):
        text = compiled(_UNSPACED_FILLER).sub(" ", text)
        pairs = [pair for run in compiled(_UNSPACED).findall(text) for pair in map(add, run, run[1:])]
        text = compiled(_UNSPACED).sub(" ", text)
    return frozenset([*pairs, *filter(None, map(_stem, set(_words(text)) - _FILLER_WORDS))])


@lru_cache(maxsize=256)
def echoes(text: str) -> frozenset[str]:
    """The starts of its words, with times and small numbers, which are often all that a rule and its lifting share."""
    words = {word[:4] for word in _words(text) if word.isalpha() and len(word) > 2 and word not in _GRAMMAR}
    return frozenset(words.union(_NUMBER.findall(text), (word for word in topic(text) if not word.isascii())))


@lru_cache(maxsize=1024)
def fragments(text: str) -> frozenset[str]:
    """Each run of four letters in its telling words. Compounds share them, and so do kindred words of two languages."""
    words = (word for word in set(_words(text)) - _FILLER_WORDS if word.isalpha())
    return frozenset([word[start : start + 4] for word in words for start in range(len(word) - 3)])


def topics_match(a: frozenset[str], b: frozenset[str]) -> bool:
    """`same_topic`, for callers that keep the topics."""
    shared = len(a & b)
    if shared < 2:
        return shared == 1 and len(a) + len(b) <= 4
    return shared >= 0.5 * min(len(a), len(b)) and shared >= 0.3 * max(len(a), len(b))


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    """Crude, so that it does for any language with an alphabet. Empty for a letter, or a word with a digit."""
    if len(word) < 2 or any(map(str.isdigit, word)):
        return ""
    return _ENDING.sub("", english_stem(word))[:6]  # or "order" would lose an ending that "ordered" keeps


def _words(text: str) -> list[str]:
    if not text.isascii():
        text = compiled(_WIDE_MARKS).sub(" ", _fold(text))
    return text.encode("utf-8", "replace").translate(_ASCII_WORDS).decode().split()


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


OF_A_WISH = topic("scratch ignore disregard mind nevermind nvm pretend remove delete erase wipe")  # to forget
