"""Blocks: what we want in someone else's file, what we last wrote there, and what we last saw."""

from typing import Literal, NamedTuple

from watcher.ledger import Ledger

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


def save(ledger: Ledger, block: Block) -> Block:
    marks = ", ".join("?" * len(block))
    ledger.execute(f"INSERT OR REPLACE INTO blocks ({', '.join(Block._fields)}) VALUES ({marks})", *block)
    return block


def select(ledger: Ledger, where: str, *values: object) -> list[Block]:
    sql = f"SELECT {', '.join(Block._fields)} FROM blocks WHERE {where} ORDER BY first_at, change, id"
    return list(map(Block._make, ledger.rows(sql, *values)))


def get(ledger: Ledger, block_id: str) -> Block | None:
    return next(iter(select(ledger, "id = ?", block_id)), None)


def revise(ledger: Ledger, block: Block, wanted: str) -> Block:
    """Plan new text for a block. Lines that others wrote in it stay."""
    return save(ledger, block._replace(wanted=wanted, state="planned"))
