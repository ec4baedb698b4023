"""Figures that the assistant worked out about the user's own affairs, as the boxes of tiles for a floor."""

import re
from collections.abc import Sequence

from processors.digest.extractive.exchange import is_question, is_request
from processors.digest.extractive.scene import Scene
from processors.digest.extractive.work import outcome
from processors.items.similarity import topic
from processors.language.prose import clip
from processors.language.reading import Reading
from processors.turns import MADE, Item

_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_WORK_IT_OUT = re.compile(r"(?i)(?:split|size|work out|total|add up|divide|calcul\w+|rechne)\b")
_LONGEST_ANSWER = 400
_PLAIN = ("fact", "value", "resolved")


def worked_out(scene: Scene, told: Sequence[Item]) -> list[Item]:
    """The whole message as the request, and its result. Neither the givens nor the result read alone."""
    exchange, said = scene.exchange, scene.exchange.said
    if not said.exact or exchange.tools or exchange.has_paste or len(exchange.answer) > _LONGEST_ANSWER:
        return []
    given = set(_FIGURE.findall(said.text))
    is_sum = len(given) > 1 and set(_FIGURE.findall(exchange.answer)) - given and len(topic(said.text)) > 2
    if not is_sum or scene.is_amid_work or scene.is_acknowledged or not any(map(_asks, exchange.sentences)):
        return []
    is_own = scene.verdict.worth > 0.4 and scene.revises < 0.5 and all(item.kind in _PLAIN for item in told)
    if not (is_own and (result := outcome(exchange, "outcome", MADE))):
        return []
    return [Item("task", clip(said.text), scene.message.at, scene.message.id, MADE, revises=0), result]


def _asks(sentence: Reading) -> bool:
    return is_question(sentence) or is_request(sentence) or bool(_WORK_IT_OUT.match(sentence.text))
