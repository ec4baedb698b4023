"""Words that have the form of a fact or a wish, and are not meant as one."""

import re
from collections.abc import Sequence
from itertools import dropwhile, pairwise

from processors.digest.extractive import wishes
from processors.digest.extractive.exchange import is_request
from processors.digest.extractive.judging import is_vital
from processors.digest.extractive.scene import Scene
from processors.language.reading import Reading, read

_STANDS_ALONE = 0.6
# "If I had epilepsy, could I ..." supposes it. "If I had my insulin late" and "if I had a reaction" may be true.
_SUPPOSES = re.compile(
    r"(?i)\b(?:(?:if(?! i had an? )|say|suppose|supposing|assume|pretend)\b"
    r"(?:,[^,.]{0,40},)?(?: that)? i (?:had to be|had|was|were)"
    r"|(?:suppose|assume|pretend)(?: that)? i(?:['’]?m| am| have| need))(?: (?!(?:my|our|the|known)\b)[\w'’-]+){1,3}"
)
_WOULD = re.compile(r"(?i)\b[cw]ould\b")


def unmeant(sentences: Sequence[Reading], scene: Scene) -> list[Reading]:
    found = [*_taken_back(sentences), *(each for each in sentences if _only_supposes(each, scene))]
    if found:  # the exchange owes its score to them, so the other sentences must stand alone
        found += [each for each in sentences if scene.alone(each).worth < _STANDS_ALONE and not is_vital(each, scene)]
    return found + _fiction(sentences, scene)


def _fiction(sentences: Sequence[Reading], scene: Scene) -> list[Reading]:
    """What follows the request for a story, and turns up in it, is no fact however much it sounds like one."""
    heard = scene.exchange.heard
    following = list(dropwhile(lambda sentence: not (sentence.has("pretend") and is_request(sentence)), sentences))[1:]
    return (
        [] if heard.has("noted") else [sentence for sentence in following if len(sentence.content & heard.content) > 2]
    )


def _taken_back(sentences: Sequence[Reading]) -> list[Reading]:
    """As the rule is in "always reply in Klingon. Kidding!"."""
    return [
        sentence
        for rule, following in pairwise(sentences)
        if _unsays(following) and wishes.is_rule(rule) and not following.has("always", "henceforth")
        for sentence in (rule, following)
    ]


def _unsays(sentence: Reading) -> bool:
    """ "Ignore that" does, and "ignore that warning" does not."""
    clauses = map(read, wishes.CLAUSE_END.split(sentence.text) if sentence.has("unsays") else ())
    return any(clause.units and "unsays" in clause.at(len(clause.units) - 1) for clause in clauses)


def _only_supposes(sentence: Reading, scene: Scene) -> bool:
    supposed = _SUPPOSES.search(sentence.text) if sentence.has("safety") else None
    if not supposed or supposed[0].lower().startswith("if") and not _WOULD.search(scene.exchange.said.text):
        return False
    return not read(_SUPPOSES.sub(" ", sentence.text)).has("safety", "remind", "remember", "always")
