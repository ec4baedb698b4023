"""Snowball's stems, for the search index and for comparing items alike."""

from functools import cache
from typing import Any

from processors.language.irregular import BASE_FORMS


def english_stem(word: str) -> str:
    return str(stemmer("english").stemWord(BASE_FORMS.get(word, word)))


@cache
def stemmer(language: str) -> Any:
    from Stemmer import Stemmer

    return Stemmer(language, 0)  # its own cache is slower than stemming
