"""A JSONL transcript as a feed of entries."""

from collections.abc import Iterator
from hashlib import blake2b
from io import BytesIO

import orjson

from watcher.errors import HoldoverError
from watcher.gateways.common.parsing import parse
from watcher.gateways.common.values import Json
from watcher.gateways.openclaw.transcripts.contents import Contents
from watcher.gateways.openclaw.transcripts.reading import POSITION_BYTES, Mark

MAX_LINE_BYTES = 64 << 20
_PROOF_BYTES = 4096


class LineFeed:
    def __init__(self, contents: Contents, identity: str, live: bool) -> None:
        """`identity` is the inode or the like. The last line of a `live` file may still be being written."""
        self._contents = contents
        self._identity = identity
        self._live = live

    def fits(self, mark: Mark) -> bool:
        length = int(mark.proof.partition(":")[0])
        if not 0 < length <= mark.place:
            return False
        tail = b""
        for chunk in self._contents.chunks(mark.place - length):
            tail += chunk
            if len(tail) >= length:
                break
        return self._proof(tail[:length]) == mark.proof

    def _proof(self, tail: bytes) -> str:
        tail = tail[-_PROOF_BYTES:]
        return f"{len(tail)}:{self._identity}:{blake2b(tail, digest_size=8).hexdigest()}"

    def entries(self, start: Mark) -> Iterator[tuple[int, Json] | Mark]:
        place, proof, lost, _ = start
        marked, unfinished = place, _Unfinished()
        try:
            for chunk in self._contents.chunks(place):
                lines = BytesIO(chunk).readlines()  # several times faster than split
                rest = b"" if chunk.endswith(b"\n") else lines.pop()
                if lines:
                    lines[0], dropped = unfinished.finish(lines[0])
                    place, lost, proof = place + dropped, lost + bool(dropped), self._proof(lines[-1])
                unfinished.add(rest)
                for line in lines:
                    try:
                        entry = orjson.loads(line)
                    except orjson.JSONDecodeError:
                        entry = None
                    if type(entry) is dict:
                        yield place, entry
                    else:
                        found, damaged = parse(line)
                        yield from ((place, entry) for entry in found)
                        lost += damaged
                    place += len(line)
                if place - marked >= POSITION_BYTES:
                    marked = place
                    yield Mark(place, proof, lost)
        except HoldoverError:
            yield Mark(place, proof, lost)  # so that what came before the damage is stored
            raise
        yield from self._last_line(unfinished, Mark(place, proof, lost, True))

    def _last_line(self, unfinished: "_Unfinished", mark: Mark) -> Iterator[tuple[int, Json] | Mark]:
        line, dropped = unfinished.finish(b"")
        found, damaged = parse(line)
        if dropped or not line or (damaged and self._live):
            yield mark._replace(lost=mark.lost + (dropped > 0 and not self._live))
            return
        yield from ((mark.place, entry) for entry in found)
        yield Mark(mark.place + len(line), self._proof(line), mark.lost + damaged, True)


class _Unfinished:
    """The start of a line whose end has not been seen. Beyond the limit, only its length is kept."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []
        self._size = 0

    def add(self, part: bytes) -> None:
        self._size += len(part)
        self._parts.append(part)
        if self._size > MAX_LINE_BYTES:
            self._parts.clear()

    def finish(self, end: bytes) -> tuple[bytes, int]:
        """The whole line, or else the number of bytes refused."""
        self.add(end)
        line, size = b"".join(self._parts), self._size
        self._parts, self._size = [], 0
        return line, size - len(line)
