""" "Move it an hour later" and "cancel that" name no subject. They mean the plan that was told just before."""

import re
from collections.abc import Sequence

from processors.digest.extractive.scene import Scene
from processors.digest.extractive.standing import FAILED
from processors.digest.extractive.texting.slips import tells_more
from processors.digest.extractive.timing import timing
from processors.items.wording import CORRECTS
from processors.language.dates import mentions
from processors.language.dates.words import weekdays
from processors.language.prose import clip
from processors.turns import MINUTE, SAID_AFTER, Item

_SOON = 15 * MINUTE
_LONGEST = 120  # characters
_MOVES = re.compile(
    r"(?i)\b(?:(?:move|push|bring|shift|change) (?:it|that)|make (?:it|that) (?!an? )|mach .{0,30}\bdraus"
    r"|verschieb (?:es|das|ihn)|cámbialo|muévelo|décale-l[ea])|^改[到成]"
)
_HOUR = re.compile(r"(?i)\b\d\d?(?:(?::\d\d)? ?[ap]m|:\d\d)\b")
_CALLS_OFF = re.compile(
    r"(?i)(?:^|[,.] )(?:(?:oh|no|non|nee|actually|sorry|wait|just),? )*"
    r"(?:(?:cancel|scratch|scrap|forget|delete) (?:it|that)|never ?mind|nvm|vergiss es|déjalo|laisse tomber|算了)"
    r"(?: please)?(?:$|[,.!，])"
)


def changed_plan(told_last: Sequence[Item], scene: Scene) -> list[Item]:
    """`told_last` are the items of the last message of this sender, if only thanks came since."""
    message, said = scene.message, scene.exchange.said
    plans = [item for item in told_last if item.kind in ("event", "todo")]
    if len(plans) != 1 or message.at - plans[0].at > _SOON or len(message.text) > _LONGEST or said.has("safety"):
        return []
    if scene.stands(FAILED):
        return []
    [old] = plans
    words, _, corrected = old.said.partition(CORRECTS)
    subject = clip(corrected.removesuffix(")") if corrected and _MOVES.search(words) else words, 200)
    new = old._replace(at=message.at, turn=message.id, speaker="", supersedes=old.id)
    is_plain = not old.until and (CORRECTS in old.text or not (scene.previous and tells_more(scene.previous)))
    if _MOVES.search(message.text) and old.due and is_plain and (due := _moved(old.due, scene)):
        return [new._replace(text=f"{message.text}{CORRECTS}{subject})", due=due)]
    goes_on = "?" in said.text or said.exact or said.has("remind", "day") or weekdays(said.text)
    if _CALLS_OFF.search(message.text) and not goes_on:
        text = f"{message.text}{SAID_AFTER}{subject})"
        return [new._replace(kind="resolved", text=text, weight=0.5, due="", until="")]
    return []


def _moved(due: str, scene: Scene) -> str:
    """The day or the hour that is not named again stays. Empty if neither changes."""
    said, heard = scene.message.text, scene.restatement
    found = [date for text in (heard, said) for date in mentions(text, scene.at, "future")]
    hours = (
        date for hour in _HOUR.findall(f"{heard} {said}") for date in mentions(f"today {hour}", scene.at, "future")
    )
    clocks = (f"T{date.clock:%H:%M}" for date in (*found, *hours) if date.clock and date.is_half_known)
    clock = next((clock for clock in clocks if clock != due[10:]), due[10:])
    names_a_day = weekdays(f"{said} {heard}") or scene.exchange.said.has("day") or any(not d.is_relative for d in found)
    day = timing(said, heard, scene.at).due[:10] if names_a_day else due[:10]
    return day + clock if day and day + clock != due else ""
