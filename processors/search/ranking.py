"""Rank passages by their own words, and by those of the exchange and the episode around them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from heapq import heapify, heappop, heappush, nlargest
from itertools import chain
from math import exp, log
from typing import NamedTuple

from processors.search.addresses import (
    EPISODE_SHIFT,
    EXCHANGE_SHIFT,
    PLACE_BITS,
    SIZE_STEP,
    SIZES,
    TRAITS,
    form_of,
    kind_of,
)
from processors.search.answers import FORMS
from processors.search.query import About

SATURATION = 1.2  # BM25's k1
LENGTH_EFFECT = 0.4  # BM25's b
USUAL_CHARS = 180
KIND_WEIGHTS: dict[About, Sequence[float]] = {  # as in `addresses.KINDS`
    "user": (1.0, 0.9, 0.8, 0.25),
    "either": (1.0, 0.9, 0.8, 0.45),
    "assistant": (1.0, 1.0, 0.9, 0.7),
}
EXCHANGE_SHARE = 1.0
NEIGHBOUR_SHARE = 0.3
EPISODE_SHARE = 0.1  # of its best passage
SUBJECT_SHARE = 1.5  # of the episode as a whole: one that keeps returning to a word is about it
KIND_POWER = 0.5  # or every passage of a long reply would ride on a good match in the message
DATE_WORTH = 1.0
CANDIDATES = 150
REPEATED_WORD = 0.6  # what a word is worth for each better passage that has it
REPEATED_EXCHANGE = 0.85  # and a passage, for each better one in its exchange
NOVELTY_SHARE = 0.65
SEQUEL_SHARE = 0.45
_ENOUGH = 600  # exchanges
_DOUBT = 2  # episodes, so that two or three mentions make no cluster


class Match(NamedTuple):
    """Where one word of the query stands."""

    weight: float
    exact: Sequence[int]  # addresses
    near: Sequence[int] = ()  # of a longer word that starts so, or of the word that a typo may have meant


class Scores(NamedTuple):
    """Before the context counts. Any other kind of evidence, such as likeness of meaning, adds to these."""

    passages: dict[int, float]  # by address
    exchanges: dict[int, float]  # by number; a word counts once, wherever in the exchange it stands
    possible: float  # for an exchange that had every word
    unit: float  # what a word is worth that stands in one passage only
    words: Sequence[Match]  # each with its worth as its weight
    kinds: Sequence[float]  # what each kind of passage is worth to this query
    forms: Sequence[float] = (1,) * FORMS  # and each form of answer


class Ranked(NamedTuple):
    address: int
    score: float


def rarity(holding: int, total: int) -> float:
    return log(1 + (max(total, holding) - holding + 0.5) / (holding + 0.5))


def by_subject(match: Match, episode_count: int) -> Match:
    """What a talk is about comes in clusters, whereas a word like "usual" is spread as if by chance."""
    places = match.exact or match.near
    by_chance = episode_count * (1 - exp(-len(places) / max(episode_count, 1)))
    actual = len({address >> EPISODE_SHIFT for address in places})
    return match._replace(weight=match.weight * (by_chance + _DOUBT) / (actual + _DOUBT))


def score_words(matches: Sequence[Match], passage_count: int, about: About) -> Scores:
    passages: dict[int, float] = {}
    exchanges: dict[int, float] = {}
    kinds = KIND_WEIGHTS[about]
    possible, factors = 0.0, _factors(kinds)
    words = []
    for weight, exact, near in sorted(matches, key=lambda match: (len(match.exact) + len(match.near)) / match.weight):
        worth = weight * rarity(max(len(exact) + len(near), 1), passage_count)
        possible += worth
        if len(exchanges) >= _ENOUGH:  # the more telling words have found the candidates
            exact, near = ([at for at in part if at >> EXCHANGE_SHIFT in exchanges] for part in (exact, near))
        words.append(Match(worth, exact, near))
        firsts: dict[int, float] = {}
        for addresses, share in ((near, worth * (0.5 if exact else 0.8)), (exact, worth)):
            shares = [share * factor for factor in factors]
            for address in reversed(addresses):
                firsts[address >> EXCHANGE_SHIFT] = gain = shares[address % TRAITS]
                passages[address] = passages.get(address, 0) + gain
        for exchange, gain in firsts.items():
            exchanges[exchange] = exchanges.get(exchange, 0) + gain
    return Scores(passages, exchanges, possible, rarity(1, passage_count), words, kinds)


def score_days(scores: Scores, nearness: Mapping[int, float], exchange_count: int, first: Sequence[int]) -> Scores:
    """A day that the query names counts like one more word. `first` opens each exchange from that very time."""
    worth = DATE_WORTH * rarity(max(len(nearness), 1), exchange_count)
    passages, exchanges = dict.fromkeys(first, 0.0) | scores.passages, dict(scores.exchanges)
    for address in passages:
        passages[address] += worth * nearness.get(address >> EXCHANGE_SHIFT, 0)
    for exchange in {address >> EXCHANGE_SHIFT for address in passages} & nearness.keys():
        exchanges[exchange] = exchanges.get(exchange, 0) + worth * nearness[exchange]
    return scores._replace(passages=passages, exchanges=exchanges, possible=scores.possible + worth)


def rank(scores: Scores, subjects: Mapping[int, float], limit: int = CANDIDATES) -> list[Ranked]:
    """The best passages, best first. `subjects` are from `score_episodes`."""
    exchanges = scores.exchanges
    own = {
        address: score + EXCHANGE_SHARE * exchanges.get(address >> EXCHANGE_SHIFT, 0)
        for address, score in scores.passages.items()
    }
    best = nlargest(limit, zip(own.values(), own, strict=True))
    episodes = {address >> EPISODE_SHIFT: score for score, address in reversed(best)}
    ranked = []
    for score, address in best:
        exchange, episode = address >> EXCHANGE_SHIFT, address >> EPISODE_SHIFT
        beside = max(exchanges.get(exchange - 1, 0), exchanges.get(exchange + 1, 0))
        around = EPISODE_SHARE * episodes[episode] + SUBJECT_SHARE * subjects.get(episode, 0)
        context = NEIGHBOUR_SHARE * beside + around
        fit = scores.kinds[kind_of(address)] ** KIND_POWER * scores.forms[form_of(address)]
        ranked.append(Ranked(address, (score + context) * fit))
    return sorted(ranked, key=lambda entry: (-entry.score, -entry.address))


def varied(scores: Scores, subjects: Mapping[int, float]) -> Iterator[Ranked]:
    """The best passages, but those that add a word before those that repeat one, as a question may have parts."""
    ranked = dict(rank(scores, subjects))
    for address, score in list(ranked.items())[:2]:  # "the second one, then" has none of the words that it answers
        sequel = (address >> EXCHANGE_SHIFT) + 1 << EXCHANGE_SHIFT
        ranked[sequel] = max(ranked.get(sequel, 0), SEQUEL_SHARE * score)
    words: dict[int, list[int]] = defaultdict(list)
    for n, word in enumerate(scores.words):
        for address in ranked.keys() & chain(word.exact, word.near):
            words[address].append(n)
    wholes = {address: sum(scores.words[n].weight for n in own) for address, own in words.items()}
    left = [word.weight for word in scores.words]
    taken: Counter[int] = Counter()
    waiting = [(-score, -address) for address, score in ranked.items()]
    heapify(waiting)
    while waiting:
        address = -heappop(waiting)[1]
        own, exchange = words[address], address >> EXCHANGE_SHIFT
        novelty = sum(map(left.__getitem__, own)) / wholes[address] if own else 1
        score = ranked[address] * (1 - NOVELTY_SHARE * (1 - novelty)) * REPEATED_EXCHANGE ** taken.get(exchange, 0)
        if waiting and score < -waiting[0][0]:
            heappush(waiting, (-score, -address))
            continue
        yield Ranked(address, score)
        taken[exchange] += 1
        for n in own:
            left[n] *= REPEATED_WORD


def _factors(weights: Sequence[float]) -> list[float]:
    """By kind and size: BM25 for a word that stands once."""
    lengths = [1 - LENGTH_EFFECT + LENGTH_EFFECT * (size + 0.5) * SIZE_STEP / USUAL_CHARS for size in range(SIZES)]
    return [kind * (SATURATION + 1) / (1 + SATURATION * length) for kind in weights for length in lengths]


def score_episodes(matches: Sequence[Match], lengths: Mapping[int, int]) -> dict[int, float]:
    """BM25 over whole episodes. `lengths` has the passages of each that was searched."""
    scores: dict[int, float] = defaultdict(float)
    usual = sum(lengths.values()) / max(len(lengths), 1) or 1
    for weight, exact, near in matches:
        counts = Counter([address >> EPISODE_SHIFT for address in exact or near])
        worth = weight * rarity(len(counts), len(lengths))
        for episode, count in counts.items():
            damping = SATURATION * (0.25 + 0.75 * lengths[episode] / usual)
            scores[episode] += worth * count * (SATURATION + 1) / (count + damping)
    return scores


def episode_of(exchange: int) -> int:
    return exchange >> PLACE_BITS
