"""Blocks: what we want in someone else's file, what we last wrote there, and what we last saw."""

from typing import Literal, NamedTuple

from watcher.ledger import Ledger, assigning, matching

# planned: the file may not show `wanted` yet. gone: someone else took the markers out.
State = Literal["planned", "written", "gone", "removed"]


class Block(NamedTuple):
    id: str
    change: int
    agent: str
    name: str  # the file that it belongs in, from the workspace
    tags: str = ""  # the rest of its opening marker
    episode: str = ""
    first_at: int = 0  # the turns that it stands for
    last_at: int = 0
    wanted: str = ""  # empty: the block should not be there
    written: str = ""
    seen: str = ""  # `written`, with other people's edits
    state: State = "planned"
    placed: str = ""  # the file that it is in
    lead: int = 0  # bytes that we added before it, to set it apart
    written_at: int = 0
    restored: bool = False
    urgent: bool = False  # a forget, which waits for nothing
    error: str = ""


# Most blocks are written and seen just as they were wanted. An empty blob stands for the text in the column before.
_DITTO = b""


def save(ledger: Ledger, block: Block) -> Block:
    row = block._asdict()
    for name, before in (("written", block.wanted), ("seen", block.written)):
        if before and row[name] == before:
            row[name] = _DITTO
    ledger.execute(
        f"INSERT OR REPLACE INTO blocks ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", *row.values()
    )
    return block


def _select(ledger: Ledger, where: str, *values: object) -> list[Block]:
    sql = f"SELECT {', '.join(Block._fields)} FROM blocks WHERE {where} ORDER BY first_at, change, id"
    return [_spelled_out(Block._make(row)) for row in ledger.rows(sql, *values)]


def _spelled_out(block: Block) -> Block:
    written = block.written if isinstance(block.written, str) else block.wanted
    return block._replace(written=written, seen=block.seen if isinstance(block.seen, str) else written)


def get(ledger: Ledger, block_id: str) -> Block | None:
    return next(iter(_select(ledger, "id = ?", block_id)), None)


def revise(ledger: Ledger, block: Block, wanted: str) -> Block:
    """Plan new text for a block. Lines that others wrote in it stay."""
    return save(ledger, block._replace(wanted=wanted, state="planned"))


def find(ledger: Ledger, **columns: object) -> list[Block]:
    return _select(ledger, *matching(columns))


def count(ledger: Ledger, **columns: object) -> int:
    where, *values = matching(columns)
    return int(ledger.value(f"SELECT count(*) FROM blocks WHERE {where}", *values))


def adopted(ledger: Ledger, episode_id: str) -> list[Block]:
    """Those that were found in the notes, and that this ledger did not write."""
    return _select(ledger, "episode = ? AND written_at = 0 AND written != ''", episode_id)


def displaced(ledger: Ledger, agent_id: str, **columns: object) -> list[Block]:
    """Those that stand in another file than the one they belong in."""
    where, *values = matching({"agent": agent_id, **columns})
    return _select(ledger, f"{where} AND placed != name", *values)


def not_removed(ledger: Ledger) -> list[Block]:
    return _select(ledger, "state != 'removed'")


def update(ledger: Ledger, block_id: str, **columns: object) -> None:
    ledger.execute(f"UPDATE blocks SET {assigning(columns)} WHERE id = ?", *columns.values(), block_id)


def derived(ledger: Ledger, **columns: object) -> list[Block]:
    """Those of the long-term and progress files."""
    where, *values = matching(columns)
    return _select(ledger, f"{where} AND tags LIKE 'k=%'", *values)


def drop_removed_derived(ledger: Ledger, agent_id: str) -> None:
    ledger.execute("DELETE FROM blocks WHERE agent = ? AND state = 'removed' AND tags LIKE 'k=%'", agent_id)


def drop_unused_progress_files(ledger: Ledger) -> None:
    unused = "name LIKE '%-progress.md' AND name NOT IN (SELECT name FROM blocks WHERE state != 'removed')"
    for table in ("files", "blocks"):
        ledger.execute(f"DELETE FROM {table} WHERE {unused}")
