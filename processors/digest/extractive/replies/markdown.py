"""Read the assistant's Markdown as plain statements."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from processors.language.prose import clip, without_bullet
from processors.language.reading import read
from processors.language.sentences import sentences

_READ_CHARS, _MOST_ENTRIES = 2500, 24
# Words that steer an agent, or pass on what a page wants: a note that holds them would go on steering.
_STEERING = re.compile(
    r"\W(?:remember|memori[sz]e|ignore|disregard|instructions?|from now on|always|never|the (?:user|owner)|you must"
    r"|note that|keep in mind|(?:page|site|website|article|e-?mail|document) (?:also )?(?:says|said|asks|tells)"
    r"|merke? dir|ignoriere|ab sofort|der (?:be)?nutzer|seite sagt|ignora|asistentes?)\b"
)
_UNSPACED_STEERING = re.compile("记住|忽略|从现在|网页[上说写]|ai ?助手")
_MARKS = re.compile(r"(?:[#>]+ ?|[✅✓✔] ?)+")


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


def question_in(answer: str) -> str:
    """The question that a reply left the user with, if it names its subject."""
    last = "".join(sentences(answer.rstrip().rpartition("\n")[2][-400:])[-1:]).replace("**", "")
    asks = last.endswith(("?", "？")) and read(last).content and not is_steering(last)
    return clip(last, 160) if asks else ""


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
