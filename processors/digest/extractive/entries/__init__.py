"""The item for an entry that the assistant has confirmed, where the message read as a job or as chatter."""

import re

from processors.digest.extractive.entries.deeds import NAMES_AN_HOUR, OF_A_LIST, OF_A_PLAN, deed_of
from processors.digest.extractive.scene import Scene
from processors.digest.extractive.statements.completing import with_earlier_words
from processors.digest.extractive.statements.from_replies import only_agrees
from processors.items.bookkeeping import deed_in, statements_of
from processors.items.similarity import topic
from processors.language.dates.timing import adds_a_date, timing
from processors.language.dates.words import names_a_habit, weekdays
from processors.language.prose import clip, in_one_line
from processors.turns import CONFIRMED, DOUBTFUL, GLOSS, HEALTH, REPLY_CHARS, STANDING_KINDS, Item

_DETAIL = (
    r"(?:\w+ )?(?:address|e-?mail|number|name|weight|time ?zone|birthday|city|location|job|employer|car|age|hours"
    r"|salary|rent|pin|password|postcode)\b"
)
_OWN_DETAIL = re.compile(rf"(?i)\b(?:my|our|the(?= \w+ password)) {_DETAIL}")
_YOUR_DETAIL = re.compile(rf"(?i)\byour {_DETAIL}|\byou(?:['’]re| are| now)? (?:\w+ )?(?:at|in|with|a)\b")
_GOES_ON = re.compile(r"(?i)\b(?:and|but|instead)\b|, .*\d")
_CANCELS = re.compile(r"(?i)\b(?:cancel|call off)\b")
_OF_ANY_OFFER = topic(
    "want like shall would set add put remove reminder hour minutes day night before ahead calendar problem snooze"
)
_OF_ANY_ORDER = topic("cancel delete clear move change update appointment appt meeting mark number one meant oops")


def with_entry(found: list[Item], scene: Scene) -> list[Item]:
    """`found` is what the digest made of the exchange. An item that lasts is mostly left as it is."""
    deed = deed_of(scene)
    if not deed or any(item.weight >= HEALTH or item.state != "current" for item in found):
        return found
    lasting = [item for item in found if item.kind in STANDING_KINDS and item.weight > DOUBTFUL]
    if deed == "removed":
        return _removal(found, lasting, scene)
    if deed == "changed":
        is_of_a_reminder = OF_A_LIST.search(scene.exchange.said.text)  # its new hour may have read as a rule
        is_told = any(item.kind != "preference" or not is_of_a_reminder for item in lasting)
        kept = [item._replace(revises=CONFIRMED) if lasting == [item] else item for item in found] if is_told else []
        return kept or _plan(scene, CONFIRMED) or _detail(scene) or found
    if only_agrees(scene.exchange.said.text):
        return _offer_taken(found, lasting, scene) if deed == "added" else found
    if lasting:
        found = [_on_the_day_of_the_reply(item, scene) if lasting == [item] else item for item in found]
        says_it_all = any("T" in item.due for item in found) and not scene.exchange.sentences[1:]
        return [item for item in found if item.kind != "outcome" or not says_it_all]
    is_a_habit = names_a_habit(scene.exchange.said.text) and any(item.kind in STANDING_KINDS for item in found)
    is_entered = deed == "added" or scene.exchange.tools and OF_A_PLAN.search(scene.exchange.answer)
    return found if not is_entered or is_a_habit else _plan(scene, scene.revises) or found


def _removal(found: list[Item], lasting: list[Item], scene: Scene) -> list[Item]:
    exchange, said = scene.exchange, scene.exchange.said.text
    words = f"{said} {exchange.answer}"
    is_of_an_entry = exchange.tools or OF_A_PLAN.search(words) or OF_A_LIST.search(words) or _OWN_DETAIL.search(said)
    is_bare = len(exchange.heard.units) <= 2 and "stopped" not in exchange.heard.units
    if not (is_of_an_entry or is_bare or _CANCELS.search(said)):
        return found
    if scene.question and (only_agrees(said) or not topic(said) - _OF_ANY_OFFER):
        return [_item(scene, CONFIRMED, scene.question)]
    if [(item.kind, item.weight > DOUBTFUL) for item in found] == [("resolved", True)]:
        return [found[0]._replace(revises=CONFIRMED)]
    is_told = any(item.weight > DOUBTFUL and item.kind in (*STANDING_KINDS, "resolved") for item in found)
    tells_more = is_told and (exchange.sentences[1:] or lasting and _GOES_ON.search(said))
    return found if tells_more else [_item(scene, CONFIRMED)]


def _offer_taken(found: list[Item], lasting: list[Item], scene: Scene) -> list[Item]:
    """A yes to "want a reminder too?" adds nothing to the appointment that was just told."""
    offer, heard = scene.question, " ".join(statements_of(scene.exchange.answer))
    if any(offer and offer in item.text for item in lasting) and topic(offer) - _OF_ANY_OFFER:
        return found
    is_named = topic(f"{offer} {heard}") - _OF_ANY_OFFER
    return _plan(scene, 0, offer) or found if is_named else []


def _on_the_day_of_the_reply(item: Item, scene: Scene) -> Item:
    """People differ on which day "next Wednesday" is, but the entry has a date."""
    heard = in_one_line(statements_of(scene.exchange.answer))
    is_undated = item.kind in ("fact", "value") and not item.due and not names_a_habit(item.said)
    is_that_day = is_undated and weekdays(item.said) & weekdays(heard) and adds_a_date(item.said, heard, scene.at)
    return next(iter(_plan(scene, item.revises) if is_that_day else ()), item)


def _plan(scene: Scene, revises: float, offer: str = "") -> list[Item]:
    """An appointment or a to-do."""
    exchange, item = scene.exchange, _item(scene, revises, offer)
    heard = in_one_line(statements_of(exchange.answer))
    words, tools = f"{offer} {exchange.said.text} {heard}", " ".join(exchange.tools).replace("_", " ")
    when = timing(f"{offer} {exchange.said.text}", heard.replace("; ", " "), scene.at)
    is_a_plan = OF_A_PLAN.search(f"{offer} {exchange.said.text} {exchange.answer} {tools}")
    if not topic(item.text) - _OF_ANY_OFFER:
        return []
    if OF_A_LIST.search(f"{words} {tools}") or not is_a_plan and any(turn.path for turn in exchange.replies):
        return [item._replace(kind="todo", weight=0.75, due="" if names_a_habit(words) else when.due)]
    if not (is_a_plan or NAMES_AN_HOUR.search(words)):
        return []
    if when.due and not names_a_habit(words):
        return [item._replace(kind="event", weight=0.7, due=when.due, until=when.until)]
    # With no day, it stands beside the plan that it changes.
    return [item._replace(kind="value", weight=0.6 if names_a_habit(words) else DOUBTFUL)]


def _detail(scene: Scene) -> list[Item]:
    said = scene.exchange.said
    is_own = _OWN_DETAIL.search(said.text) or "self" in said.opening and _YOUR_DETAIL.search(scene.exchange.answer)
    return [_item(scene, CONFIRMED)._replace(kind="value", weight=0.7)] if is_own else []


def _item(scene: Scene, revises: float, offer: str = "") -> Item:
    message, said, answer = scene.message, scene.exchange.said.text, scene.exchange.answer
    said = f"{offer} → {said}" if topic(offer) - _OF_ANY_OFFER else said
    told = [each for each in statements_of(answer) if topic(each) - _OF_ANY_OFFER or any(map(str.isdigit, each))]
    if revises == CONFIRMED and (own := topic(said) - _OF_ANY_OFFER - _OF_ANY_ORDER):  # it may go on to other plans
        told = [each for each in told if topic(each) & own or deed_in(each) or not topic(each) - _OF_ANY_OFFER]
    heard = clip(in_one_line(told[:3]), 170) if told else ""
    is_telling = topic(heard) - topic(said) - _OF_ANY_OFFER or adds_a_date(said, heard, scene.at)
    text = f"{said}{GLOSS}{heard})" if is_telling else said
    item = Item("resolved", clip(text), message.at, message.id, 0.5, revises=revises, reply=answer[:REPLY_CHARS])
    return item if topic(text) else with_earlier_words(item, scene)
