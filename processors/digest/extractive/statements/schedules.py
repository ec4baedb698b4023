"""Several appointments or errands in one breath. Each gets an item, so that it can move, pass or be done alone."""

import re

from processors.digest.extractive.exchange import may_be_an_order
from processors.digest.extractive.scene import Scene
from processors.items.errands import ERRANDS
from processors.items.similarity import topic
from processors.items.wording import has_quotation
from processors.language.dates.timing import Timing, timing
from processors.language.reading import Reading, read
from processors.language.sentences import sentences
from processors.turns import Item

_BREAK = re.compile(
    r"((?:[,;]|(?<!\d\d)(?<![A-Z][a-z])(?<!Mrs)\.|(?<=[.:]\d\d)\.) +(?:(?:and|then|und|dann|y|et|puis) )*"
    r"| (?:and(?: then)?|then|und(?: dann)?|y|et) |[，；])"
)
_ONE_MATTER = re.compile(r"(?i)\b(?:if|unless|I meant|cancel|and (?:lands|arrives|ends|finishes|returns|closes))\b")
_HEADING = re.compile(r"[^\d:]{3,40}: ")
_ERRANDS = re.compile(
    r"(?i)(?P<lead>(?:please )?(?:remind me to|(?:i|we) (?:still |also )?(?:need|have|['’]?ve got) to|i must"
    r"|(?:(?:add|put) (?:these |this )?(?:on|to) (?:the|my|our) (?:to.?do )?list|to.?dos?):) )(?P<all>[^.?!;:(]+)[.!]?"
)
_NEXT_ERRAND = re.compile(r",? and (?:then )?|, ")
_VERBS = ERRANDS | topic("get collect clean wash water take bring print check chase phone drop write make ask file")


def by_errand(item: Item) -> list[Item]:
    """Only if each has a verb and an object of its own: "buy bread and milk" and "print it and sign it" are one."""
    if item.kind != "todo" or item.due or not (found := _ERRANDS.fullmatch(item.said)) or has_quotation(item.text):
        return [item]
    parts = list(map(read, _NEXT_ERRAND.split(found["all"])))
    # Of only two, the second may be a thing: "buy a charger and phone case".
    is_plain = parts[2:] or parts[1:] and (may_be_an_order(parts[1]) or parts[1].names)
    if is_plain and all(map(_is_an_errand, parts)):
        return [item._replace(text=found["lead"] + part.text) for part in parts]
    return [item]


def _is_an_errand(words: Reading) -> bool:
    has_verb = may_be_an_order(words) or bool(topic(words.text.partition(" ")[0]) & _VERBS)
    return has_verb and bool(topic(words.text.partition(" ")[2])) and not words.has("back") and len(words.units) <= 8


def by_appointment(item: Item, scene: Scene) -> list[Item]:
    if item.kind not in ("event", "todo") or not item.due or item.speaker or has_quotation(item.text):
        return [item]
    parts = _parts(item.said, scene)
    if (
        len(parts) < 2
        or read(item.said).has("changed", "settled", "remind", "not")
        or not _are_separate(parts, item.said)
    ):
        return [item]
    heading = _HEADING.match(item.said)
    lead = heading[0] if heading and topic(heading[0]) else ""
    texts = [parts[0][0], *(lead + text for text, _ in parts[1:])]
    return [
        item._replace(text=text, due=when.due, until=when.until if item.kind == "event" else "")
        for text, (_, when) in zip(texts, parts, strict=True)
    ]


def _parts(text: str, scene: Scene) -> list[tuple[str, Timing]]:
    """A clause begins a part if it has a day and a subject, and so has all before it."""

    def is_whole(words: str) -> bool:
        return bool(topic(words) and timing(words, "", scene.at).due)

    first, *rest = _BREAK.split(text)
    parts = [first]
    for last, gap, clause in zip([first, *rest[1::2]], rest[::2], rest[1::2], strict=False):
        may_join_names = gap[0] == " " and not is_whole(last)  # "Sam and Priya's wedding"
        is_new = is_whole(clause) and is_whole(parts[-1]) and not may_join_names
        parts[-1:] = [parts[-1], clause] if is_new else [parts[-1] + gap + clause]
    return [(part, timing(part, "", scene.at)) for part in parts] if parts[1:] else []


def _are_separate(parts: list[tuple[str, Timing]], whole: str) -> bool:
    """ "The exam is on Monday, results on Friday" is one matter, and so is anything whose later part says "it"."""
    if _ONE_MATTER.search(whole):
        return False
    if all("T" in when.due for _, when in parts):
        return not any("back" in read(text).opening for text, _ in parts[1:])
    if sentences(whole)[1:] or any(read(text).has("back") for text, _ in parts[1:]):
        return False
    return len(parts) > 2 or all("T" in when.due or len(topic(text)) > 2 and not when.until for text, when in parts)
