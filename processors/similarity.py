"""Tell repeats and near relatives among short texts, in any language."""

import re
import unicodedata
from functools import cache

_compiled = cache(re.compile)

_UNSPACED = r"\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # scripts that put no space between words
_NOISE = r"""[\s!"'()*,.:;?\[\]_`{}~/\\|«»¡¿\u2010-\u2027\u3001-\u3003\u3008-\u3011-]"""
_FILLER = """
    a an the i me my we us our you your he his she her it its they their this that these those there is are am was were
    be been has have had do does did will would can could should to of in on at for from with by as and or but so if
    not no now new actually sorry correction instead changed moved please remember note also just still really very
    der die das den dem des ein eine einen einem einer ich mein meine meinen meiner wir unser unsere ist sind war bin
    hat habe haben und oder aber nicht kein jetzt nun doch neu neue neuer im am um zu zum zur von vom mit für auf bitte
    el la los las le les un une una mi mis mon ma mes es est de du del en et y que ahora maintenant
"""
_UNSPACED_FILLER = r"其实|现在|改成|改为|改到|更正|不是|です|ます|[我你的了是在们吧啊呢はがをにの]"


def fingerprint(text: str) -> str:
    """Equal for texts that differ only in case, spacing or punctuation; signs and marks inside numbers count."""
    folded = _fold(text)
    numbers = _compiled(r"(?:(?<!\w)[-.])?\d+(?:[.,:/-]\d+)*").findall(folded)
    return " ".join([_compiled(_NOISE).sub("", folded), *numbers])


def same_topic(a: str, b: str) -> bool:
    """Whether both speak of one thing, as a value and its correction do. It does not say that one replaces the other."""
    return topics_match(topic(a), topic(b))


def topic(text: str) -> frozenset[str]:
    """The stems that say what a text is about: no filler, and no values that hold a digit."""
    folded = _fold(text)
    stems: set[str] = set()
    if not folded.isascii():
        for run in _compiled(f"[{_UNSPACED}]+").findall(_compiled(_UNSPACED_FILLER).sub(" ", folded)):
            stems.update(run[n : n + 2] for n in range(len(run) - 1))
        folded = _compiled(f"[{_UNSPACED}]").sub(" ", folded)
    for chunk in folded.split():
        if not _compiled(r"\d").search(chunk):
            words = _compiled(_NOISE).split(chunk)
            stems.update(word.removesuffix("s")[:6] for word in words if len(word) > 1 and word not in _filler())
    return frozenset(stems)


def topics_match(a: frozenset[str], b: frozenset[str]) -> bool:
    """`same_topic` for callers that compare one text with many."""
    shared = len(a & b)
    if shared < 2:
        return shared == 1 and min(len(a), len(b)) == 1 and max(len(a), len(b)) <= 2
    return shared >= 0.6 * min(len(a), len(b)) and shared >= 0.3 * max(len(a), len(b))


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


@cache
def _filler() -> frozenset[str]:
    return frozenset(_FILLER.split())
