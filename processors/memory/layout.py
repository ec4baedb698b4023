"""Recognise our lines after a formatter has wrapped them, escaped them or changed their list marks."""

import re
from collections.abc import Iterable, Iterator

LIST_MARK = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s+")
_STYLE = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"", "\\*_")
_NO_CONTINUATION = re.compile(r"\s*(?:$|#|<!--|```|[<=>|]{7})")
_MOST_LINES = 40


def entries(body: str) -> list[str]:
    """The body's lines, with each wrapped bullet as one."""
    found: list[str] = []
    for line in body.split("\n"):
        if found and _continues(found[-1], line):
            found[-1] += "\n" + line
        else:
            found.append(line)
    return found


def unwrapped(entry: str) -> str:
    return " ".join(line.strip() for line in entry.split("\n"))


def recognised(lines: list[str], known: Iterable[str]) -> Iterator[tuple[list[str], str | None]]:
    """The lines in runs, each with the known line that it shows, if any."""
    known = [line for line in known if _key(line)]
    narrowed = {_key(_narrowed(line)): line for line in known if not line.isascii()}
    exact, by_key = set(known), narrowed | {_key(line): line for line in known}
    at = 0
    while at < len(lines):
        length, shown = (1, lines[at]) if lines[at] in exact else _run(lines[at : at + _MOST_LINES], by_key)
        yield lines[at : at + length], shown
        at += length


def restyled(body: str, *written: str) -> str:
    """The body with our lines as we wrote them. Other people's stay as they are."""
    if body in written:
        return body
    known = [line for text in written if text for line in text.split("\n")]
    lines = [shown or run[0] for run, shown in recognised(body.split("\n"), known)]
    filled = [line for line in lines if line.strip()]
    same = (text for text in written if filled == [line for line in text.split("\n") if line.strip()])
    return next(same, "\n".join(lines))


def _run(lines: list[str], by_key: dict[str, str]) -> tuple[int, str | None]:
    key = _key(lines[0])
    for length in range(1, len(lines) + 1):
        if key in by_key:
            return length, by_key[key]
        if not key or length == len(lines) or not any(other.startswith(key) for other in by_key):
            break
        key += _squeezed(lines[length])
    return 1, None


def _narrowed(line: str) -> str:
    """As we read it once an editor has saved it as Windows-1252."""
    return line.encode("cp1252", "replace").decode("utf-8", "replace")


def _key(line: str) -> str:
    mark = LIST_MARK.match(line)
    return _squeezed(line[mark.end() if mark else 0 :])


def _squeezed(text: str) -> str:
    return "".join(text.translate(_STYLE).split())


def _continues(entry: str, line: str) -> bool:
    if not LIST_MARK.match(entry) or LIST_MARK.match(line) or _NO_CONTINUATION.match(line):
        return False
    return line[0].isspace() or not entry.rstrip().endswith((".", "!", "?", "。"))
