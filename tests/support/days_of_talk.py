"""The items and the next morning's handoff for talk over several days."""

from datetime import datetime
from zoneinfo import ZoneInfo

from processors.digest import extract
from processors.handoff import Budget, Occasion, Past, compose
from processors.turns import DAY, HOUR, MINUTE, Turn

ZONE = ZoneInfo("Pacific/Auckland")
MONDAY = int(datetime(2026, 6, 1, 9, tzinfo=ZONE).timestamp() * 1000)
EDIT = {"tool": "edit", "path": "hosts.yaml"}
CRON = {"tool": "cron"}


def items_of(*days):
    """Each day is a list of (message, reply), with tool calls after the reply."""
    found = []
    for day, talk in enumerate(days):
        turns = []
        for n, (message, reply, *calls) in enumerate(talk):
            at, name = MONDAY + day * DAY + n * 4 * MINUTE, f"{day:04x}{n:02x}"
            turns.append(Turn(f"{name}00", "user", at, message))
            turns += [Turn(f"{name}1{k}", "tool", at + 1 + k, "", **call) for k, call in enumerate(calls)]
            turns.append(Turn(f"{name}ff", "assistant", at + 100, reply))
        found += extract(turns, zone=ZONE)
    return found


def morning(*days, mode="summary"):
    at = MONDAY + len(days) * DAY - HOUR
    past = Past(items_of(*days), (), (), at - DAY, at - 20 * HOUR, "")
    return compose(mode, past, Occasion(at, ZONE, "daily"), Budget())


def lines_with(word, text):
    return [line for line in text.splitlines() if word in line]
