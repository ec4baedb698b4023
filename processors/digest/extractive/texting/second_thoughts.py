""" "Move it an hour later" and "cancel that" name no subject. They mean the plan that was told just before."""

import re
from collections.abc import Sequence
from datetime import timedelta

from processors.digest.extractive import wishes
from processors.digest.extractive.scene import Scene
from processors.digest.extractive.texting.slips import tells_more
from processors.items.wording import CORRECTS
from processors.language.dates.timing import last_named_day, timing
from processors.language.dates.words import weekdays
from processors.language.prose import clip
from processors.language.reading import read
from processors.language.sentences import sentences
from processors.turns import MINUTE, SAID_AFTER, Item

_SOON = 15 * MINUTE
_LONGEST = 120  # characters
_LEAD = r"(?:(?:oh|no|non|nee|actually|sorry|wait|just|please|can you|could you|let['’]?s),? )*"
_MOVES = re.compile(
    rf"(?i)(?:^|[,.] ){_LEAD}(?:(?:move|push|bring|shift|change) (?:it|that)|make (?:it|that) (?!an? )"
    r"|mach (?=.{0,30}\bdraus)|verschieb (?:es|das|ihn)|cámbialo|muévelo|décale-l[ea]|改[到成])[^,.?，]*"
)
_CALLS_OFF = re.compile(
    rf"(?i){_LEAD}(?:(?:cancel|scratch|scrap|(?P<forget>forget)|delete) (?:it|that)|never ?mind|nvm|vergiss es|déjalo"
    r"|laisse tomber|算了)(?: please)?(?:$|[,.!，])"
)
_OTHER_MATTER = re.compile(r"(?i)^(?:and )?(?:the|my|our) \w+(?: \w+)?,|\b(?:if|leave it|it['’]?s (?:at|the|on))\b")
_REFUSES = re.compile(r"(?i)\b(?:can['’]?t|cannot|couldn['’]t|stays|fully booked)\b")
_HOUR = re.compile(r"(?i)\b\d\d?(?:(?::\d\d)? ?[ap]m|:\d\d)\b|(?<=\bat )\d\d?\b")
_PART_OF_DAY = re.compile(r"(?i)morning|afternoon|evening")


def changed_plan(meant: Sequence[Item], scene: Scene) -> list[Item]:
    """`meant` are the items of the message that it refers to."""
    message, said = scene.message, scene.exchange.said
    plans = [item for item in meant if item.kind in ("event", "todo")]
    if len(plans) != 1 or message.at - plans[0].at > _SOON or len(message.text) > _LONGEST:
        return []
    tells_more_itself = said.has("safety", "remind") or wishes.names_a_duty(said) or _OTHER_MATTER.search(message.text)
    if tells_more_itself or _REFUSES.search(scene.exchange.answer):
        return []
    [old] = plans
    words, _, corrected = old.said.partition(CORRECTS)
    subject = clip(corrected.removesuffix(")") if corrected and _MOVES.search(words) else words, 200)
    new = old._replace(at=message.at, turn=message.id, speaker="", supersedes=old.id)
    if (move := _MOVES.search(message.text)) and (due := _moved(old, move[0], scene)):
        return [new._replace(text=f"{message.text}{CORRECTS}{subject})", due=due)]
    if (wish := _CALLS_OFF.match(message.text)) and _ends_all_of(old, scene):
        text = message.text if wish["forget"] else f"{message.text}{SAID_AFTER}{subject})"
        return [new._replace(kind="resolved", text=text, weight=0.5, due="", until="")]
    return []


def _ends_all_of(old: Item, scene: Scene) -> bool:
    """It may decline the assistant's offer, mean one errand of two, or lead up to other news."""
    said = scene.exchange.said
    goes_on = "?" in said.text or sentences(said.text)[1:] or said.exact or said.has("day") or weekdays(said.text)
    was_asked = scene.previous and scene.previous.answer.endswith("?")
    return not (goes_on or old.due and was_asked or old.kind == "todo" and " and " in old.said)


def _moved(old: Item, asked: str, scene: Scene) -> str:
    """The day or the hour that is not named again stays. Empty if neither changes, or if it is not plain how."""
    if not old.due or old.until or CORRECTS not in old.text and scene.previous and tells_more(scene.previous):
        return ""
    heard, day = scene.restatement, old.due[:10]
    if named := last_named_day(heard, scene.at) or last_named_day(asked, scene.at):
        day = named
    elif weekdays(f"{asked} {heard}") or read(asked).has("day"):
        is_near = day <= str(scene.at.date() + timedelta(days=7))  # or "Thursday" may be in the plan's own week
        day = timing(asked, heard, scene.at).due[:10] if is_near else ""
    hours = (timing(f"tomorrow at {hour}", "", scene.at).due[10:] for hour in _HOUR.findall(f"{heard} {asked}"))
    stays = "" if _PART_OF_DAY.search(asked) else old.due[10:]
    due = day + next((hour for hour in hours if hour and hour != old.due[10:]), stays)
    return due if day and due != old.due else ""
