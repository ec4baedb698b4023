"""Version 2 of the protocol: one line of JSON each way. A request of version 1 is the hook's, for a handoff."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import orjson

VERSION = 2
LONGEST_SOCKET_PATH = 100


def is_ask(request: object) -> bool:
    return isinstance(request, dict) and request.get("version") == VERSION


def reply(text: str, **receipt: object) -> dict[str, Any]:
    """Whoever hands the text to the model adds `receipt` to the record of deliveries, so it holds no talk."""
    return {"version": VERSION, "text": text, "receipt": receipt}


def refusal(why: str) -> dict[str, Any]:
    return {"version": VERSION, "error": why}


def line(message: dict[str, Any]) -> bytes:
    return orjson.dumps(message, option=orjson.OPT_APPEND_NEWLINE)


@contextmanager
def address(path: Path) -> Iterator[str]:
    """A name for the socket that is short enough for the kernel."""
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        yield str(path) if len(os.fsencode(path)) <= LONGEST_SOCKET_PATH else f"/proc/self/fd/{folder}/{path.name}"
    finally:
        os.close(folder)


def call(path: Path, request: dict[str, Any], seconds: float) -> dict[str, Any] | None:
    """The daemon's reply, or None if it gave none."""
    import socket

    with suppress(OSError, ValueError), socket.socket(socket.AF_UNIX) as link, address(path) as name:
        link.settimeout(seconds)
        link.connect(name)
        link.sendall(line(request))
        with link.makefile("rb") as reader:
            answer: dict[str, Any] = orjson.loads(reader.readline())
        return answer if is_ask(answer) and "text" in answer else None
    return None
