"""Text to be forgotten. A salted hash lets it be recognised later without being kept."""

import os
import re
import unicodedata
from collections.abc import Iterator
from hashlib import blake2b
from typing import NamedTuple

from processors.language.sentences import Span, spans
from processors.patterns import compiled

# The journal holds hashes of each form, so a form never changes: a new one gets the next number.
FIRST_FORM, FORM = 1, 2
_ALIKE = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a\u201b\u02bc\u02bb\u02b9\u2032\u00b4`\uff07", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u201f\u00ab\u00bb", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufe0f\ufeff", "")
    | {"\u0130": "i"}
)
_UNSPACED = "[\u0e00-\u0eff\u3040-\u9fff]"  # scripts that put no space between words


def _plain(text: str, form: int) -> str:
    if form == FIRST_FORM:
        return " ".join(unicodedata.normalize("NFC", text).casefold().split())
    folded = unicodedata.normalize("NFKC", text.translate(_ALIKE).replace("**", "")).casefold()
    return " ".join(unicodedata.normalize("NFKC", folded).split())


def _hash(salt: str, plain: str) -> str:
    return blake2b((salt + plain).encode("utf-8", "replace"), digest_size=6).hexdigest()


def _is_inside_word(text: str, at: int) -> bool:
    pair = text[max(at - 1, 0) : at + 1]
    return (
        len(pair) == 2
        and all(unicodedata.category(c)[0] in "LNM" for c in pair)
        and not compiled(_UNSPACED).search(pair)
    )


class Needle(NamedTuple):
    salt: str
    length: int
    digest: str
    plain: str = ""  # known only while the command runs; it makes the search fast
    form: int = FIRST_FORM
    whole_words: bool = False

    @classmethod
    def of(cls, text: str, whole_words: bool = False) -> "Needle":
        salt, plain = os.urandom(8).hex(), _plain(text, FORM)
        return cls(salt, len(plain), _hash(salt, plain), plain, FORM, whole_words)

    def is_in(self, text: str) -> bool:
        return next(self._starts(_plain(text, self.form)), None) is not None

    def sentences_in(self, text: str) -> list[str]:
        """What `cut_from` takes."""
        if not self.is_in(text):
            return []
        return [" ".join(text[start:end].split()) for start, end in self._touched(text, spans(text))]

    def cut_from(self, text: str) -> str:
        """The text less each sentence that holds the needle, or a part of it where it runs across several."""
        while self.is_in(text):  # what is left may close up into the needle again
            found = spans(text)
            text = _without(text, found, set(self._touched(text, found)))
        return text

    def _starts(self, plain: str) -> Iterator[int]:
        if self.plain:
            starts = (match.start() for match in re.finditer(f"(?={re.escape(self.plain)})", plain))
            if self.plain not in plain:
                return
        else:
            places = range(len(plain) - self.length + 1)
            starts = (at for at in places if _hash(self.salt, plain[at : at + self.length]) == self.digest)
        for at in starts:
            if not self.whole_words or not (_is_inside_word(plain, at) or _is_inside_word(plain, at + self.length)):
                yield at

    def _touched(self, text: str, found: list[Span]) -> list[Span]:
        plain, places = "", []
        for start, end in found:
            piece = _plain(text[start:end], self.form)
            plain += " " if plain and piece and text[start - 1].isspace() else ""
            places.append((len(plain), len(plain) + len(piece)))
            plain += piece
        covered = {at + offset for at in self._starts(plain) for offset in range(self.length)}
        touched = [span for span, place in zip(found, places, strict=True) if not covered.isdisjoint(range(*place))]
        return touched or found


def _without(text: str, found: list[Span], unwanted: set[Span]) -> str:
    """Of the gaps around what is taken out, the widest stays, so that lines and paragraphs keep apart."""
    kept: list[str] = []
    gap, position = "", 0
    for start, end in found:
        gap, position = max(text[position:start], gap, key=lambda space: (space.count("\n"), bool(space))), end
        if (start, end) not in unwanted:
            kept += [gap if kept else "", text[start:end]]
            gap = ""
    return "".join(kept)
