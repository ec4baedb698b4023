"""Whether an exchange adds, changes or removes an entry. The message must call for what the reply confirms."""

import re

from processors.digest.extractive.exchange import Exchange, is_note_taking, is_question, is_request
from processors.digest.extractive.scene import Scene
from processors.digest.extractive.statements.from_replies import only_agrees
from processors.items.bookkeeping import Deed, deed_in
from processors.turns import Turn

OF_A_PLAN = re.compile(r"(?i)\b(?:calendar|diary|appointment|appt|meeting|(?:re)?schedule|rescheduled|booking)\b|📅")
OF_A_LIST = re.compile(r"(?i)\b(?:remind\w*|snooz\w+|to.?do|(?:my|your|the|shopping|grocery) list(?! of))\b")
NAMES_AN_HOUR = re.compile(r"(?i)\d ?[ap]m\b|\d:\d\d|\bnoon\b")

_LONGEST_MESSAGE, _LONGEST_REPLY = 120, 300  # characters
_KEEPS_ENTRIES = re.compile("(?:cron|calendar|todo|remind|task)(?!.*(?:list|get|search|read))")
_LIST_FILE = re.compile(r"(?i)(?:to.?do|tasks|shopping|grocer|list|remind|calendar)[^/]*\.(?:md|txt)$")
_NO_CODE = re.compile(
    r"(?i)\b(?:(?:my|your) (?:calendar|diary|(?:[\w-]+ )?(?:list|appointment))|remind (?:me|you)"
    r"|your .{3,40} on \w+day)\b|📅"
)
_RUNS = re.compile("exec|bash|shell|terminal")
_ORDERS: dict[Deed, str] = {
    "changed": r"move|change|update|reschedule|push|make (?:it|that)|snooze|postpone|set my|remind me (?:again|later)",
    "removed": r"cancel|call off|delete|remove|clear|empty|(?:take|cross|tick|strike|turn) .*\b(?:off|out)|drop|stop"
    r"|get rid|scrap|kill|mark .*(?:done|completed?)",
    "added": r"add|put|schedule|book|create|set|remind|wake|pencil",
}
_ORDER = re.compile(
    r"(?i)(?:(?:please|pls|can you|could you|can we|you can|just|and|also|actually|now),? )*(?:"
    + "|".join(f"(?P<{deed}>{verbs})" for deed, verbs in _ORDERS.items())
    + r")\b(?!.*\b(?:if|unless|is|are)\b)"
)
_OF_A_PART = re.compile(
    r"(?i)\b(?:removed?|take|drop) [^.]* (?:from|off) (?!.*\b(?:list|calendar|diary|to.?dos|reminders)\b)"
)
_PLAINLY = re.compile(r"(?i)\b(?:cancel|call off|postpone|(?:change|update|set) my (?:\w+ ){1,2}to|mark .*done)\b")
_SETS_A_RULE = re.compile(r"(?i)\bstop (?!remind|nag)\w+ing\b")
_PUTS_OFF = re.compile(r"(?i)\b(?:snooze|remind me (?:again|later)|didn['’]?t get|not today)\b")


def deed_of(scene: Scene) -> Deed:
    """ "agreed" where the user told something, and the assistant only took it down."""
    exchange, said = scene.exchange, scene.exchange.said
    is_brief = 0 < len(said.text) <= _LONGEST_MESSAGE and 0 < len(exchange.answer) <= _LONGEST_REPLY
    if not is_brief or exchange.has_paste or scene.is_make_believe:
        return ""
    if scene.is_amid_work and not all(map(_only_keeps_books, scene.earlier)):
        return ""
    if not _only_keeps_books(exchange) or not (deed := deed_in(exchange.answer)):
        return ""
    if _SETS_A_RULE.search(said.text) or _OF_A_PART.search(said.text) or _OF_A_PART.match(exchange.answer):
        return ""
    if deed == "added" and _PUTS_OFF.search(said.text):
        return "changed"
    if order := _ORDER.match(said.text):
        # A bare "OK" also answers "stop with the emojis" and "make a note that …".
        names_an_entry = exchange.tools or any(each.search(said.text) for each in (OF_A_PLAN, OF_A_LIST, _PLAINLY))
        is_carried_out = deed == "agreed" and (names_an_entry or OF_A_PLAN.search(exchange.answer))
        return next(each for each in _ORDERS if order[each]) if is_carried_out else deed
    if only_agrees(said.text):
        return deed
    # "Check my inbox" calls for no change, so a reply that tells of one is reading something out.
    if is_question(said) or is_request(said) or "command" in said.opening:
        return deed if deed == "added" and not is_question(said) and OF_A_LIST.search(exchange.answer) else ""
    return deed


def _only_keeps_books(exchange: Exchange) -> bool:
    """Many agents reach the calendar through the shell, and then only the words show what the command was for."""
    words = f"{exchange.said.text} {exchange.answer}"
    is_of_an_entry = _NO_CODE.search(words)

    def keeps_books(call: Turn) -> bool:
        name = call.tool.lower()
        is_for_it = _KEEPS_ENTRIES.search(name) or _LIST_FILE.search(call.path) or is_of_an_entry and _RUNS.search(name)
        return not call.failed and bool(is_for_it or is_note_taking(call))

    return all(keeps_books(turn) for turn in exchange.replies if turn.role == "tool")
