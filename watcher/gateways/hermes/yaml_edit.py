"""Add or remove one entry of a list in YAML text, and leave every other byte. The caller checks the result."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

import yaml
from yaml import MappingNode, Node, SequenceNode


class Edit(NamedTuple):
    start: int
    end: int
    text: str

    def applied_to(self, document: str) -> str:
        return document[: self.start] + self.text + document[self.end :]


def insertion(document: str, path: Sequence[str], entry: object) -> Edit:
    """Put `entry` first in the list at `path`, creating what is missing. New text is in flow style, on one line."""
    newline = "\r\n" if "\r\n" in document else "\n"
    node, missing = _deepest(document, path)
    value: object = [entry]
    for key in reversed(missing[1:]):
        value = {key: value}
    if len(missing) == len(path) and not _is_flow(node):
        return _at_the_end(document, node, f"{missing[0]}: {_flow(value)}", newline)
    assert node is not None
    if not isinstance(node, MappingNode | SequenceNode):
        space = " " if node.start_mark.index == node.end_mark.index else ""
        return Edit(
            node.start_mark.index, node.end_mark.index, space + _flow({missing[0]: value} if missing else value)
        )
    text = f"{missing[0]}: {_flow(value)}" if missing else _flow(entry)
    if node.flow_style:
        place = document.index("{" if isinstance(node, MappingNode) else "[", node.start_mark.index) + 1
        return Edit(place, place, f"{text}, " if node.value else text)
    first = node.value[0]
    place = first[0].start_mark.index if isinstance(node, MappingNode) else _dash_before(document, first)
    return Edit(place, place, ("" if missing else "- ") + text + newline + " " * _column(document, place))


def removal(document: str, path: Sequence[str], index: int) -> Edit:
    node, _ = _deepest(document, path)
    assert node is not None
    entry = node.value[index]
    end = _end_of(entry)
    if _is_flow(node):
        comma = re.compile(r"\s*,[ \t]*").match(document, end)
        return Edit(entry.start_mark.index, comma.end() if comma else end, "")
    dash = _dash_before(document, entry)
    line_end = document.find("\n", end - 1) + 1 or len(document)
    return Edit(dash - _column(document, dash), line_end, "")


def _deepest(document: str, path: Sequence[str]) -> tuple[Node | None, Sequence[str]]:
    """The last node on the path that exists, and the keys that do not."""
    node = yaml.compose(document, yaml.SafeLoader)
    for depth, name in enumerate(path):
        found = [value for key, value in node.value if key.value == name] if isinstance(node, MappingNode) else []
        if not found:
            return node, path[depth:]
        node = found[-1]
    return node, ()


def _at_the_end(document: str, root: Node | None, line: str, newline: str) -> Edit:
    indent = " " * root.start_mark.column if isinstance(root, MappingNode) else ""
    place = root.end_mark.index if isinstance(root, MappingNode) else len(document)
    is_line_start = document[:place].lstrip("\ufeff")[-1:] in ("", "\n")
    return Edit(place, place, newline * (not is_line_start) + indent + line + newline)


def _is_flow(node: Node | None) -> bool:
    return isinstance(node, MappingNode | SequenceNode) and bool(node.flow_style)


def _flow(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _dash_before(document: str, entry: Node) -> int:
    dashes = re.finditer(r"^[ \t]*-(?=\s)", document[: entry.start_mark.index], re.MULTILINE)
    return max((dash.end() - 1 for dash in dashes), default=0)


def _column(document: str, place: int) -> int:
    return place - document.rfind("\n", 0, place) - 1


def _end_of(node: Node) -> int:
    """A block mapping's own end mark lies beyond the comments that follow it."""
    if isinstance(node, MappingNode) and not node.flow_style:
        return _end_of(node.value[-1][1])
    return int(node.end_mark.index)
