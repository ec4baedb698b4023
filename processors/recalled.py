"""Marks around recalled talk. A gateway may store it with the new message, and they keep it from being ingested."""

import re

OPENING, CLOSING = "<holdover-recall>", "</holdover-recall>"

_MARK = re.compile(r"<(/?holdover-recall)")
# As a system event, each line has a prefix. A gateway that shortens a message may cut the closing mark off.
_FRAMED = re.compile(rf"(?:^System[^\n<]{{0,80}})?{OPENING}\n.*?{CLOSING}\s*|\A{OPENING}\n.*", re.DOTALL | re.MULTILINE)


def framed(text: str) -> str:
    """Quoted talk cannot close the frame early."""
    return "\n".join((OPENING, _MARK.sub(r"‹\1", text), CLOSING)) if text else ""


def without_recalled(text: str) -> str:
    return _FRAMED.sub("", text) if OPENING in text else text


def recalled_in(text: str) -> str:
    return "".join(_FRAMED.findall(text))
