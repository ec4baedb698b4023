"""Put a bare correction such as "*4pm" or "sorry, friday" into the words that it corrects."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from processors.digest.extractive.exchange import Exchange
from processors.digest.extractive.scene import Scene
from processors.items.similarity import topic
from processors.items.wording import CORRECTS
from processors.language.dates import mentions
from processors.language.dates.timing import timing
from processors.language.dates.words import names_a_habit, weekdays
from processors.language.prose import MAX_LINE
from processors.language.sentences import sentences
from processors.turns import ASIDE, MINUTE, STANDING_KINDS, Item

_SOON = 10 * MINUTE
_LONGEST = 50  # characters
_STARRED = re.compile(r"\*(?=[^\s*][^*]*$)|(?<=[^\s*])\*(?!\S)")
_EXCUSES = (
    r"\b(?:sorry|oops|whoops|no(?=[,.!]| wait| it)|nope|wait(?! \d)|actually|typo|correction|i meant?"
    r"|make (?:it|that)|nein|nee|doch|quatsch|ich meinte?|perdón|perdona|digo|non|pardon|não|desculpa)\b"
    r"|说错了|不对|不是[，,]|改成"
)
_MARKED = re.compile(rf"(?i)\W*(?:{_EXCUSES})")
_PADDING = re.compile(
    rf"(?i){_EXCUSES}|\b(?:it['’]?s|the|on|at|am|um|el|le|a las?|à|lol|autocorrect|instead)\b(?<!\d am)|是"
)
_TOKEN = re.compile(
    r"(?i)(?P<day>(?:周|星期)[一二三四五六日天]|\b(?:today|tomorrow)\b)"
    r"|(?<![\w.,:/-])(?:(?P<clock>\d\d?(?:(?:[:.]\d\d)? ?(?:[ap]m|uhr)|h(?:\d\d)?|:\d\d))"
    r"|(?P<date>\d\d?(?:st|nd|rd|th))|(?P<number>\d+(?:[.,/-]\d+)*))(?![\w:/-]|[.,]\d)"
    r"|(?P<word>(?:(?![周星])[^\W_]|-(?=\w))+)"
)
_HALF_OF_DAY = re.compile(r"(?i) ?(?:[ap]m|uhr)$")
_ANY_DAY = datetime(2001, 1, 1, tzinfo=UTC)
_SPELLED = re.compile(r"(?i)\b(?:two|three|four|five|six|seven|eight|nine|ten)\b")
_OTHER_HALF = str.maketrans("apAP", "paPA")
_DIGITS = re.compile(r"\d+")
_ALIKE = 0.65


class _Token(NamedTuple):
    kind: str
    text: str
    start: int


def is_marked(text: str) -> bool:
    """Whether these few words say that they correct something."""
    if len(text) > _LONGEST or "?" in text:
        return False
    return len(_STARRED.findall(text)) == text.count("*") == 1 or bool(_MARKED.match(text))


def corrected(text: str, correction: str) -> tuple[str, str] | None:
    """The text put right, and what was wrong in it. None unless each new word has just one like it there."""
    if not is_marked(correction):
        return None
    wrong = []
    for new in _tokens(_PADDING.sub(" ", correction)):
        if not (old := _like(new, _tokens(text), "*" in correction)) or _is_half_a_date(old, text):
            return None
        right = new.text + (_ending(old.text, new.text) if old.kind == "clock" and new.text[-1].isdigit() else "")
        text = text[: old.start] + right + text[old.start + len(old.text) :]
        wrong.append(old.text)
    return (text, " ".join(wrong)) if wrong else None


def put_right(said_before: Sequence[Item], scene: Scene) -> list[Item]:
    """The item of the message before, as this one corrects it after a reply. It keeps its kind and weight."""
    before, message = scene.previous, scene.message
    if not (before and before.message and is_marked(message.text)) or before.looked_outside or scene.question:
        return []
    if message.at - before.message.at > _SOON or message.sender != before.message.sender or tells_more(before):
        return []
    told = (item for item in said_before if item.kind in STANDING_KINDS and item.weight > ASIDE and not item.speaker)
    found = [(item, right) for item in told if (right := corrected(item.said.partition(CORRECTS)[0], message.text))]
    if len(found) != 1:
        return []
    [(old, (text, wrong))] = found
    new = old._replace(text=f"{text}{CORRECTS}{wrong})", at=message.at, turn=message.id, supersedes=old.id)
    if old.due:
        when = timing(text, scene.restatement, scene.at)
        new = new._replace(due=when.due, until=when.until if old.kind == "event" else "")
    return [new] if len(new.text) <= MAX_LINE and bool(new.due) == bool(old.due) else []


def _ending(old: str, new: str) -> str:
    """For an hour that comes without one. After "11am", a "2" is in the afternoon."""
    if not (ending := _HALF_OF_DAY.search(old)) or "m" not in ending[0].lower():
        return ending[0] if ending else ""
    was, hour = (int(_DIGITS.findall(text)[0]) for text in (old, new))
    is_across_noon = abs(was % 12 - hour % 12) > 6
    return "" if hour > 12 or new[0] == "0" else ending[0].translate(_OTHER_HALF) if is_across_noon else ending[0]


def tells_more(before: Exchange) -> bool:
    """Then it may be the reply that is corrected."""
    own, days = topic(before.said.text), weekdays(before.said.text)
    has_other_day = bool(days and weekdays(before.answer) - days)
    return has_other_day or any(
        _DIGITS.search(each) and len(topic(each) - own) > 1 for each in sentences(before.answer)
    )


def _tokens(text: str) -> list[_Token]:
    found = ((match.lastgroup or "", match[0], match.start()) for match in _TOKEN.finditer(text))
    return [_Token("day" if kind == "word" and weekdays(word) else kind, word, start) for kind, word, start in found]


def _is_half_a_date(token: _Token, text: str) -> bool:
    """The rest of "Thursday the 10th", "next Thursday" or "on Thursdays" would be left wrong."""
    kinds = {each.kind for each in _tokens(text)}
    if token.kind == "clock" or "day" not in kinds:
        return False
    is_dated = "date" in kinds or any(not date.is_relative for date in mentions(text, _ANY_DAY, "future"))
    return is_dated or token.kind == "day" and (names_a_habit(text) or text[: token.start].endswith("next "))


def _like(new: _Token, olds: Sequence[_Token], is_starred: bool) -> _Token | None:
    from difflib import get_close_matches

    same = [old for old in olds if old.kind == new.kind]
    # "3" may be meant for "5mg" or for "6pm".
    figures = [old for old in olds if _DIGITS.search(old.text) or _SPELLED.match(old.text)]
    if new.kind == "number" and len(new.text) <= 2 and [old.kind for old in figures] == ["clock"]:
        same = figures
    elif new.kind == "word" or new.kind == "number" and len(figures) > 1:
        close = get_close_matches(new.text.lower(), [old.text.lower() for old in same], 2, _ALIKE)
        same = [old for old in same if old.text.lower() in close and (is_starred or new.kind == "number")]
    same = [old for old in same if old.kind != "number" or abs(len(old.text) - len(new.text)) <= 1]
    return same[0] if len(same) == 1 and same[0].text.lower() != new.text.lower() else None
