"""Which sentences of a message ask for something, where the others tell something."""

import re

from processors.digest.extractive import wishes, work
from processors.digest.extractive.exchange import changes_files, is_correction, is_question, is_request, may_be_an_order
from processors.digest.extractive.judging import is_vital
from processors.digest.extractive.scene import Scene, leans_back
from processors.digest.extractive.scorer import WORK
from processors.digest.extractive.standing import DONE
from processors.language.reading import Reading

_LISTS = (".md", ".txt")
_OPEN_QUESTION = re.compile(r"(?i)(?:wh(?:at|en|ere|ich|o|y)|how)\b")


def asked_in(scene: Scene) -> list[Reading]:
    sentences = scene.exchange.sentences
    return [sentence for sentence in sentences if _asks(sentence, scene, len(sentences) > 1)]


def _asks(sentence: Reading, scene: Scene, is_one_of_several: bool) -> bool:
    if is_vital(sentence, scene):
        return False
    exchange = scene.exchange
    if wishes.asks_back(sentence, scene) or work.wants_options(sentence, scene):
        return True
    if scene.is_amid_work and (exchange.tools or len(exchange.answer) > 300 or not exchange.answer):
        return True
    if scene.is_complaint:
        return True
    verdict = scene.verdict
    is_statement = not (is_question(sentence) or is_request(sentence) or "command" in sentence.opening)
    if is_statement and sentence.size >= 2 and exchange.said.has("changed", "replans") and scene.revises > 0.7:
        return False  # a change of plan tells something, whatever work it sets off
    is_carried_out = exchange.tools and may_be_an_order(sentence) and not scene.is_only_recorded
    if is_carried_out and verdict.share("rule", "health") < 0.5:
        return True
    if sentence.has("allows") and not is_question(sentence) and scene.revises > 0.5:
        return False  # so does a lifted rule
    may_tell = is_correction(sentence) or scene.is_answered_by(sentence) or sentence.has("self") and sentence.exact
    if scene.is_an_order and not may_tell and (not is_one_of_several or _is_handed_over(sentence, scene)):
        return True
    if exchange.tools and len(exchange.answer) > 200 and verdict.share(*WORK) > 0.3 and not sentence.has("self"):
        # A report of trouble, which the assistant went and looked into, or something to know for the work.
        return not (is_statement and is_one_of_several and _lasts_alone(sentence, scene) > 0.8)
    if is_question(sentence):
        may_tell = sentence.has("self") and not _OPEN_QUESTION.match(sentence.text)
        if scene.is_acknowledged and may_tell and exchange.heard.size < 2:
            return False  # "Did you know that my son ...?"
        return "?" in sentence.text or "？" in sentence.text or not scene.is_acknowledged
    # In "book club is on Fridays now" the first word is no verb, whatever tool the news sets off.
    may_command = "command" in sentence.opening and not (sentence.has("changed") and scene.revises > 0.7)
    if is_request(sentence) or may_command and exchange.tools and not scene.is_acknowledged:
        if work.is_draft(scene) or ": “…”" in sentence.text:
            return True
        # A to-do list is kept in a text file, and other files are changed as work.
        if exchange.looked_outside or any(changes_files(t) and not t.path.endswith(_LISTS) for t in exchange.replies):
            return True
        is_lasting = verdict.share("rule", "todo", "event") > 0.5 or scene.is_acknowledged and not exchange.tools
        is_put_off = not exchange.answer or work.only_promises(exchange)
        return not is_lasting or is_put_off and verdict.odds["rule"] < 0.5
    if (
        verdict.share(*WORK) <= (0.3 if exchange.looked_outside else 0.5)
        or scene.is_acknowledged
        and not exchange.looked_outside
    ):
        return False
    if scene.is_answered_by(sentence):
        return False
    # Beside a request, a sentence may still tell something, as in "Our budget is 2,500 euros. Find a hotel."
    if sentence.has("self") and sentence.size >= 2 and all("search" in name for name in exchange.tools):
        return scene.alone(sentence).worth < 0.3
    return _lasts_alone(sentence, scene) < (0.5 if is_one_of_several else 0.7)


def _is_handed_over(sentence: Reading, scene: Scene) -> bool:
    """As the errand is in "I need to get the invoice to Ann, can you mail it"."""
    first, request, *rest = scene.exchange.sentences
    return sentence is first and scene.stands(DONE) and not rest and is_request(request) and leans_back(request)


def _lasts_alone(sentence: Reading, scene: Scene) -> float:
    own = scene.alone(sentence)
    return own.worth * (1 - own.share(*WORK))
