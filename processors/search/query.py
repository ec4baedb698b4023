"""What a message or a query is looking for: its telling words, and the days that it names."""

import re
from collections.abc import Iterator
from datetime import date, datetime
from string import ascii_lowercase
from typing import Literal, NamedTuple

from processors.language import stop_words
from processors.search import days, terms
from processors.search.periods import ahead, periods
from processors.search.terms import COMMON_CHARACTERS, COMMON_ENGLISH, COMMON_GERMAN, GERMAN

_YOU = re.compile(r"\b(?:you|your|u|ur|du|deine?|tú?|tes|você)\b|你|您", re.IGNORECASE)
_POLITE_YOU = re.compile(r"(?i)\b(?:can|could|would|will) (?:you|u) (?=recommend|suggest|help)")
_SELF = re.compile(r"(?i)\b(?:i|my|ich|mein\w*|mis?|je|j|mon|ma|mes|eu|meu|minha)\b|我(?![们們])")
_MOST_WORDS = 48
_LONGEST_TEXT = 2000  # of a longer message, both ends are read: the request is seldom in the middle of a paste
_SHORTEST_PREFIX = 5
_SHORTEST_TYPO = 6  # a shorter word is one slip away from too many others
_SHORTEST_MEANT = 4  # of its stem, as "busi" is of "business"
_CHARACTER_WEIGHT = 0.3
_DATE_WEIGHT, _DAYS_WEIGHT = 0.3, 1.5  # of the words that spell a date, and of the days that they mean
WEAK = 0.25  # the weight of a word that says little in some language, though it may say much in another
_OF_ASKING = """whens wheres hows whos remind remember recall mention mentioned tell told say said suggest suggested
    conversation chat talked discussed previous earlier
    total altogether currently recently related earliest latest"""
_WEAK_WORDS = COMMON_GERMAN.union(
    *map(str.split, (stop_words.GRAMMAR, stop_words.FILLER, stop_words.PRONOUNS, _OF_ASKING))
)


About = Literal["user", "assistant", "either"]  # whose words a message is after


class Word(NamedTuple):
    terms: tuple[str, ...]  # any of them is a match
    prefixes: tuple[str, ...] = ()  # a longer term that starts so is a weaker match, as in a compound
    weight: float = 1.0
    spelling: str = ""  # as it was typed, if a typo in it is worth looking for


class Query(NamedTuple):
    text: str
    words: list[Word]
    periods: list[tuple[date, date]]  # the first and last day of each
    days: Word | None = None  # of talk about those periods, whenever it took place

    @property
    def about(self) -> About:
        if _YOU.search(_POLITE_YOU.sub("", self.text)):
            return "assistant"
        return "user" if _SELF.search(self.text) else "either"


def read(text: str, now: datetime) -> Query:
    if len(text) > _LONGEST_TEXT:
        text = f"{text[: _LONGEST_TEXT // 2]}\n{text[-_LONGEST_TEXT // 2 :]}"
    named = periods(text, now)
    rest = text
    for period in reversed(named):
        rest = f"{rest[: period.start]} {rest[period.end :]}"
    spelt = " ".join(text[period.start : period.end] for period in named)
    found = {word.terms: word for word in (*words(spelt, _DATE_WEIGHT), *words(rest))}
    spans = [period.days for period in named if period.days]
    sought = days.sought([*spans, *ahead(text, now)]) if spans else ()
    return Query(text, list(found.values())[:_MOST_WORDS], spans, Word(sought, (), _DAYS_WEIGHT) if sought else None)


def words(text: str, weight: float = 1.0) -> list[Word]:
    """Each telling word once."""
    spaced, runs = terms.pieces(text)
    found = [_word(word, weight) for word in dict.fromkeys(spaced) if word not in COMMON_ENGLISH]
    found += [Word((name,), (), weight) for name in sorted(terms.names_in(text))]
    for run in runs:
        found += [_pair(pair, weight) for pair in terms.pairs(run) or [run] if set(pair) - COMMON_CHARACTERS]
        # A longer run is a phrase, whose words may have one character each.
        characters = (c for c in terms.ideographs(run) if c not in COMMON_CHARACTERS) if len(run) > 2 else ()
        found += [Word((character,), (), weight * _CHARACTER_WEIGHT) for character in characters]
    return list({word.terms: word for word in found}.values())


def for_search(query: Query) -> Query:
    """A search that has only common words, such as "not to be", looks for those."""
    if query.words or query.periods:
        return query
    return query._replace(words=[Word(terms.stems(word)) for word in set(terms.pieces(query.text)[0])][:_MOST_WORDS])


def _word(word: str, weight: float) -> Word:
    stems = terms.stems(word)
    if word in _WEAK_WORDS:
        return Word(stems, (), weight * WEAK)
    prefixes = tuple(stem for stem in stems if len(stem.lstrip(GERMAN)) >= _SHORTEST_PREFIX)
    return Word(stems, prefixes, weight, word if len(word) >= _SHORTEST_TYPO and can_be_mistyped(word) else "")


def _pair(pair: str, weight: float) -> Word:
    """One with a common character is more likely the seam between two words than a word."""
    return Word((pair,), (), weight * WEAK if pair in _WEAK_WORDS or not COMMON_CHARACTERS.isdisjoint(pair) else weight)


def can_be_mistyped(term: str) -> bool:
    return _SHORTEST_MEANT <= len(letters := term.lstrip(GERMAN)) <= 24 and letters.isascii() and letters.isalpha()


def meant_by(word: Word) -> set[str]:
    """The terms of the words that are one slip of the finger away. A slip may hide an ending from the stemmer."""
    return terms.stems_of_all(list(_slips(word.spelling)))


def halves(word: Word) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
    """The terms on both sides of each place where it may be two words."""
    for seam in range(_SHORTEST_MEANT, len(word.spelling) - _SHORTEST_MEANT + 1):
        yield terms.stems(word.spelling[:seam]), terms.stems(word.spelling[seam:])


def _slips(spelling: str) -> Iterator[str]:
    """The first letter is taken to be right."""
    for place in range(1, len(spelling) + 1):
        head, tail = spelling[:place], spelling[place:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]
