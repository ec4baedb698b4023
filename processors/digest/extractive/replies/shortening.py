"""A reply in one line."""

import re
from itertools import dropwhile, takewhile

from processors.digest.extractive.replies.markdown import Entry, entries
from processors.items.similarity import topic
from processors.language.prose import clip, in_one_line
from processors.language.reading import read

_TELLING = re.compile(r"[\d`]")
_COLONS = (":", "：")
_COURTESY = re.compile(
    r"(?i)\b(?:(?:happy|glad) to help|i['’]m (?:so )?(?:glad|sorry to hear)|congratulations|you['’]re (?:very )?welcome"
    r"|(?:great|good|excellent) (?:question|idea|choice|point|thinking|catch)|you['’]re (?:absolutely )?right\W*$"
    r"|now i (?:have|see) (?:a|the) (?:complete|full|clear) picture|^(?:now )?let me (?!know)"
    r"|(?:great|wonderful|fantastic|excellent|exciting|lovely|delightful|amazing|fun|toll\w*|gerne?|genial)\b.*!$)"
)
_LEAD_IN = re.compile(r"(?i)here are (?:some|a few) \D*:$")
_NAMED = re.compile(r"(.{3,60}?)(?::| [-–—]) .{50}")
_COUNTS = re.compile(r" (?:\d+|[A-E])$")  # "Day 1" and "Option A" name nothing


def gist(answer: str, limit: int) -> str:
    """The opening statement, then as many as fit: the names of what is listed, figures, and then the rest."""
    found = list(dropwhile(lambda entry: len(entry.text) < 30 and not read(entry.text).content, entries(answer)))
    is_long = sum(len(entry.text) + 2 for entry in found) > limit
    found = _without_courtesies(found) or found if is_long else found
    texts, names = [entry.text for entry in found], _names(found) if is_long else {}
    telling = sorted(enumerate(texts), key=lambda entry: not _TELLING.search(entry[1]))
    kept, room = dict[int, str](), limit
    for place, text in [(0, names.get(0, texts[0])), *names.items(), *telling] if texts else ():
        cost = len(text) - len(kept[place]) if place in kept else len(text) + 2
        if cost <= room + 1 or not kept:
            kept[place], room = text, room - cost
    for place in sorted(kept, reverse=True)[:-1]:
        if kept[place].endswith(_COLONS) and kept.keys().isdisjoint(_under(place, found)):
            del kept[place]
    line = clip(in_one_line([kept[place] for place in sorted(kept)]).rstrip(":："), limit)
    return line if kept == dict(enumerate(texts)) or line.endswith("…") else f"{line} …"


def _under(heading: int, found: list[Entry]) -> list[int]:
    """The places of the entry or the list that follows it."""
    return [heading + 1, *takewhile(lambda place: found[place].is_listed, range(heading + 1, len(found)))]


def _without_courtesies(found: list[Entry]) -> list[Entry]:
    """Only those that open the reply. Further on, such words may be part of a draft."""
    rest = dropwhile(lambda entry: _COURTESY.search(entry.text) and not _TELLING.search(entry.text), found)
    return [entry for entry in rest if not _LEAD_IN.match(entry.text)]


def _names(found: list[Entry]) -> dict[int, str]:
    """Of a list that explains each of its points, by place. Six names tell more than one point in full."""
    listed = ((place, _NAMED.match(entry.text)) for place, entry in enumerate(found) if entry.is_listed)
    names = {place: match[1] for place, match in listed if match and topic(match[1]) and not _COUNTS.search(match[1])}
    return names if len(names) > 2 else {}
