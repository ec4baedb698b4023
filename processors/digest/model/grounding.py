"""Whether a model's statement rests on what was said: its values, its names, its dates and most of its words."""

import re
import unicodedata
from datetime import date

from processors.items.similarity import topic
from processors.language.reading import read

_TOKEN = re.compile(r"[A-Za-z0-9_~/\\.][A-Za-z0-9_~/\\.@:,+=#-]*")
_EXACT = re.compile(r"[\d_@/\\]|\w\.\w\w|[a-z][A-Z]")
_NOT_EXACT = frozenset({"and/or", "n/a", "he/she", "his/her", "yes/no", "w/"})
_QUANTITY = re.compile(r"(\d+(?:[.,:]\d+)*)(?:-?[a-z]+(?:-[a-z]+)*)?")  # 4, 1,200.50, 5mg, 4-year-old
_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_DATE = re.compile(r"(?:\b([^\W\d]+),? \(?)?(?<![\w./-])(\d{4}-\d\d-\d\d)(?![\w/-]|\.\w)", re.ASCII)
_NAME = re.compile(r"(?<=[\w,] )[\"“'(]?([^\W\d_a-z]\w+)")
_GERMAN = re.compile(r"\b(?:der|das|und|ist|eine?|nicht|für|mit|hat|heißt|von|im|bei|gegen|soll|wird)\b")
_WEEKDAYS = {
    name: number % 7
    for number, name in enumerate(
        ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
        + ["montag", "dienstag", "mittwoch", "donnerstag", "freitag", "samstag", "sonntag"]
    )
}
_SPAN_OF_TIME = re.compile(r"\b(?:days?|weeks?|fortnight|months?|may|tag|tage|wochen?|monat)|\d[./]\d|[天周月日]")
_STEM = 4
_REPORTING = {word[:_STEM] for word in ("user", "assistant", "wants", "asked", "prefers", "decided", "named", "nutzer")}
_FARTHEST_DAYS = 400


def exact_values(text: str) -> set[str]:
    """Its numbers, paths and identifiers, in lower case."""
    tokens = (token.rstrip(".,:-").lstrip(",") for token in _TOKEN.findall(unicodedata.normalize("NFKC", text)))
    exact = (token.casefold() for token in tokens if _EXACT.search(token))
    return {_THOUSANDS.sub("", token) for token in exact if token not in _NOT_EXACT and token.strip("/.")}


class Source:
    def __init__(self, text: str) -> None:
        self._text = _THOUSANDS.sub("", _fold(text))
        self._numbers = set(_NUMBER.findall(self._text))
        self._stems = _stems(text) | {word[:_STEM] for word in re.findall(r"\w+", self._text)}

    def plus(self, text: str) -> "Source":
        return Source(f"{self._text}\n{text}")

    def has_value(self, value: str) -> bool:
        if quantity := _QUANTITY.fullmatch(value):
            if value != quantity[1] and self._has_other_suffix(quantity[1], value):
                return False
            return quantity[1] in self._numbers
        return self._has_whole(value)

    def supports(self, statement: str, wording: "Source") -> bool:
        """Values and names must be here; most of the other words may come from `wording`."""
        stems = _stems(statement) - _REPORTING
        return (
            all(map(self.has_value, exact_values(statement)))
            and all(name[:_STEM] in self._stems or name in self._text for name in _names(statement))
            and 2 * len(stems & wording._stems) >= len(stems)
        )

    def _has_whole(self, value: str) -> bool:
        return bool(re.search(rf"(?<![a-z0-9]){re.escape(value)}(?![a-z0-9])", self._text))

    def _has_other_suffix(self, number: str, value: str) -> bool:
        """Seat 14c is not seat 14f, and 5mg is not 5ml."""
        suffixed = re.search(rf"(?<![\w.,:]){re.escape(number)}[a-z]", self._text)
        return bool(suffixed) and not self._has_whole(value)


def without_resolved_dates(statement: str, said: str, said_on: date) -> str:
    """The statement less each date that can have been worked out from `said`. Any other must be in the source."""
    speaks_of_time = read(said).has("day", "date") or bool(_SPAN_OF_TIME.search(said.casefold()))

    def resolved(match: re.Match[str]) -> str:
        try:
            day = date.fromisoformat(match[2])
        except ValueError:
            return match[0]
        is_near = day == said_on or (speaks_of_time and abs((day - said_on).days) <= _FARTHEST_DAYS)
        on_its_weekday = _WEEKDAYS.get((match[1] or "").casefold(), day.weekday()) == day.weekday()
        return (match[1] or "") if is_near and on_its_weekday else match[0]

    return _DATE.sub(resolved, statement)


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in topic(text)}


def _names(statement: str) -> list[str]:
    if _GERMAN.search(statement):
        return []  # every noun has a capital
    names = (_fold(name) for name in _NAME.findall(statement) if name[0].isupper())
    return [name for name in names if name[:_STEM] not in _REPORTING and not read(name).has("date")]
