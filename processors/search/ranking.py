"""Rank episodes by BM25 over all of each, and by the best passage in it, and cut excerpts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import log
from typing import NamedTuple

from processors.search.terms import Word, placed_terms

SATURATION = 1.2  # BM25's k1 and b, at their usual values
LENGTH_EFFECT = 0.75
PASSAGE_SHARE = 0.5
NEIGHBOURS = {-2: 0.3, -1: 0.6, 0: 1.0, 1: 0.6, 2: 0.3}  # a question and its answer share their words
PHRASE_SHARE = 0.3
PHRASE_GAP = 2
DATE_SHARE = 4.0
EXCERPT_CHARS = 240


class Occurrence(NamedTuple):
    episode: int
    turn: int  # its place in the episode
    offset: int
    strength: float  # 1 for the word itself


class Ranked(NamedTuple):
    episode: int
    score: float
    turns: list[int]  # best first


def rank(
    found: Sequence[tuple[Word, Sequence[Occurrence]]],
    lengths: Mapping[int, int],
    turn_count: int,
    nearness: Mapping[int, float],
) -> list[Ranked]:
    """`lengths` has every episode that was searched; `nearness` those near a date in the query."""
    whole: dict[int, float] = defaultdict(float)
    passages: dict[tuple[int, int], float] = defaultdict(float)
    own: dict[tuple[int, int], float] = defaultdict(float)
    before: tuple[float, Sequence[Occurrence]] = (0, ())
    for word, occurrences in found:
        for episode, score in _bm25(occurrences, lengths).items():
            whole[episode] += word.weight * score
        strengths = _by_turn(occurrences)
        worth = word.weight * _rarity(len(strengths), turn_count)
        for turn, strength in _spread(strengths).items():
            passages[turn] += worth * strength
        for turn, strength in strengths.items():
            own[turn] += worth * strength
        for turn in _phrases(before[1], occurrences):
            passages[turn] += PHRASE_SHARE * min(worth, before[0])
        before = (worth, occurrences)
    best: dict[int, float] = defaultdict(float)
    for (episode, _), score in passages.items():
        best[episode] = max(best[episode], score)
    turns = defaultdict(list)
    for episode, place in sorted(own, key=lambda turn: (-own[turn] - passages[turn], turn)):
        turns[episode].append(place)
    date_worth = DATE_SHARE * _rarity(len(nearness), len(lengths))
    scores = {e: whole[e] + PASSAGE_SHARE * best[e] + date_worth * nearness.get(e, 0) for e in whole}
    return [Ranked(episode, score, turns[episode]) for episode, score in scores.items()]


def _rarity(holding: int, total: int) -> float:
    return log(1 + (total - holding + 0.5) / (holding + 0.5))


def _bm25(occurrences: Sequence[Occurrence], lengths: Mapping[int, int]) -> dict[int, float]:
    counts: dict[int, float] = defaultdict(float)
    for occurrence in occurrences:
        counts[occurrence.episode] += occurrence.strength
    rarity, usual = _rarity(len(counts), len(lengths)), sum(lengths.values()) / max(len(lengths), 1) or 1
    damping = {e: SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * lengths[e] / usual) for e in counts}
    return {e: rarity * count * (SATURATION + 1) / (count + damping[e]) for e, count in counts.items()}


def _by_turn(occurrences: Sequence[Occurrence]) -> dict[tuple[int, int], float]:
    strengths: dict[tuple[int, int], float] = {}
    for episode, turn, _, strength in occurrences:
        strengths[episode, turn] = max(strength, strengths.get((episode, turn), 0))
    return strengths


def _spread(strengths: Mapping[tuple[int, int], float]) -> dict[tuple[int, int], float]:
    spread: dict[tuple[int, int], float] = {}
    for (episode, turn), strength in strengths.items():
        for distance, share in NEIGHBOURS.items():
            if strength * share > spread.get(near := (episode, turn + distance), 0):
                spread[near] = strength * share
    return spread


def _phrases(first: Sequence[Occurrence], second: Sequence[Occurrence]) -> set[tuple[int, int]]:
    """The turns in which the second word closely follows the first."""
    places = {occurrence[:3] for occurrence in first}
    gaps = range(1, PHRASE_GAP + 1)
    return {(e, turn) for e, turn, offset, _ in second if any((e, turn, offset - gap) in places for gap in gaps)}


def excerpt(text: str, words: Sequence[Word]) -> str:
    """One line from the stretch of the text that has most of the query's words."""
    text = " ".join(text.split())
    if len(text) <= EXCERPT_CHARS:
        return text
    hits = [
        (start, word)
        for start, term in placed_terms(text)
        for word in words
        if term in word.terms or term.startswith(word.prefixes)
    ][:500]
    reach = EXCERPT_CHARS * 2 // 3

    def worth(first: int) -> float:
        return sum(word.weight for word in {word for start, word in hits if first <= start < first + reach})

    first = max((start for start, _ in hits), key=worth, default=0)
    start = max(0, min(first - EXCERPT_CHARS // 4, len(text) - EXCERPT_CHARS))
    start = (text.find(" ", start, first) + 1 or start) if start else 0
    end = start + EXCERPT_CHARS
    return ("…" if start else "") + text[start:end].strip() + ("…" if end < len(text) else "")
