"""The days that talk speaks of, as search terms. So "last Friday" finds a "yesterday" that was said on the Saturday."""

import re
from collections.abc import Iterable
from datetime import date, datetime, tzinfo

from processors.language import dates
from processors.language.dates.words import DAY_WORDS
from processors.search import terms
from processors.search.passages import Passage

_MARK = "ǂ"  # so that no number meets a day
_LONGEST_TOLD = 7  # days; "this year" tells of no day
_LONGEST_SOUGHT = 62
_IN_FIGURES = re.compile(r"\d(?:[./-]\d|(?:st|nd|rd|th)\b)")


def told_in(passage: Passage, zone: tzinfo) -> set[str]:
    """A bare "Friday" stands for the last one and the next, since its tense is no sure guide: "was moved to Friday"."""
    if passage.kind not in ("user", "assistant") or not _plainly_names_one(text := passage.text):
        return set()
    said = datetime.fromtimestamp(passage.turn.at / 1000, zone)
    if found := dates.mentions(text, said, "past"):
        found += dates.mentions(text, said, "future")
    return _terms(((mention.first, mention.last) for mention in found), _LONGEST_TOLD)


def sought(periods: Iterable[tuple[date, date]]) -> tuple[str, ...]:
    return tuple(sorted(_terms(periods, _LONGEST_SOUGHT)))


def _plainly_names_one(text: str) -> bool:
    """Talk about code is full of bare numbers, and reading them all as dates would be a third of the indexing."""
    words, unspaced = terms.pieces(text)
    return bool(unspaced or not DAY_WORDS.isdisjoint(words) or _IN_FIGURES.search(text))


def _terms(periods: Iterable[tuple[date, date]], longest: int) -> set[str]:
    spans = (range(first.toordinal(), last.toordinal() + 1) for first, last in periods)
    return {f"{_MARK}{day}" for span in spans if len(span) <= longest for day in span}
