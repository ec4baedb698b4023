"""Text to be forgotten. A salted hash lets it be recognised later without being kept."""

import os
import re
from hashlib import blake2b
from typing import NamedTuple

_SENTENCE_END = re.compile(r"(?<=[\n。！？])|(?<=[.!?] )")


def _plain(text: str) -> str:
    import unicodedata

    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def _hash(salt: str, plain: str) -> str:
    return blake2b((salt + plain).encode("utf-8", "replace"), digest_size=6).hexdigest()


class Needle(NamedTuple):
    salt: str
    length: int
    digest: str
    plain: str = ""  # known only while the command runs; it makes the search fast

    @classmethod
    def of(cls, text: str) -> "Needle":
        salt, plain = os.urandom(8).hex(), _plain(text)
        return cls(salt, len(plain), _hash(salt, plain), plain)

    def is_in(self, text: str) -> bool:
        text = _plain(text)
        if self.plain:
            return self.plain in text
        starts = range(len(text) - self.length + 1)
        return any(_hash(self.salt, text[start : start + self.length]) == self.digest for start in starts)

    def cut_from(self, text: str) -> str:
        """The text less each sentence that holds the needle; nothing, if it runs across sentences."""
        if not self.is_in(text):
            return text
        kept = "".join(sentence for sentence in _SENTENCE_END.split(text) if not self.is_in(sentence)).strip()
        return "" if self.is_in(kept) else kept
