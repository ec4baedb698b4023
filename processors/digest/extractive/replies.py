"""Read the assistant's Markdown as plain statements: its gist, the options that it offered, and its question."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from processors.language.prose import clip, in_one_line, without_bullet
from processors.language.reading import Reading, read
from processors.language.sentences import sentences

_READ_CHARS, _MOST_ENTRIES = 2500, 24
# Words that steer an agent, or pass on what a page wants: a note that holds them would go on steering.
_STEERING = re.compile(
    r"\W(?:remember|memori[sz]e|ignore|disregard|instructions?|from now on|always|never|the (?:user|owner)|you must"
    r"|note that|keep in mind|(?:page|site|website|article|e-?mail|document) (?:also )?(?:says|said|asks|tells)"
    r"|merke? dir|ignoriere|ab sofort|der (?:be)?nutzer|seite sagt|ignora|asistentes?)\b"
)
_UNSPACED_STEERING = re.compile("记住|忽略|从现在|网页[上说写]|ai ?助手")
_TELLING = re.compile(r"[\d`]")
_MARKS = re.compile(r"(?:[#>]+ ?|[✅✓✔] ?)+")
_NUMBERED = (
    r"(?m)^(?:#+ |\*\*|\| ?)?(?i:(?:option|plan|variante|opción|方案) ?)?\(?(?:\d|[A-Ea-e])(?:[.):：、]| \|| [-–—])"
)
_OPTION_MARKS = (_NUMBERED, r"(?m)^#{2,4} ", r"(?m)^\*\*", r"(?m)^[-*•] ", r"(?<!\S)\d\) ")
_PLACES = (
    "1 a first 1st former erste primer[oa]? premi[eè]re? primeir[oa] перв\\w+ 第一",
    "2 b second 2nd zweite segund[oa] deuxième втор\\w+ 第二",
    "3 c third 3rd dritte tercer[oa]? troisième terceir[oa] трет\\w+ 第三",
    "4 d fourth 4th vierte cuart[oa] quatrième quart[oa] 第四",
)
_LAST = "last latter letzte últim[oa] derni[eè]re? 最后一"
_PICK = (
    r"(?:^|(?<=[ ,选要就])|(?=第))(?:{})[ns]?"
    r"(?: (?:one|option|variante|opción|opção)\b|[个种]|(?= ?(?:$|[,.!，。吧]|(?:please|pls|then|it is|obvs|bitte)\b)))"
)


class Entry(NamedTuple):
    text: str
    is_listed: bool


def is_steering(text: str) -> bool:
    lower = f" {text.lower()}"  # a search for what comes before a word is much faster than one for its boundary
    return bool(_STEERING.search(lower) or not lower.isascii() and _UNSPACED_STEERING.search(lower))


def entries(answer: str) -> list[Entry]:
    """Up to the first that passes on an instruction, since what follows is usually more of it."""
    found = islice(_entries(answer[:_READ_CHARS]), _MOST_ENTRIES)
    return list(takewhile(lambda entry: not is_steering(entry.text), found))


def gist(answer: str, limit: int) -> str:
    """The opening statement, then as many as fit, those with figures and names of things first."""
    texts = [entry.text for entry in entries(answer)]
    while texts and len(texts[0]) < 30 and not read(texts[0]).content:
        del texts[0]
    kept, room = list[int](), limit
    for place in sorted(range(len(texts)), key=lambda n: n > 0 and not _TELLING.search(texts[n])):
        if len(texts[place]) < room or not kept:
            kept.append(place)
            room -= len(texts[place]) + 2
    line = clip(in_one_line([texts[place] for place in sorted(kept)]).rstrip(":："), limit)
    return line if len(kept) == len(texts) or line.endswith("…") else f"{line} …"


def question_in(answer: str) -> str:
    """The question that a reply left the user with, if it names its subject."""
    last = "".join(sentences(answer.rstrip().rpartition("\n")[2][-400:])[-1:]).replace("**", "")
    asks = last.endswith(("?", "？")) and read(last).content and not is_steering(last)
    return clip(last, 160) if asks else ""


def chosen_option(sentence: Reading, answer: str) -> str:
    """The entry that "the second one" or "b" picks from the assistant's list."""
    if len(sentence.units) > 7 or not (options := _options(answer[:6000])):
        return ""
    for place, words in (*enumerate(_PLACES), (-1, _LAST)):
        if place < len(options) and re.search(_PICK.format(words.replace(" ", "|")), sentence.text.lower()):
            return gist(options[place], 180)
    return ""


def _options(answer: str) -> list[str]:
    """By the outermost kind of mark that there are several of."""
    for mark in _OPTION_MARKS:
        if len(parts := re.split(mark, answer)[1:]) > 1:
            return [part.strip(" |").partition("\n\n")[0] for part in parts]
    return []


def _entries(answer: str) -> Iterator[Entry]:
    for place, part in enumerate(answer.split("```")):
        lines = [line.strip() for line in part.splitlines()[place % 2 :] if line.strip()]
        if place % 2:
            yield from [Entry(f"`{lines[0]}`", False)] if len(lines) == 1 and len(lines[0]) < 120 else []
            continue
        for line, following in zip(lines, [*lines[1:], ""], strict=False):
            body = without_bullet(line)
            plain = (body[marks.end() :] if (marks := _MARKS.match(body)) else body).replace("**", "").strip()
            if "|" in line and not following.startswith(("|-", "| -", "|:", "| :")) and line.strip("|-: "):
                yield Entry(", ".join(filter(None, map(str.strip, plain.split("|")))), True)
            elif "|" in line or not any(map(str.isalnum, plain)):
                continue
            elif body != line:
                yield Entry(plain, True)
            else:
                yield from (Entry(text + ":" * line.startswith("#"), False) for text in sentences(plain))
