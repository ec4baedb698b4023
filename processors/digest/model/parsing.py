"""Find the entries in a model's answer. None of their fields can be trusted to have its type."""

import json
import re
from collections.abc import Sequence
from typing import Any

Entry = dict[str, Any]

_OPENING = re.compile(r'\{\s*"items"\s*:')
_REPEATS_OF_A_LOOP = 5
_MOST_DRAFTS = 5


class BadAnswer(Exception):
    """Says what is wrong, and quotes nothing."""

    def __init__(self, problem: str, refusals: Sequence[str] = ()) -> None:
        super().__init__(problem)
        self.refusals = refusals


def entries_of(answer: str, key: str = "text") -> list[Entry]:
    """`key` names the field in which entries differ, unless the model is stuck."""
    answer = answer.rpartition("</think>")[2]
    if not answer.strip():
        raise BadAnswer("its answer is empty")
    entries = _last_list(answer)
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise BadAnswer("its answer is not the JSON that was asked for")
    distinct = len({str(entry.get(key)) for entry in entries})
    if len(entries) - distinct >= max(_REPEATS_OF_A_LOOP, distinct):
        raise BadAnswer("its answer goes round in a loop")
    return entries


def _last_list(answer: str) -> object:
    """A model that thinks aloud may quote the prompt's empty answer, or try out a draft, before it gives its own."""
    found, is_broken = [], False
    for opening in list(_OPENING.finditer(answer))[-_MOST_DRAFTS:]:
        try:
            found.append(json.JSONDecoder(strict=False).raw_decode(answer, opening.start())[0]["items"])
            is_broken = is_broken and not found[-1]
        except (ValueError, RecursionError):
            is_broken = True
    if is_broken:
        raise BadAnswer("its answer is cut off, or is not valid JSON")
    return next(filter(None, reversed(found)), found[-1] if found else None)


def text_of(entry: Entry, field: str = "text") -> str:
    text = entry.get(field)
    return " ".join(text.encode("utf-8", "replace").decode().split()) if isinstance(text, str) else ""


def places(numbers: object, count: int) -> list[int]:
    """The places, from 0, of the records that one number or a list of them names."""
    listed = numbers if isinstance(numbers, list) else [numbers]
    listed = [int(n) if isinstance(n, str) and re.fullmatch(r"[0-9]{1,6}", n) else n for n in listed]
    return sorted({n - 1 for n in listed if type(n) is int and 1 <= n <= count})
