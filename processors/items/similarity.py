"""Tell repeats and near relatives among short texts, in any language."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from operator import add

_compiled = cache(re.compile)

_PATIENCE = 20  # a word that has led to this many comparisons is too common to mark a topic
_WIDE_MARKS = "[«»¡¿‐-‧、。〈-】]"
_ASCII_WORDS = bytes(ord(" ") if b in b"!\"'()*,.:;?[]_`{}~/\\|-" else b for b in range(256)).lower()
_UNSPACED = "[^\x00-\u0dff\u0f00-\u303f\ua000-\U0010ffff]+"  # Thai, Chinese and Japanese put no space between words
_FILLER = """
    a an the i me my we us our you your he his she her it its they their this that these those there is are am was were
    be been has have had do does did will would can could should to of in on at for from with by as and or but so if
    not no now new actually sorry correction instead changed moved please remember note also just still really very
    ve ll re don let about when what which some all up out
    der die das den dem des ein eine einen einem einer ich mein meine meinen meiner wir unser unsere ist sind war bin
    hat habe haben und oder aber nicht kein jetzt nun doch neu neue neuer im um zu zum zur von vom mit für auf bitte
    el la los las le les un une una mi mis mon ma mes es est de du del en et que ahora maintenant
    monday tuesday wednesday thursday friday saturday sunday today tomorrow pm got
    january february march april may june july august september october november december
    montag dienstag mittwoch donnerstag freitag samstag sonntag heute morgen uhr
"""
_FILLER_WORDS = frozenset(_FILLER.split())
_UNSPACED_FILLER = (
    "其实|现在|改[成为到]|更正|不是|です|ます|[上中下]午|[早晚]上|[今明]天|(?:周|星期)[一二三四五六日天]"
    "|[零一二两三四五六七八九十百千]+[点号月]?|[我你的了是在们吧啊呢はがをにの]"
)


@lru_cache(maxsize=1024)
def fingerprint(text: str) -> str:
    """Equal for texts that differ only in case, spacing or punctuation; signs and marks inside numbers count."""
    folded = _fold(text)
    numbers = _compiled(r"(?:(?<![\w.])[-.])?\d+(?:[.,:/-]\d+)*").findall(folded)
    return " ".join(["".join(_words(folded)), *numbers])


def same_topic(a: str, b: str) -> bool:
    """Whether both speak of one thing, as a value and its correction do. Neither need replace the other."""
    return topics_match(topic(a), topic(b))


@lru_cache(maxsize=1024)
def topic(text: str) -> frozenset[str]:
    """The words that say what a text is about: no filler, and no numbers or dates, which a correction changes."""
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
        return shared == 1 and len(a) + len(b) <= 4
    return shared >= 0.5 * min(len(a), len(b)) and shared >= 0.3 * max(len(a), len(b))


class TopicSieve:
    """Finds which of a few texts share their topic with each of thousands, without comparing every pair."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._topics = [topic(text) for text in texts]
        self._cues = [set(words) for words in self._topics]
        self._comparisons = [0] * len(texts)
        self._short = sum(1 << n for n, words in enumerate(self._topics) if len(words) <= 2)
        self._holders: dict[str, int] = {}  # word -> a bit for each text that it is a cue for
        for n, words in enumerate(self._topics):
            for form in _forms(words):
                self._holders[form] = self._holders.get(form, 0) | 1 << n
        self._wanted = set(self._holders)

    def matches(self, text: str) -> list[tuple[int, float]]:
        """The position of each text on this one's topic, with the share of its topic that this one repeats."""
        once = twice = 0
        for word in self._wanted.intersection(_words_and_pairs(text)):
            twice |= once & self._holders[word]
            once |= self._holders[word]
        candidates = twice | once & self._short
        if not candidates:
            return []
        words, found = topic(text), []
        while candidates:
            n = candidates.bit_length() - 1
            candidates ^= 1 << n
            if topics_match(self._topics[n], words):
                found.append((n, len(self._topics[n] & words) / len(self._topics[n])))
            self._comparisons[n] += 1
            if self._comparisons[n] % _PATIENCE == 0 and len(self._cues[n]) > 2:
                self._ignore(n, sorted(self._cues[n] & words)[:1])
        return found

    def drop(self, n: int) -> None:
        self._ignore(n, list(self._cues[n]))

    def is_empty(self) -> bool:
        return not self._wanted

    def _ignore(self, n: int, words: list[str]) -> None:
        self._cues[n].difference_update(words)
        for form in _forms(words):
            self._holders[form] &= ~(1 << n)
            if not self._holders[form]:
                self._wanted.discard(form)


def _forms(words: Collection[str]) -> list[str]:
    return [*words, *(word + "s" for word in words)]


def _has_no_digit(word: str) -> bool:
    return word.isalpha() or not any(map(str.isdigit, word))


def _words_and_pairs(text: str) -> list[str]:
    """All that `topic` could find in the text and more, at a fraction of the cost."""
    if text.isascii() or not _compiled(_UNSPACED).search(text):
        return _words(text)
    return [*map(add, text, text[1:]), *_compiled(r"[a-z]{2,}").findall(text.lower())]


def _words(text: str) -> list[str]:
    if not text.isascii():
        text = _compiled(_WIDE_MARKS).sub(" ", _fold(text))
    return text.encode("utf-8", "replace").translate(_ASCII_WORDS).decode().split()


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
