"""What a message or a query is looking for: its telling words, and the days that it names."""

from collections.abc import Iterator
from datetime import date, datetime
from string import ascii_lowercase
from typing import NamedTuple

from processors.search import dates, terms
from processors.search.terms import COMMON_CHARACTERS, COMMON_WORDS, GERMAN

_MOST_WORDS = 48
_LONGEST_TEXT = 2000  # of a longer message, both ends are read: the request is seldom in the middle of a paste
_SHORTEST_PREFIX = 5
_SHORTEST_TYPO = 6  # a shorter word is one slip away from too many others
_CHARACTER_WEIGHT = 0.3
_DATE_WEIGHT = 0.3


class Word(NamedTuple):
    terms: tuple[str, ...]  # any of them is a match
    prefixes: tuple[str, ...] = ()  # a longer term that starts so is a weaker match, as in a compound
    weight: float = 1.0


class Query(NamedTuple):
    text: str
    words: list[Word]
    periods: list[tuple[date, date]]  # the first and last day of each


def read(text: str, now: datetime) -> Query:
    if len(text) > _LONGEST_TEXT:
        text = f"{text[: _LONGEST_TEXT // 2]}\n{text[-_LONGEST_TEXT // 2 :]}"
    named = dates.mentions(text, now)
    rest = text
    for mention in reversed(named):
        rest = f"{rest[: mention.start]} {rest[mention.end :]}"
    spelt = " ".join(text[mention.start : mention.end] for mention in named)
    found = {word.terms: word for word in (*words(spelt, _DATE_WEIGHT), *words(rest))}
    return Query(text, list(found.values())[:_MOST_WORDS], [(mention.first, mention.last) for mention in named])


def words(text: str, weight: float = 1.0) -> list[Word]:
    """Each telling word once."""
    spaced, runs = terms.pieces(text)
    found = [_word(word, weight) for word in dict.fromkeys(spaced) if word not in COMMON_WORDS]
    for run in runs:
        found += [Word((pair,), (), weight) for pair in terms.pairs(run) or [run] if set(pair) - COMMON_CHARACTERS]
        # A longer run is a phrase, whose words may have one character each.
        characters = (c for c in terms.ideographs(run) if c not in COMMON_CHARACTERS) if len(run) > 2 else ()
        found += [Word((character,), (), weight * _CHARACTER_WEIGHT) for character in characters]
    return list({word.terms: word for word in found}.values())


def literally(query: Query) -> Query:
    """For a search that has only common words, such as "not to be"."""
    return query._replace(words=[Word(terms.stems(word)) for word in set(terms.pieces(query.text)[0])][:_MOST_WORDS])


def _word(word: str, weight: float) -> Word:
    stems = terms.stems(word)
    return Word(stems, tuple(stem for stem in stems if len(stem.lstrip(GERMAN)) >= _SHORTEST_PREFIX), weight)


def can_be_mistyped(term: str) -> bool:
    return _SHORTEST_TYPO - 1 <= len(letters := term.lstrip(GERMAN)) <= 24 and letters.isascii() and letters.isalpha()


def slips(word: Word) -> Iterator[str]:
    """The terms that are one slip of the finger away. The first letter is taken to be right."""
    for term in filter(can_be_mistyped, word.terms):
        first = 1 + term.startswith(GERMAN)
        for place in range(first, len(term) + 1) if len(term) - first + 1 >= _SHORTEST_TYPO else ():
            head, tail = term[:place], term[place:]
            yield head + tail[1:]
            yield head + tail[1:2] + tail[:1] + tail[2:]
            for letter in ascii_lowercase:
                yield head + letter + tail
                yield head + letter + tail[1:]
