"""Where sentences end. A line break always ends one; a full stop does unless the words around it say otherwise."""

import re

from processors.patterns import compiled

Span = tuple[int, int]

_BREAKS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_CLOSERS = "\"'”“’»«)\\]*_」』）】》"
# A stop inside a number, an address or a URL has no space after it, so it is never a candidate.
_MARK = (
    rf"[{_BREAKS}`.!?…。！？｡।؟۔։።]"
    rf"(?:(?<=[{_BREAKS}])"
    rf"|(?<=`)(?P<code>`{{0,2}}[^`{_BREAKS}]{{1,300}}`{{1,3}})"
    rf"|(?<=[。！？｡।؟۔։።])[。！？!?]*[”’」』）】》)\"]*"
    rf"|(?<=[.!?…])[{_CLOSERS}]{{0,3}}(?=\s)"
    r"|(?<=[\u3040-\u9fff][!?])(?=[\u3040-\u9fff]))"
)
_LAST_WORD = re.compile(r"(?<![\w./@'’])(?:[^\W\d_]+(?:\.-?[^\W\d_]{1,2})*|\d+(?:\.\d+)?)$")
_NEXT_WORD = re.compile(r"\s+[\"“„«(*_]*(\w+|\S)(\.?)")


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# These stand before something, so they never end a sentence.
_LEADING = _words(
    """dr drs mr mrs mx prof rev fr sgt capt lt hon mt messrs vs approx cf viz e.g i.e eg ie incl excl esp attn hr
    hrn frl dipl ing bzw ca nr inkl exkl zzgl ggf evtl vgl sog bspw z.b d.h u.a z.t v.a i.d.r mme mlle mgr p.ex
    sra srta dra lic avda p.ej dott dott.ssa sig.ra avv dhr mevr bijv ul np tzw ул проф им т.е т.к напр"""
)
# These may also be a sentence's last word.
_TRAILING = _words(
    """etc inc ltd corp co bros jr esq dept univ ave blvd rd ln hwy ft oz lb lbs hrs mins al a.m p.m usw mio mrd
    std tsd др руб"""
)
# These are a title or a street before a name, and otherwise an ordinary word or unit.
_BEFORE_NAME = _words("st ms sr ste gen col sen gov sig av med г")
_BEFORE_NUMBER = _words(
    """no nos vol fig p pp ch sec art apt ste tel ext ref est max min abs kap bd hausnr núm pág rm д кв стр jan feb
    mar apr jun jul aug sep sept oct okt nov dec dez mon tue tues wed thu thur thurs fri sat sun"""
)
_OPENERS = _words(
    """i my we our you your he his she her it its they their the this that these those there then but also so
    please what when where who why how can could do does don did is are let remember thanks yes no ok if never
    always ich mein meine wir unser unsere er sie es der die das bitte dann aber danach je mon nous il elle mi
    yo"""
)
_LETTERED = _words(
    """vitamin plan type option gate block building class grade group size hepatitis terminal platform drive room
    section appendix row wing tower in than typ gleis gruppe klasse"""
)
_BEFORE_ORDINAL = _words("am der den dem des zum zur vom ab bis im beim jeden ihren seinen meinen")
_MONTH = re.compile(r"(?:jan|feb|mär|apr|mai|jun|jul|aug|sep|okt|nov|dez)(?:uar|ruar|z|il|i|ust|tember|ober|ember)?")


def spans(text: str) -> list[Span]:
    """Where each sentence starts and ends. Only white space lies between them."""
    found: list[Span] = []
    start = 0
    for mark in compiled(_MARK).finditer(text):
        if not mark["code"] and _ends_sentence(text, start, mark):
            _add(found, text, start, mark.end())
            start = mark.end()
    _add(found, text, start, len(text))
    return found


def sentences(text: str) -> list[str]:
    """The sentences, each with single spaces between its words."""
    return [" ".join(text[start:end].split()) for start, end in spans(text)]


def _add(found: list[Span], text: str, start: int, end: int) -> None:
    piece = text[start:end].lstrip()
    if piece:
        found.append((end - len(piece), end - len(piece) + len(piece.rstrip())))


def _ends_sentence(text: str, start: int, mark: re.Match[str]) -> bool:
    at = mark.start()
    if text[at] not in ".!?…" or not (following := _NEXT_WORD.match(text, mark.end())):
        return True
    after = following[1]
    if len(mark[0]) > 1:  # he asked "why?" and left
        return not after.islower() or after in _OPENERS - {"the", "is", "are", "that", "but"}
    if text[at] != ".":
        return True
    if at == start or text[at - 1].isspace() or text.endswith((" ..", "/..", "/."), start, at + 1):
        return after.istitle()  # a folder, as in: COPY . . or cd .. && make
    last = _LAST_WORD.search(text, max(start, at - 30), at)
    if not last:
        return True
    word = last[0]
    if word[0].isdigit():
        return not _is_ordinal(word, _words_before(text, start, last.start()), after)
    if len(word) == 1 and word.lower() not in _BEFORE_NAME and not (word == "p" and after[0].isdigit()):
        return not _is_initial(word, _words_before(text, start, last.start()), after, bool(following[2]))
    return not _is_abbreviation(word, after)


def _words_before(text: str, start: int, end: int) -> list[str]:
    return text[max(start, end - 30) : end].lower().split()


def _is_ordinal(number: str, before: list[str], after: str) -> bool:
    """The number of a list's entry, or a German "am 3. Mai"."""
    if not before:
        return len(number) <= 2
    if after.lower() in _OPENERS or len(number) > 2 and not re.fullmatch(r"\d\d?\.\d\d?", number):
        return False
    is_age = before[-2:] == ["i", "am"]
    return before[-1] in _BEFORE_ORDINAL and not is_age or bool(_MONTH.fullmatch(after.lower()))


def _is_initial(letter: str, before: list[str], after: str, after_has_stop: bool) -> bool:
    if len(after) == 1 and after.isalpha() and after_has_stop:  # J. R. Tolkien, z. B.
        return True
    if before and len(before[-1]) == 2 and before[-1].endswith(".") and before[-1][0].isalpha():
        return before[-1] in ("z.", "d.") or after.lower() not in _OPENERS
    if after.lower() in _OPENERS:
        return False
    if before and before[-1] in _LETTERED:
        return False
    if letter.islower():
        return letter == "v" or bool(before) and before[-1].rstrip(".") in _LEADING
    return letter.isupper() and not (before and before[-1][-1].isdigit())


def _is_abbreviation(word: str, after: str) -> bool:
    lower = word.lower()
    if lower in _LEADING and word not in ("CA", "HR", "MT", "FR", "IE", "hr"):
        return True
    if after[0].isdigit() and (lower in _BEFORE_NUMBER or lower.endswith("str")):
        return True
    if after.lower() in _OPENERS:
        return False
    if lower in _BEFORE_NAME:
        return not word.isupper() and (word.istitle() or lower != "ms")
    is_dotted = "." in word and all(len(part.lstrip("-")) <= 2 for part in word.split("."))
    if is_dotted and word[0].isupper() and lower not in _TRAILING:  # J.K. Rowling, the U.S. Army
        return True
    return (is_dotted or lower in _TRAILING or lower.endswith("str")) and not after.istitle()
