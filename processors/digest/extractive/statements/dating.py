"""Give an item its date, and the kind that goes with it."""

import re
from datetime import timedelta

from processors.digest.extractive import wishes
from processors.digest.extractive.scene import Scene
from processors.digest.extractive.scorer import Verdict
from processors.items.health import warns
from processors.items.similarity import topic
from processors.language.dates.timing import (
    adds_a_date,
    end_of_rule,
    end_of_state,
    is_only_for_today,
    last_named_day,
    latest_day_meant,
    timing,
)
from processors.language.dates.words import names_a_habit, weekdays
from processors.language.prose import clip
from processors.language.reading import read
from processors.language.sentences import sentences
from processors.turns import ASIDE, DOUBTFUL, GLOSS, HEALTH, Item

# Nobody reports back on the oven. It stays for the next morning, in case the reminder never came.
_WHILE = r"in (?:(?:\d+|ten|five|twenty) ?min(?:ute)?s?|(?:[1-6]|an|half an) ?(?:hours?|hrs?))\b(?! before| after)"
_TIMER = re.compile(rf"(?i)\bremind me {_WHILE}|\bremind me\b[^,.]* {_WHILE}\W*$")
_A_COURSE = re.compile(r"(?i)\b(?:on|taking) \w+ for (?:\w+ days|a week)\b")  # of a medicine


def dated(item: Item, restated: str, scene: Scene, verdict: Verdict) -> Item:
    if item.kind == "resolved" or item.weight == ASIDE:
        return item
    is_plain = item.kind in ("preference", "fact", "value") and item.weight < HEALTH
    if is_plain and is_only_for_today(item.said, scene.at):
        return item._replace(until=str(scene.at.date()))
    may_pass = item.kind in ("fact", "value") and (item.weight < HEALTH or _A_COURSE.search(item.said))
    if may_pass and not warns(item) and (end := end_of_state(item.said, scene.at)):
        return item._replace(until=end)
    if item.kind == "todo" and _TIMER.search(item.said):
        return item._replace(until=str(scene.at.date() + timedelta(days=1)))
    if item.kind == "preference":
        return item._replace(until=end_of_rule(item.said, scene.at))
    when = timing(item.text, restated, scene.at)
    if item.kind == "todo" and "T" in when.due and wishes.only_asks_for_notice(item.text):
        return item._replace(kind="event", due=when.due, until=when.until)
    if item.kind == "todo":
        return item._replace(due=when.due if when.due.startswith(when.soonest) else when.soonest)
    if names_a_habit(item.said):
        return item._replace(kind="fact") if item.kind == "event" else item
    is_under_way = when.until and when.due == str(scene.at.date()) and not when.is_fixed  # "this month"
    is_event = not is_under_way and (item.kind == "event" or when.is_fixed or verdict.share("event") > 0.3)
    if when.due and scene.is_a_schedule:  # with no figure, it may be a weekly routine
        is_event = is_event or read(item.said).exact or " by " in item.said
    if when.due and is_event and (item.weight < 0.9 or "T" in when.due and _is_only_an_appointment(item, scene)):
        return item._replace(kind="event", due=when.due, until=when.until, weight=max(item.weight, 0.45))
    if restated:
        return item
    if when.due and DOUBTFUL < item.weight < 0.85:  # "the book is due on 13 April" says nothing in May
        item = item._replace(until=last_named_day(item.text, scene.at))
    if item.kind != "event":
        return item
    until = item.until or latest_day_meant(item.text, scene.at)
    return item._replace(kind="fact", weight=min(item.weight, 0.5), until=until)


def _is_only_an_appointment(item: Item, scene: Scene) -> bool:
    """What is to be remembered may hold a code or a habit too, and those must not end with the day."""
    is_one_clause = not any(mark in item.said.rstrip(".") for mark in ",;.")
    is_event = item.weight < HEALTH and scene.verdict.share("event") > 0.5
    return is_event and is_one_clause and bool(last_named_day(item.said, scene.at))


def with_days_of_reply(found: list[Item], scene: Scene) -> list[Item]:
    """The reply says which Friday "friday week" is, or "on the Friday" after talk of an appointment."""
    found = list(found)
    for heard in sentences(scene.restatement):
        shared = [len(topic(item.text) & topic(heard)) * bool(weekdays(item.text) & weekdays(heard)) for item in found]
        if "remind" in heard.lower():
            shared = [item.kind == "todo" and read(item.text).has("remind") for item in found]
        if any(shared) and shared.count(max(shared)) == 1:
            item = found[place := shared.index(max(shared))]
            if item.kind in ("event", "todo") and adds_a_date(item.text, heard, scene.at):
                with_day = dated(item, heard, scene, scene.verdict)
                found[place] = with_day._replace(text=clip(f"{item.text}{GLOSS}{heard})"))
    return found
