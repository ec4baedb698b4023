"""One file in our store: the original as zstd, then a label in a frame that every zstd reader skips.

The label is inside the file, so that a single rename stores both and `restore` needs no ledger.
"""

import hashlib
import os
import struct
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import orjson
import zstandard

from watcher.errors import HoldoverError
from watcher.files import sync_folder

FORMAT = 1
DRAFT = ".holdover-draft.tmp"  # one name will do, since files change under the lock

_CHUNK = 1 << 20
_LEVEL = 9
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_LABEL_MAGIC = b"\x58\x2a\x4d\x18"
_LENGTH = struct.Struct("<I")


class Label(NamedTuple):
    agent: str
    path: str  # where it came from, from the state folder
    session: str  # going by its name, which its side files share
    key: str
    is_transcript: bool
    episodes: list[list[str]]  # [session id, opening entry]
    changed_at: int
    mode: int
    mtime_ns: int
    was_compressed: bool = False  # then its bytes are stored as they were
    size: int = 0
    sha256: str = ""


class Stored(NamedTuple):
    file: Path
    label: Label


def chunks_of(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, _CHUNK), b"")


def digest(chunks: Iterable[bytes]) -> str:
    found = hashlib.sha256()
    for chunk in chunks:
        found.update(chunk)
    return found.hexdigest()


def compressed(chunks: Iterable[bytes]) -> Iterator[bytes]:
    compressor = zstandard.ZstdCompressor(level=_LEVEL, write_checksum=True).compressobj()
    yield from map(compressor.compress, chunks)
    yield compressor.flush()


def packed(label: Label, original: Iterator[bytes]) -> Iterator[bytes]:
    """The bytes of the stored file."""
    first = next(original, b"")
    label, checksum = label._replace(was_compressed=first.startswith(_ZSTD_MAGIC), size=0), hashlib.sha256()

    def measured() -> Iterator[bytes]:
        nonlocal label
        for chunk in chain([first], original):
            checksum.update(chunk)
            label = label._replace(size=label.size + len(chunk))
            yield chunk

    yield from measured() if label.was_compressed else compressed(measured())
    text = orjson.dumps({"format": FORMAT, **label._replace(sha256=checksum.hexdigest())._asdict()})
    yield _LABEL_MAGIC + _LENGTH.pack(len(text) + _LENGTH.size) + text + _LENGTH.pack(len(text))


def write(file: Path, label: Label, original: Iterator[bytes]) -> Stored:
    """The file appears only once it is on disk and has given the same bytes back."""
    draft = file.with_name(DRAFT)
    try:
        write_draft(draft, packed(label, original), 0o600, label.mtime_ns)
        stored = load(draft)
        for _ in unpacked(stored):
            pass
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(file.parent)
    return stored._replace(file=file)


def write_draft(draft: Path, chunks: Iterable[bytes], mode: int, mtime_ns: int) -> None:
    draft.unlink(missing_ok=True)  # after a crash it may be a second name of a finished file
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
        file.writelines(chunks)
        file.flush()
        os.fchmod(file.fileno(), mode)
        os.utime(file.fileno(), ns=(mtime_ns, mtime_ns))
        os.fsync(file.fileno())


def load(file: Path) -> Stored:
    with file.open("rb") as opened:
        end = opened.seek(max(0, os.fstat(opened.fileno()).st_size - _LENGTH.size))
        try:
            (length,) = _LENGTH.unpack(opened.read())
            opened.seek(max(0, end - length - len(_LABEL_MAGIC) - _LENGTH.size))
            if opened.read(len(_LABEL_MAGIC) + _LENGTH.size)[: len(_LABEL_MAGIC)] != _LABEL_MAGIC:
                raise _damaged(file)
            fields = orjson.loads(opened.read(length))
            if fields.pop("format") > FORMAT:
                raise HoldoverError(f"{file} was stored by a newer holdover", "Upgrade holdover.")
            return Stored(file, Label(**fields))
        except (struct.error, ValueError, KeyError, TypeError, AttributeError) as error:
            raise _damaged(file) from error


def unpacked(stored: Stored) -> Iterator[bytes]:
    """The original's bytes. Raises at the end if they are not the ones that were stored."""
    checksum = hashlib.sha256()
    with stored.file.open("rb") as file:
        reader = file if stored.label.was_compressed else zstandard.ZstdDecompressor().stream_reader(file)
        left = stored.label.size
        try:
            while left and (chunk := reader.read(min(left, _CHUNK))):
                checksum.update(chunk)
                left -= len(chunk)
                yield chunk
        except zstandard.ZstdError as error:
            raise _damaged(stored.file) from error
    if checksum.hexdigest() != stored.label.sha256:
        raise _damaged(stored.file)


def _damaged(file: Path) -> HoldoverError:
    return HoldoverError(
        f"{file} is damaged, and was left as it is", "Restore it from a backup. `zstd -dc` may get part of it back."
    )
