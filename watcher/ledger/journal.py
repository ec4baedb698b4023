"""The append-only file of decisions that transcripts cannot give back. It holds no conversation text.

A record is written here first and then replayed into the ledger, so a new ledger learns them all.
"""

import os
from collections.abc import Sequence
from typing import Any

import orjson

from watcher.files import sync_folder
from watcher.home import Home
from watcher.ledger import Ledger, decisions, identities

Record = dict[str, Any]
# These have tables of their own.
_LEARNERS = {"items": identities.learn, "decide": decisions.learn, "undecide": decisions.unlearn}


def open_ledger(home: Home, scratch: bool = False) -> Ledger:
    """A ledger that has learnt every record so far."""
    ledger = Ledger(home, scratch)
    try:
        replay(ledger)
    except BaseException:
        ledger.close()
        raise
    return ledger


def append(ledger: Ledger, new_records: Sequence[Record]) -> None:
    if not new_records:
        return
    if ledger.scratch:
        with ledger.transaction():
            for record in new_records:
                _apply(ledger, record)
        return
    # The leading newline keeps a line that a crash tore from swallowing this one.
    data = b"\n" + b"\n".join(map(orjson.dumps, new_records)) + b"\n"
    with os.fdopen(os.open(ledger.home.journal, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "ab") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if not ledger.get("journal_offset"):
        sync_folder(ledger.home.path)
    replay(ledger)


def replay(ledger: Ledger) -> None:
    path = ledger.home.journal
    if not path.exists() or path.stat().st_size == ledger.get("journal_offset"):
        return
    with ledger.transaction(), path.open("rb") as file:
        offset = ledger.get("journal_offset") or 0
        file.seek(offset if offset <= path.stat().st_size else 0)
        offset = file.tell()
        for line in file:
            if not line.endswith(b"\n"):
                break
            offset += len(line)
            try:
                record = orjson.loads(line)
            except orjson.JSONDecodeError:
                continue
            if isinstance(record, dict) and "kind" in record:
                _apply(ledger, record)
        ledger.put("journal_offset", offset)


def records(ledger: Ledger, kind: str) -> list[Record]:
    return list(map(orjson.loads, ledger.column("SELECT record FROM journal WHERE kind = ? ORDER BY n", kind)))


def unfinished(ledger: Ledger, kind: str) -> dict[int, Record]:
    rows = ledger.rows("SELECT n, record FROM journal WHERE kind = ? AND NOT done ORDER BY n", kind)
    return {n: orjson.loads(record) for n, record in rows}


def count(ledger: Ledger, kind: str) -> tuple[int, int]:
    """How many there are, and how many of them are finished."""
    begun, finished = ledger.rows("SELECT count(*), total(done) FROM journal WHERE kind = ?", kind)[0]
    return begun, int(finished)


def finish(ledger: Ledger, numbers: Sequence[int]) -> None:
    ledger.execute_many("UPDATE journal SET done = 1 WHERE n = ?", [(n,) for n in numbers])


def _apply(ledger: Ledger, record: Record) -> None:
    if record["kind"] == "bind":
        binding = (record["key"], record["agent"], record["session"])
        ledger.execute("INSERT OR REPLACE INTO bindings (key, agent, session_id) VALUES (?, ?, ?)", *binding)
        ledger.execute("UPDATE episodes SET key = ? WHERE agent = ? AND session_id = ?", *binding)
    elif learn := _LEARNERS.get(record["kind"]):
        learn(ledger.database, record)
    else:
        ledger.execute("INSERT INTO journal VALUES (NULL, ?, ?, 0)", record["kind"], orjson.dumps(record).decode())
