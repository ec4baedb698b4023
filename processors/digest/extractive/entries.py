"""The item for an entry that the assistant has confirmed, where the message read as a job or as chatter."""

import re

from processors.digest.extractive.scene import Scene
from processors.digest.extractive.statements.completing import with_earlier_words
from processors.items.bookkeeping import CONFIRMED, deed_in
from processors.items.contrasts import struck_in
from processors.items.similarity import topic
from processors.language.dates.timing import adds_a_date, timing
from processors.language.dates.words import names_a_habit
from processors.language.prose import clip
from processors.language.reading import read
from processors.language.sentences import sentences
from processors.turns import DOUBTFUL, GLOSS, HEALTH, REPLY_CHARS, STANDING_KINDS, Item

_LONGEST_MESSAGE, _LONGEST_REPLY = 120, 160  # characters
_KEEPS_ENTRIES = re.compile("cron|calendar|todo|remind|task|list")
_OF_A_PLAN = re.compile(r"(?i)\b(?:calendar|diary|appointment|appt|meeting|event|schedule|rescheduled|booking)\b")
_OF_A_LIST = re.compile(r"(?i)\b(?:remind\w*|snooz\w+|task|to.?do|(?:my|your|the|shopping|grocery) list)\b")
_OWN_DETAIL = re.compile(
    r"(?i)\b(?:my|your|the(?= \w+ password)) (?:\w+ )?(?:address|e-?mail|number|name|weight|time ?zone|birthday|city"
    r"|location|job|employer|car|age|hours|salary|rent|pin|password|code|size|postcode)\b"
    r"|\byou(?:['’]re| are| now)? (?:\w+ )?(?:at|in|with|a)\b"
)
_NAMES_AN_HOUR = re.compile(r"(?i)\d ?[ap]m\b|\d:\d\d|\bnoon\b")
_ASKS = re.compile(r"(?i)\b(?:wh(?:at|en|ere|ich|o|y)|how|did|have|is)\b")
_GOES_ON = re.compile(r"(?i)\b(?:and|but|instead)\b|, .*\d")
_SETS_A_DETAIL = re.compile(r"(?i)(?:(?:please|can you|could you) )?(?:change|update|set) my (?:\w+ ){1,2}to ")
_SNOOZES = re.compile(r"(?i)\b(?:snooze|remind me (?:again|later)|didn['’]?t get|not today)\b")
_REFUSES = re.compile(r"(?i)n['’]t\b|\b(?:cannot|not|no|unable|failed|nothing|stays|which|sure you|shall i|draft)\b")


def with_entry(found: list[Item], scene: Scene) -> list[Item]:
    """`found` is what the digest made of the exchange. An item that lasts is left as it is."""
    exchange, deed = scene.exchange, _deed(scene)
    if not deed or any(item.weight >= HEALTH or item.state != "current" for item in found):
        return found
    lasting = [item for item in found if item.kind in STANDING_KINDS and item.weight > DOUBTFUL]
    if deed == "added":
        is_a_habit = names_a_habit(exchange.said.text) and any(item.kind in STANDING_KINDS for item in found)
        return found if lasting or is_a_habit else _new(scene, revises=scene.revises) or found
    if deed == "changed" and lasting:
        return [item._replace(revises=CONFIRMED) if lasting == [item] else item for item in found]
    if deed == "changed":
        return _new(scene, revises=CONFIRMED) or _new_detail(scene) or found
    return _removal(found, lasting, scene)


def _removal(found: list[Item], lasting: list[Item], scene: Scene) -> list[Item]:
    exchange = scene.exchange
    if [(item.kind, item.weight > DOUBTFUL) for item in found] == [("resolved", True)]:
        return [found[0]._replace(revises=CONFIRMED)]
    words = f"{exchange.said.text} {exchange.answer}"
    is_of_an_entry = exchange.tools or any(each.search(words) for each in (_OF_A_PLAN, _OF_A_LIST, _OWN_DETAIL))
    is_plain = len(exchange.heard.units) <= 2 and "stopped" not in exchange.heard.units or struck_in(exchange.said.text)
    is_told = any(item.weight > DOUBTFUL and item.kind not in ("task", "outcome") for item in found)
    tells_more = is_told and (exchange.sentences[1:] or lasting and _GOES_ON.search(exchange.said.text))
    return [_item(scene, CONFIRMED)] if (is_of_an_entry or is_plain) and not tells_more else found


def _deed(scene: Scene) -> str:
    exchange, said = scene.exchange, scene.exchange.said.text
    is_brief = 0 < len(said) <= _LONGEST_MESSAGE and 0 < len(exchange.answer) <= _LONGEST_REPLY
    if not is_brief or exchange.has_paste or _ASKS.match(said) or not all(map(_KEEPS_ENTRIES.search, exchange.tools)):
        return ""
    if any(turn.failed for turn in exchange.replies) or scene.is_make_believe:
        return ""
    if scene.is_amid_work and not all(_KEEPS_ENTRIES.search(name) for each in scene.earlier for name in each.tools):
        return ""
    is_agreed = not _REFUSES.search(exchange.answer) and not exchange.answer.endswith("?")
    deed = deed_in(exchange.answer)
    if deed == "added" and _SNOOZES.search(said) or is_agreed and _SETS_A_DETAIL.match(said):
        return "changed"
    return deed or ("removed" if is_agreed and struck_in(said) else "")


def _new(scene: Scene, revises: float) -> list[Item]:
    """An appointment or a to-do."""
    exchange, item = scene.exchange, _item(scene, revises)
    words = f"{exchange.said.text} {exchange.answer} {' '.join(exchange.tools).replace('_', ' ')}"
    when = timing(exchange.said.text, exchange.answer, scene.at)
    if not topic(item.text):
        return []
    if _OF_A_LIST.search(words) or "cron" in exchange.tools:
        return [item._replace(kind="todo", weight=0.75, due="" if names_a_habit(words) else when.due)]
    if not (_OF_A_PLAN.search(words) or _NAMES_AN_HOUR.search(words)):
        return []
    if when.due and not names_a_habit(words):
        return [item._replace(kind="event", weight=0.7, due=when.due, until=when.until)]
    # With no day, it stands beside the plan that it changes.
    return [item._replace(kind="value", weight=0.6 if names_a_habit(words) else DOUBTFUL)]


def _new_detail(scene: Scene) -> list[Item]:
    is_own = _OWN_DETAIL.search(f"{scene.exchange.said.text} {scene.exchange.answer}")
    return [_item(scene, CONFIRMED)._replace(kind="value", weight=0.7)] if is_own else []


def _item(scene: Scene, revises: float) -> Item:
    message, said, answer = scene.message, scene.exchange.said, scene.exchange.answer
    heard = " ".join(each for each in sentences(answer)[:2] if not each.endswith("?"))
    is_telling = topic(heard) - topic(said.text) and read(heard).size > 1 or adds_a_date(said.text, heard, scene.at)
    text = f"{said.text}{GLOSS}{heard})" if is_telling else said.text
    item = Item("resolved", clip(text), message.at, message.id, 0.5, revises=revises, reply=answer[:REPLY_CHARS])
    return item if topic(text) else with_earlier_words(item, scene)
