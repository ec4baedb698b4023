"""Reads transcripts from an agent's database: live rows, archives and cold archives."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from zlib import crc32

from watcher.gateways.base import Opening, Position, Record
from watcher.gateways.common.database import Database
from watcher.gateways.common.parsing import parse
from watcher.gateways.common.values import Json, as_text, as_time, dig
from watcher.gateways.openclaw.messages.forwards import Forwards
from watcher.gateways.openclaw.sessions.keys import is_recovered
from watcher.gateways.openclaw.sessions.windows import ARCHIVE, ARCHIVES, COLD_ARCHIVES, ROWS, Window, windows
from watcher.gateways.openclaw.transcripts import files, reading
from watcher.gateways.openclaw.transcripts.contents import Contents
from watcher.gateways.openclaw.transcripts.lines import MAX_LINE_BYTES, LineFeed
from watcher.gateways.openclaw.transcripts.reading import POSITION_BYTES, About, Mark

_Row = tuple[int, bytes | None, bytes | None]


def parse_row(plain: bytes | None, compressed: bytes | None) -> tuple[list[Json], bool]:
    if plain is None and isinstance(compressed, bytes):
        import zstandard

        try:
            if zstandard.frame_content_size(compressed) <= MAX_LINE_BYTES:
                plain = zstandard.decompress(compressed, max_output_size=MAX_LINE_BYTES)
        except zstandard.ZstdError:
            return [], True
    return parse(plain) if plain and len(plain) <= MAX_LINE_BYTES else ([], True)


class RowFeed:
    """A mark's place is the next seq to read."""

    def __init__(self, database: Database, window: Window) -> None:
        self._database = database
        self._window = window
        self._end = (window.last_seq or 0) + 1
        compressed = database.optional("transcript_events", "event_zstd")
        self._query = (
            f"SELECT seq, CAST(event_json AS BLOB), {compressed} FROM transcript_events"
            " WHERE session_id = ? AND seq >= ? AND seq < ? ORDER BY seq"
        )

    def fits(self, mark: Mark) -> bool:
        last = self._batch(mark.place - 1, mark.place)
        return bool(last) and self._proof(last[0]) == mark.proof

    def _proof(self, row: _Row) -> str:
        return f"{self._window.generation}:{crc32(row[1] or row[2] or b'')}"

    def _batch(self, start: int, end: int) -> list[_Row]:
        """Fetched whole, so that no transaction is open while the caller works."""
        rows, size = [], 0
        with closing(self._database.connection.execute(self._query, (self._window.session_id, start, end))) as found:
            for row in found:
                rows.append(row)
                size += len(row[1] or row[2] or b"")
                if size >= POSITION_BYTES:
                    break
        return rows

    def entries(self, start: Mark) -> Iterator[tuple[int, Json] | Mark]:
        place, proof, lost, _ = start
        while rows := self._batch(place, self._end):
            for seq, plain, compressed in rows:
                found, damaged = parse_row(plain, compressed)
                lost += damaged
                for entry in found:
                    yield seq, entry
            place, proof = rows[-1][0] + 1, self._proof(rows[-1])
            if place < self._end:
                yield Mark(place, proof, lost)
        yield Mark(place, proof, lost, True)


class ColdFeed:
    """A cold archive is JSONL whose lines wrap the rows that it replaced."""

    def __init__(self, lines: LineFeed) -> None:
        self._lines = lines

    def fits(self, mark: Mark) -> bool:
        return False  # it never grows, so it is read once

    def entries(self, start: Mark) -> Iterator[tuple[int, Json] | Mark]:
        lost = 0
        for item in self._lines.entries(start):
            if isinstance(item, Mark):
                yield item._replace(lost=item.lost + lost)
            elif item[1].get("kind") == "event":
                found, damaged = parse(as_text(dig(item[1], "row", "event_json")))
                lost += damaged
                yield from ((item[0], entry) for entry in found)


def read_source(database: Database, name: str, cursor: str, cold_folder: Path, forwards: Forwards) -> Iterator[Record]:
    if name.startswith(ARCHIVE):
        yield from _read_archive(database, name.removeprefix(ARCHIVE), cursor, forwards)
    elif not (found := windows(database, name.removeprefix(ROWS))):
        yield Position("")  # removed since it was listed
    elif found[0].cold and found[0].last_seq is None:
        yield from _read_cold(database, found[0], cold_folder, forwards)
    else:
        yield from reading.read(RowFeed(database, found[0]), _about(found[0], forwards), cursor)


def _opening(session_id: str, key: str, at: int) -> Opening:
    return Opening(session_id, "", at, key="" if is_recovered(key) else key)


def _about(window: Window, forwards: Forwards) -> About:
    closed_at = None if window.is_current else max(as_time(window.ended_at), window.changed_at)
    return About(_opening(window.session_id, window.key, window.changed_at), closed_at, window.signs, forwards)


def _blob_feed(database: Database, name: str, blob: bytes) -> LineFeed:
    contents = Contents(f"{name} in {database.path}", len(blob), lambda length, at: blob[at : at + length])
    return LineFeed(contents, name, live=False)


def _read_archive(database: Database, name: str, cursor: str, forwards: Forwards) -> Iterator[Record]:
    query = f"SELECT session_id, session_key, created_at, archive_blob FROM {ARCHIVES} WHERE archive_name = ?"
    if not (found := database.rows(query, name)):
        yield Position("")
        return
    session_id, key, at, blob = found[0]
    about = About(_opening(session_id, key, as_time(at)), as_time(at), forwards=forwards)
    yield from reading.read(_blob_feed(database, name, blob), about, cursor)


def _read_cold(database: Database, window: Window, folder: Path, forwards: Forwards) -> Iterator[Record]:
    name = Path(window.cold or "").name
    column = database.optional(COLD_ARCHIVES, "archive_blob")
    if blob := database.value(f"SELECT {column} FROM {COLD_ARCHIVES} WHERE session_id = ?", window.session_id):
        yield from reading.read(ColdFeed(_blob_feed(database, name, blob)), _about(window, forwards), "")
        return
    with files.opened(folder / name) as (lines, _):
        yield from reading.read(ColdFeed(lines), _about(window, forwards), "")
