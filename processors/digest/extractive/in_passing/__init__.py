"""Lasting facts that are told on the way to a question.

The scorer sees only the question there. Nor would recall find them: "dinner ideas" shares no word with "vegan".
"""

from processors.digest.extractive.in_passing.constraints import constraints
from processors.digest.extractive.in_passing.introductions import introductions
from processors.digest.extractive.scene import Scene
from processors.digest.extractive.statements.completing import MAY_REVISE
from processors.language.prose import clip
from processors.language.reading import Reading, read
from processors.turns import ASIDE, DOUBTFUL, Item

_INTRODUCTION, _LASTS = 0.74, 0.45  # weights


def with_what_lasts(told: list[Item], scene: Scene) -> list[Item]:
    if scene.is_make_believe or scene.exchange.has_paste:
        return told
    found = told
    for sentence in scene.exchange.sentences:
        for clause, weight in constraints(sentence):
            found = _with(clause, weight, weight, found, scene)
        for clause in introductions(sentence, scene.exchange.heard):
            found = _with(clause, _INTRODUCTION, _LASTS, found, scene)
    added = found[len(told) :]
    return [item for item in found if not _is_spelled_out(item, added)]


def _is_spelled_out(item: Item, clauses: list[Item]) -> bool:
    """Whether a fading line says only what its clauses now say. One that may end an earlier item is still needed."""
    is_idle = bool(clauses) and item.kind in ("fact", "value") and item.weight < _LASTS and item.revises < MAY_REVISE
    return is_idle and read(item.text).content <= read("; ".join(clause.text for clause in clauses)).content


def _with(clause: Reading, weight: float, enough: float, told: list[Item], scene: Scene) -> list[Item]:
    """Nothing is added where an item with `enough` weight has the clause."""
    holders = [item for item in told if item.weight > ASIDE and clause.content <= read(item.text).content]
    if any(item.weight >= enough or item.kind not in ("fact", "value") for item in holders):
        return told
    if holders and len(holders[0].text) < 1.25 * len(clause.text):
        return [item._replace(weight=weight) if item is holders[0] else item for item in told]
    if scene.is_discussed:  # the rest of the message only set a subject, and need not last
        told = [item._replace(weight=min(item.weight, DOUBTFUL)) if item in holders else item for item in told]
    return [*told, Item("fact", clip(clause.text), scene.message.at, scene.message.id, weight, revises=0)]
