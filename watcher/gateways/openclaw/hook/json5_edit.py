"""Change single keys in valid JSON5 text and leave every other character alone.

Removing a key that `assign` added gives back the text as it was.
"""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import pyjson5

_BLANK = r"[\s\ufeff]"
_COMMENT = r"//[^\r\n\u2028\u2029]*|/\*.*?\*/"
_TOKEN = re.compile(
    rf"""(?:{_BLANK}|{_COMMENT})*+("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|[{{}}\[\]:,]|[^\s\ufeff{{}}\[\]:,/]+)""", re.S
)
_REST_OF_LINE = re.compile(r"(?:[ \t]|//[^\r\n\u2028\u2029]*|/\*(?:(?!\*/).)*\*/)*+(?=(\r?\n))")


class Member(NamedTuple):
    key: str
    start: int
    value_start: int
    value_end: int
    comma: int | None


def assign(text: str, path: Sequence[str], value: Any) -> str:
    """Set the value at `path`, adding the objects on the way that are missing."""
    opening, found = _descend(text, path)
    for key in reversed(path[len(found) + 1 :]):
        value = {key: value}
    if len(found) == len(path):
        return text[: found[-1].value_start] + json.dumps(value) + text[found[-1].value_end :]
    return _insert(text, opening, path[len(found)], value)


def remove(text: str, path: Sequence[str]) -> str:
    """Take the key at `path` out, if it is there."""
    opening, found = _descend(text, path)
    if len(found) < len(path):
        return text
    member, siblings = found[-1], _members(text, opening)
    if member.comma is not None:
        text = text[: member.comma] + text[member.comma + 1 :]
    before, after = text[: member.start], text[member.value_end :]
    # Joining the lines could put what follows into a comment.
    joinable = re.match(r"[ \t]*\r?\n", after) or "\n" not in before[len(before.rstrip()) :]
    text = (_without_lead(before) if joinable else before) + after
    if member.comma is None and len(siblings) > 1 and (comma := siblings[-2].comma) is not None:
        text = text[:comma] + text[comma + 1 :]
    return text


def add_item(text: str, path: Sequence[str], item: str) -> str:
    place = _list_at(text, path) + 1
    return f"{text[:place]}{json.dumps(item)},{text[place:]}"


def remove_item(text: str, path: Sequence[str], item: str) -> str:
    """One comma goes with it: the one after it, or else the one before."""
    before = _token(text, _list_at(text, path))
    while (token := _token(text, before.end()))[1] != "]":
        end = _value_end(text, token)
        after = _token(text, end)
        if pyjson5.decode(text[token.start(1) : end]) == item:
            comma = after if after[1] == "," else before
            for start, stop in sorted([(token.start(1), end), comma.span(1)], reverse=True):
                text = text[:start] + text[stop:]
            return text
        if after[1] != ",":
            break
        before = after
    raise ValueError("the item is in an included file")


def _list_at(text: str, path: Sequence[str]) -> int:
    _, found = _descend(text, path)
    if len(found) < len(path) or text[found[-1].value_start] != "[":
        raise ValueError("the list is in an included file")
    return found[-1].value_start


def _without_lead(before: str) -> str:
    unindented = before.rstrip(" \t")
    return unindented[:-1].removesuffix("\r") if unindented.endswith("\n") else before.removesuffix(" ")


def _descend(text: str, path: Sequence[str]) -> tuple[int, list[Member]]:
    """The members along `path` that exist, and the brace of the last object that was searched."""
    opening = _token(text, 0).start(1)
    found: list[Member] = []
    for key in path:
        if found:
            opening = found[-1].value_start
        # Of repeated keys, the last counts.
        member = {member.key: member for member in _members(text, opening)}.get(key)
        if member is None:
            break
        found.append(member)
    return opening, found


def _members(text: str, opening: int) -> list[Member]:
    if text[opening] != "{":
        raise ValueError("a value on the way is not an object")
    members, key = [], _token(text, opening + 1)
    while key[1] != "}":
        value = _token(text, _token(text, key.end()).end())
        end = _value_end(text, value)
        following = _token(text, end)
        comma = following.start(1) if following[1] == "," else None
        (name,) = pyjson5.decode(f"{{{key[1]}:0}}")
        members.append(Member(name, key.start(1), value.start(1), end, comma))
        key = following if comma is None else _token(text, following.end())
    return members


def _value_end(text: str, token: re.Match[str]) -> int:
    nesting = 0
    while nesting := nesting + (token[1] in ("{", "[")) - (token[1] in ("}", "]")):
        token = _token(text, token.end())
    return token.end()


def _token(text: str, position: int) -> re.Match[str]:
    if token := _TOKEN.match(text, position):
        return token
    raise ValueError("the text ends early")


def _insert(text: str, opening: int, key: str, value: Any) -> str:
    """The new member goes first, where no other member's comma has to change."""
    members = _members(text, opening)
    comma = "," if members else ""
    line = _REST_OF_LINE.match(text, opening + 1)
    if line is None:
        return f"{text[: opening + 1]} {json.dumps(key)}: {json.dumps(value)}{comma}{text[opening + 1 :]}"
    outer = _indent_at(text, opening)
    inner = _indent_at(text, members[0].start) if members else outer + "  "
    step = inner.removeprefix(outer) or "  "
    member = f"\n{json.dumps(key)}: {json.dumps(value, indent=step)}{comma}".replace("\n", line[1] + inner)
    return text[: line.end()] + member + text[line.end() :]


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]
