""" "Cancel the dentist" has the form of a job for the assistant, and is news that a plan has ended."""

import re

from processors.digest.extractive.scene import Scene
from processors.items.contrasts import struck_in
from processors.items.similarity import topic
from processors.language.prose import clip
from processors.turns import GLOSS, REPLY_CHARS, Item

_SURELY_REVISES = 0.905
_LONGEST_REPLY = 200  # characters
_DECLINES = re.compile(r"(?i)n['’]t\b|\b(?:cannot|not|no|unable|failed|nothing|stays|which|sure you|shall i|draft)\b")


def struck(scene: Scene) -> list[Item]:
    """Nothing if the assistant could not do it, asks back, or had work to do for it."""
    exchange, message = scene.exchange, scene.message
    if len(exchange.sentences) != 1 or not struck_in(said := exchange.said.text) or exchange.has_paste:
        return []
    has_worked = exchange.looked_outside and not all("calendar" in name for name in exchange.tools)
    is_agreed = 0 < len(exchange.answer) < _LONGEST_REPLY and not _DECLINES.search(exchange.answer)
    if has_worked or not is_agreed or scene.is_amid_work or exchange.answer.endswith("?") and not scene.restatement:
        return []
    text = f"{said}{GLOSS}{scene.restatement})" if topic(scene.restatement) - topic(said) else said
    reply = exchange.answer[:REPLY_CHARS]
    return [Item("resolved", clip(text), message.at, message.id, 0.5, revises=_SURELY_REVISES, reply=reply)]
