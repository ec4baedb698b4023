"""The bytes of a transcript as UTF-8, whether it is stored plain, compressed or as UTF-16."""

import codecs
from collections.abc import Callable, Iterator
from itertools import chain

from watcher.encoding import is_wide
from watcher.errors import HoldoverError

MAX_EXPANDED_BYTES = 16 << 30

_CHUNK = 128 << 10
_COMPRESSED_CHUNK = 1 << 10  # zstd can expand this to 32 MB
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


class Contents:
    def __init__(self, name: str, size: int, read_at: Callable[[int, int], bytes]) -> None:
        """`read_at(length, offset)` gives stored bytes. What is added beyond `size` waits for the next read."""
        self.name = name
        self.size = size
        self._read_at = read_at
        head = read_at(4, 0)
        self._compressed = head == _ZSTD_MAGIC
        self._wide = is_wide(head)

    def chunks(self, offset: int) -> Iterator[bytes]:
        if self._compressed:
            return _skipping(_as_utf8(self._expanded()), offset)
        if self._wide:
            return _skipping(_as_utf8(self._stored(0, _CHUNK)), offset)
        return self._stored(offset, _CHUNK)

    def _stored(self, offset: int, step: int) -> Iterator[bytes]:
        while offset < self.size and (chunk := self._read_at(min(step, self.size - offset), offset)):
            offset += len(chunk)
            yield chunk

    def _expanded(self) -> Iterator[bytes]:
        import zstandard

        frame, total = None, 0
        try:
            for data in self._stored(0, _COMPRESSED_CHUNK):
                while data:
                    frame = frame or zstandard.ZstdDecompressor().decompressobj()
                    chunk = frame.decompress(data)
                    total += len(chunk)
                    if total > MAX_EXPANDED_BYTES:
                        raise self._refusal(f"it expands to more than {MAX_EXPANDED_BYTES >> 30} GB")
                    yield from (chunk[start : start + _CHUNK] for start in range(0, len(chunk), _CHUNK))
                    data, frame = (frame.unused_data, None) if frame.eof else (b"", frame)
        except zstandard.ZstdError as error:
            raise self._refusal("its compressed data is damaged") from error
        if frame:
            raise self._refusal("its compressed data is cut short")

    def _refusal(self, cause: str) -> HoldoverError:
        return HoldoverError(f"cannot read {self.name}: {cause}", "Restore it from a backup, or move it elsewhere.")


def _as_utf8(chunks: Iterator[bytes]) -> Iterator[bytes]:
    first = next(chunks, b"")
    whole = chain([first], chunks)
    yield from (text.encode() for text in codecs.iterdecode(whole, "utf-16", "replace")) if is_wide(first) else whole


def _skipping(chunks: Iterator[bytes], count: int) -> Iterator[bytes]:
    for chunk in chunks:
        if count < len(chunk):
            yield chunk[count:]
        count = max(0, count - len(chunk))
