"""Items, and the blocks that show them. They are read with what was decided about them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple

from processors.items.similarity import fingerprint
from processors.turns import REPLY_CHARS, Item, short_hash
from watcher.ledger import Ledger, assigning, decisions, identities, journal, matching
from watcher.ledger.identities import MARK_DIGITS, Identity

# The last field, the reply, is read from its turn each time, so there is no second copy to redact or forget.
_STORED = Item._fields[:-1]
_REPLY = f"""coalesce((
    SELECT CASE role WHEN 'assistant' THEN substr(text, 1, {REPLY_CHARS}) END FROM turns
    WHERE episode = items.episode AND role != 'tool' AND state != 'abandoned'
    AND (at, n) > (SELECT at, n FROM turns WHERE episode = items.episode AND id = items.turn AND role = 'user')
    ORDER BY at, n LIMIT 1), '')"""
_COLUMNS = ", ".join((*(f"items.{name}" for name in _STORED), _REPLY))
_ID = re.compile(r"\b[0-9a-f]{16}\b")
# An item that a new ledger found in the notes has no turn.
_NOTED = """speaker IN ('', 'assistant')
    AND (turn = '' OR (SELECT state FROM turns WHERE episode = items.episode AND id = turn) = 'saved')"""


_NOTED_BY_AGENT = "block IS NOT NULL AND (SELECT agent FROM blocks WHERE id = block AND wanted != '') = ?"


class Stored(NamedTuple):
    n: int
    episode: str
    block: str | None
    item: Item


def key(text: str) -> str:
    """Equal for repeats. Hashed, so that the text is stored once."""
    return short_hash(fingerprint(text))


def add(ledger: Ledger, episode_id: str, item: Item, block: str | None = None) -> None:
    """It keeps the id that it comes with, or gets the one that the journal has for these words."""
    words, own_id = key(item.text), _own_id(episode_id, item)
    known = _identity(ledger, episode_id, words, item.at)
    item = item._replace(stable_id=item.stable_id or (known.id if known else own_id))
    # An item with no bullet comes back only from its turn, which gives it its own id again.
    is_journaled = known == _identity_of(item, words) or (not block and not known and item.id == own_id)
    row = (*item[: len(_STORED)], episode_id, words, block, int(is_journaled))
    names = ", ".join((*_STORED, "episode", "fingerprint", "block", "journaled"))
    ledger.execute(f"INSERT INTO items ({names}) VALUES ({', '.join('?' * len(row))})", *row)


def with_id(ledger: Ledger, episode_id: str, item: Item) -> Item:
    """The item with the id that `add` would give it."""
    known = None if item.stable_id else _identity(ledger, episode_id, key(item.text), item.at)
    return item._replace(stable_id=known.id) if known else item


def _select(ledger: Ledger, where: str, *values: object) -> list[Stored]:
    rows = ledger.rows(f"SELECT n, episode, block, {_COLUMNS} FROM items WHERE {where} ORDER BY at, n", *values)
    found = decisions.applied(ledger.database, (Item._make(row[3:]) for row in rows))
    return [Stored(row[0], row[1], row[2], item) for row, item in zip(rows, found, strict=True)]


def of_episodes(ledger: Ledger, episode_ids: Iterable[str]) -> list[Item]:
    sql = f"SELECT {_COLUMNS} FROM items WHERE episode = ?"
    found = [Item._make(row) for episode_id in episode_ids for row in ledger.rows(sql, episode_id)]
    return decisions.applied(ledger.database, found)


def added_episode(agent_id: str) -> str:
    """What `remember` adds belongs to no conversation. It is stored under this id, which no episode has."""
    return short_hash(agent_id, "added")[:12]


def of_change(ledger: Ledger, change_id: int) -> list[Stored]:
    return _select(ledger, "block IN (SELECT id FROM blocks WHERE change = ?)", change_id)


def replaced_ids(ledger: Ledger) -> set[str]:
    return set(" ".join(ledger.column("SELECT supersedes FROM items WHERE supersedes != ''")).split())


def replacing(ledger: Ledger, item_id: str) -> list[Stored]:
    return _select(ledger, "instr(supersedes, ?)", item_id)


def undecided(ledger: Ledger, stored: Stored) -> Item:
    """The item as it was stored. Only this may be stored again, or undoing a decision would leave it in force."""
    return Item._make(ledger.rows(f"SELECT {_COLUMNS} FROM items WHERE n = ?", stored.n)[0])


def noted(ledger: Ledger, agent_id: str, since: int) -> list[Stored]:
    """Of the turns that reached the notes, and those that were added."""
    of_agent = "(episode = ? OR (SELECT agent FROM episodes WHERE id = episode AND NOT deleted) = ?)"
    return _select(ledger, f"{_NOTED} AND at >= ? AND {of_agent}", since, added_episode(agent_id), agent_id)


def noted_in(ledger: Ledger, episode_id: str, until: int) -> list[Item]:
    return [stored.item for stored in _select(ledger, f"episode = ? AND at <= ? AND {_NOTED}", episode_id, until)]


def delete(ledger: Ledger, stored: Iterable[Stored]) -> None:
    ledger.execute_many("DELETE FROM items WHERE n = ?", [(entry.n,) for entry in stored])


def reword(ledger: Ledger, stored: Stored, text: str) -> None:
    revise(ledger, stored, reworded(undecided(ledger, stored), text))


def revise(ledger: Ledger, stored: Stored, new: Item) -> None:
    shown = {name: getattr(new, name) for name in ("text", "kind", "due", "until", "state")}
    update(ledger, [stored], **shown, fingerprint=key(new.text), stable_id=new.id)
    journal.append(ledger, [identity_record(stored.episode, [new])])


def reworded(item: Item, text: str) -> Item:
    """The same item in other words. If they name other days, it loses the date that was read from the old ones."""
    new = item._replace(stable_id=item.id, text=text)
    if not (item.due or item.until) or (days := _days_named(new)) == _days_named(item):
        return new
    if days and new.text == item.said:  # only the reply's words for that day have gone
        return new
    return new._replace(kind="fact" if item.kind == "event" else item.kind, due="", until="")


def _days_named(item: Item) -> set[object]:
    from processors.language.dates import mentions

    said = datetime.fromtimestamp(item.at / 1000, UTC)  # any zone serves to compare two texts
    return {(found.first, found.last, found.clock) for found in mentions(item.text, said, "nearest")}


def journal_identities(ledger: Ledger) -> None:
    """Once a pass rather than once a flush, since each write to the journal waits for the disk."""
    if not ledger.value("SELECT 1 FROM items WHERE NOT journaled LIMIT 1"):
        return
    with ledger.transaction():
        by_episode: dict[str, list[tuple[object, ...]]] = defaultdict(list)
        for episode_id, words, *row in ledger.rows(
            f"SELECT episode, fingerprint, {', '.join(_STORED)} FROM items WHERE NOT journaled"
        ):
            by_episode[episode_id].append(tuple(_identity_of(Item(*row), words)))
        journal.append(ledger, [{"kind": "items", "episode": name, "items": own} for name, own in by_episode.items()])
        ledger.execute("UPDATE items SET journaled = 1 WHERE NOT journaled")


def identity_record(episode_id: str, found: Iterable[Item]) -> journal.Record:
    return {"kind": "items", "episode": episode_id, "items": [tuple(_identity_of(i, key(i.text))) for i in found]}


def _own_id(episode_id: str, item: Item) -> str:
    """A bullet has no turn to tell it from the same words on another day."""
    return item.id if item.turn else short_hash(episode_id, item.at, item.text)


def _identity(ledger: Ledger, episode_id: str, words: str, at: int) -> Identity | None:
    return next((known for known in identities.of_words(ledger.database, episode_id, words) if known.at == at), None)


def _identity_of(item: Item, words: str) -> Identity:
    links = " ".join(_ID.findall(item.supersedes))
    return Identity(words[:MARK_DIGITS], item.at, item.id, item.kind, item.weight, links, item.state, item.revises)


def find(ledger: Ledger, **columns: object) -> list[Stored]:
    return _select(ledger, *matching(columns))


def update(ledger: Ledger, stored: Iterable[Stored], **columns: object) -> None:
    rows = [(*columns.values(), entry.n) for entry in stored]
    ledger.execute_many(f"UPDATE items SET {assigning(columns)} WHERE n = ?", rows)


def unnoted_repeats(ledger: Ledger, agent_id: str, text: str) -> list[Stored]:
    where = "fingerprint = ? AND block IS NULL AND (SELECT agent FROM episodes WHERE id = episode) = ?"
    return _select(ledger, where, key(text), agent_id)


def last_noted_at(ledger: Ledger, agent_id: str, text: str, since: int, until: int) -> int | None:
    sql = f"SELECT max(at) FROM items WHERE fingerprint = ? AND at BETWEEN ? AND ? AND {_NOTED_BY_AGENT}"
    at: int | None = ledger.value(sql, key(text), since, until, agent_id)
    return at


def noted_between(ledger: Ledger, agent_id: str, after: int, before: int, limit: int) -> list[tuple[str, str]]:
    """The key and text of the newest."""
    sql = f"SELECT fingerprint, text FROM items WHERE at > ? AND at < ? AND {_NOTED_BY_AGENT} ORDER BY at DESC LIMIT ?"
    return ledger.rows(sql, after, before, agent_id, limit)


def times_in_notes(ledger: Ledger, agent_id: str, after: int) -> list[int]:
    sql = """SELECT at FROM items JOIN blocks ON blocks.id = block
             WHERE block IS NOT NULL AND at > ? AND agent = ? AND blocks.state = 'written'"""
    return ledger.column(sql, after, agent_id)


def last_number(ledger: Ledger) -> int:
    """It grows with each item that is stored."""
    return int(ledger.value("SELECT coalesce(max(n), 0) FROM items"))


def mark_up_to(ledger: Ledger, number: int) -> str:
    """It changes with the items up to this number, with their episodes, and when older talk is stored after them."""
    sql = """SELECT group_concat(fingerprint || coalesce(key || deleted, 0), ''), max(items.at)
             FROM items LEFT JOIN episodes ON episodes.id = episode WHERE items.n <= ?"""
    words, newest = ledger.rows(sql, number)[0]
    return short_hash(words, ledger.value("SELECT count(*) FROM items WHERE n > ? AND at < ?", number, newest))


def signature(ledger: Ledger) -> object:
    """A value that changes with the items."""
    contents = ledger.rows("SELECT count(*), max(n), total(length(text)), total(at) FROM items")
    return contents, decisions.signature(ledger.database)
