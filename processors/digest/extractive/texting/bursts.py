"""Join the pieces of one message. They come as paragraphs, or as turns with at most a question between them."""

import re
from collections.abc import Sequence

from processors.digest.extractive.exchange import is_request
from processors.digest.extractive.texting import answers, slips
from processors.items.similarity import topic
from processors.language.dates.words import weekdays
from processors.language.reading import PICTURE, read
from processors.turns import HOUR, MINUTE, Turn

_AT_ONCE = 2 * MINUTE
_SHORT, _LONGEST_FRAGMENT = 300, 60  # characters
_LIMITS_IT = re.compile(r"(?:unless|except|außer|sauf|salvo) ")
_GOES_ON = re.compile(
    r"(?:on|at|by(?! the way)|to(?! do\b)|for|with|from|until|before|um|bis|für|a las|hasta|à) |(?:is|are) \S*\d"
)
_HOUR_ALONE = re.compile(
    r"(?i)\b(?:(?:at|um|a las|à) \d\d?(?:[:.h]\d\d)?(?: ?[ap]m| uhr)?|\d\d?(?::\d\d)? ?[ap]m)\b\.?"
)
_NAMES_A_MATTER = re.compile(r"(?i)(?:about|re|regarding|wegen|sobre) (?!to )[^.!?]*$")
_OF_ITS_OWN = ("self", "command", "request", "question", "safety")


def knitted(turns: Sequence[Turn]) -> list[Turn]:
    """A joined message has the id and the time of its last piece, which the reply follows."""
    found: list[Turn] = []
    for turn in turns:
        if turn.role == "user":
            turn = _with_paragraphs_joined(turn)
            if found and _follows_at_once(found[-1], turn) and (text := _joined(found[-1].text, turn.text)):
                turn = turn._replace(text=text)
                found.pop()
            if _is_asked_for(turn, *found[-2:]) or _adds_the_hour(turn, *found[-2:]):
                turn = turn._replace(text=answers.completed(found[-2].text, turn.text, turn.at))
                del found[-2:]
        found.append(turn)
    return found


def _is_asked_for(turn: Turn, *before: Turn) -> bool:
    if [each.role for each in before] != ["user", "assistant"] or turn.at - before[0].at > 3 * HOUR:
        return False
    message, question = before
    is_short = 0 < len(message.text) <= _SHORT
    return is_short and message.sender == turn.sender and answers.completes(message.text, question.text, turn.text)


def _adds_the_hour(turn: Turn, *before: Turn) -> bool:
    """A quick gateway answers "vet on wednesday" before "at 9:30" has been typed."""
    if not _HOUR_ALONE.fullmatch(turn.text) or [each.role for each in before] != ["user", "assistant"]:
        return False
    message, reply = before
    is_brief = max(len(message.text), len(reply.text)) <= _LONGEST_FRAGMENT and "?" not in message.text + reply.text
    has_day = answers.names_a_day(message.text)
    return is_brief and has_day and _follows_at_once(message, turn) and not _HOUR_ALONE.search(message.text)


def _follows_at_once(last: Turn, turn: Turn) -> bool:
    return (last.role, last.sender) == ("user", turn.sender) and turn.at - last.at < _AT_ONCE


def _with_paragraphs_joined(turn: Turn) -> Turn:
    if len(turn.text) > _SHORT or "\n\n" not in turn.text or "\n" in turn.text.replace("\n\n", ""):
        return turn
    first, *rest = turn.text.split("\n\n")
    kept = [first]
    for piece in rest:
        kept[-1:] = [text] if (text := _joined(kept[-1], piece)) else [kept[-1], piece]
    return turn._replace(text="\n\n".join(kept))


def _joined(first: str, second: str) -> str:
    """Empty if each stands by itself."""
    if not first or not second or len(first) > _SHORT or "\n" in first:
        return ""
    if PICTURE.fullmatch(first):
        return f"{first}\n{second}"
    if second.startswith(first):  # it was sent too early, and then again
        return second
    if "\n" in second or len(second) > _SHORT:  # a paste, after the words that say what to do with it
        return f"{first}\n\n{second}" if first.endswith((":", "：")) or "this" in read(first).units else ""
    if right := slips.corrected(first, second):
        return right[0]
    if len(second) > _LONGEST_FRAGMENT or first.endswith((":", "：")) or second.endswith(("?", "？")):
        return ""
    words = read(second)
    is_fragment = _GOES_ON.match(second) and len(words.units) <= 5 and not words.has("self") or _LIMITS_IT.match(second)
    is_a_day = bool(weekdays(second)) or words.has("day")
    is_a_value = not topic(second) and not slips.is_marked(second) and (words.exact or is_a_day)
    if words.has("henceforth") or is_a_day and weekdays(first) and not slips.is_marked(second):
        return ""
    if is_fragment or is_a_value:
        return f"{first} {second}"
    is_order = is_request(opening := read(first)) or "command" in opening.opening and len(opening.units) <= 3
    is_detail = is_order and len(words.units) <= 4 and not (is_a_day or words.has(*_OF_ITS_OWN))
    is_its_matter = "back" in words.opening or _NAMES_A_MATTER.match(first) and not words.has("self")
    is_slip = slips.is_marked(second) and ("*" in second or not topic(second))
    return f"{first}{'' if first[-1] in '.!?' else ','} {second}" if is_detail or is_its_matter or is_slip else ""
