"""Tell repeats and near relatives among short texts, in any language."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from operator import add

_compiled = cache(re.compile)

_MARKS = "!\"'()*,.:;?[]_`{}~/\\|-«»¡¿‐‑‒–—―‘’‚“”„•…、。〈〉《》「」『』【】"
_ASCII_WORDS = bytes(ord(" ") if chr(b) in _MARKS else b for b in range(256)).lower()
_UNSPACED = "[^\x00-\u0dff\u0f00-\u303f\ua000-\U0010ffff]+"  # Thai, Chinese and Japanese put no space between words
_FILLER = """
    a an the i me my we us our you your he his she her it its they their this that these those there is are am was were
    be been has have had do does did will would can could should to of in on at for from with by as and or but so if
    not no now new actually sorry correction instead changed moved please remember note also just still really very
    ve ll re don let about when what which some all up out
    der die das den dem des ein eine einen einem einer ich mein meine meinen meiner wir unser unsere ist sind war bin
    hat habe haben und oder aber nicht kein jetzt nun doch neu neue neuer im um zu zum zur von vom mit für auf bitte
    el la los las le les un une una mi mis mon ma mes es est de du del en et que ahora maintenant
"""
_FILLER_WORDS = frozenset(_FILLER.split())
_UNSPACED_FILLER = "其实|现在|改成|改为|改到|更正|不是|です|ます|[我你的了是在们吧啊呢はがをにの]"


def fingerprint(text: str) -> str:
    """Equal for texts that differ only in case, spacing or punctuation; signs and marks inside numbers count."""
    folded = _fold(text)
    numbers = _compiled(r"(?:(?<![\w.])[-.])?\d+(?:[.,:/-]\d+)*").findall(folded)
    return " ".join(["".join(_words(folded)), *numbers])


def same_topic(a: str, b: str) -> bool:
    """Whether both speak of one thing, as a value and its correction do. Neither need replace the other."""
    return topics_match(topic(a), topic(b))


def topic(text: str) -> frozenset[str]:
    """The words that say what a text is about: no filler, and no values that hold a digit."""
    pairs: list[str] = []
    if not text.isascii() and _compiled(_UNSPACED).search(text := _fold(text)):
        text = _compiled(_UNSPACED_FILLER).sub(" ", text)
        pairs = [pair for run in _compiled(_UNSPACED).findall(text) for pair in map(add, run, run[1:])]
        text = _compiled(_UNSPACED).sub(" ", text)
    words = set(_words(text)) - _FILLER_WORDS
    return frozenset(pairs + [word.removesuffix("s") for word in words if len(word) > 1 and _has_no_digit(word)])


def topics_match(a: frozenset[str], b: frozenset[str]) -> bool:
    """`same_topic`, for callers that keep the topics."""
    shared = len(a & b)
    if shared < 2:
        return shared == 1 and len(a) <= 2 and len(b) <= 2
    return shared >= 0.6 * min(len(a), len(b)) and shared >= 0.3 * max(len(a), len(b))


class TopicSieve:
    """Finds which of a few texts share their topic with another, several times faster than asking pair by pair."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._topics = [topic(text) for text in texts]
        self._holders: dict[str, int] = {}  # word -> a bit for each text that has it
        self._short = sum(1 << n for n, words in enumerate(self._topics) if len(words) <= 2)
        for n, words in enumerate(self._topics):
            for form in _forms(words):
                self._holders[form] = self._holders.get(form, 0) | 1 << n
        self._wanted = set(self._holders)

    def drop(self, n: int) -> None:
        for form in _forms(self._topics[n]):
            self._holders[form] &= ~(1 << n)
            if not self._holders[form]:
                self._wanted.discard(form)

    def is_empty(self) -> bool:
        return not self._wanted

    def matches(self, text: str) -> list[int]:
        """The positions of the texts on this one's topic."""
        words = None if text.isascii() else topic(text)
        once = twice = 0
        for word in self._wanted.intersection(words or _words(text)):
            twice |= once & self._holders[word]
            once |= self._holders[word]
        candidates = twice | once & self._short
        found = []
        while candidates:
            n = candidates.bit_length() - 1
            candidates ^= 1 << n
            if topics_match(self._topics[n], words := words or topic(text)):
                found.append(n)
        return found


def _forms(words: frozenset[str]) -> list[str]:
    return [*words, *(word + "s" for word in words)]


def _has_no_digit(word: str) -> bool:
    return word.isalpha() or not any(map(str.isdigit, word))


def _words(text: str) -> list[str]:
    if text.isascii():
        return text.encode().translate(_ASCII_WORDS).decode().split()
    return str(_mark_pattern().sub(" ", _fold(text))).split()


@cache
def _mark_pattern() -> re.Pattern[str]:
    return re.compile(f"[{re.escape(_MARKS)}]")


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
