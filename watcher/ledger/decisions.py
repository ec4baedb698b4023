"""What someone decided about items. The journal feeds this table, and the items' own rows never change for it."""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import Any, Literal

import orjson

from processors.turns import Item

Action = Literal["pin", "unpin", "done", "retire"]
Decider = Literal["owner", "agent", "model"]

_SUMMARIES = {
    "pin": "pinned item {}",
    "unpin": "unpinned item {}",
    "done": "item {} is done",
    "retire": "retired item {}",
}


def learn(database: Connection, record: dict[str, Any]) -> None:
    """The change is logged here too, so that a new ledger can still undo it."""
    if database.execute("SELECT 1 FROM decisions WHERE id = ?", (record["id"],)).fetchone():
        return
    if record.get("logged", True):
        summary = _SUMMARIES[record["action"]].format(record["items"][0][:8])
        summary += "" if record["by"] == "owner" else f" (the {record['by']} decided)"
        database.execute(
            "INSERT INTO changes (at, agent, kind, summary, detail) VALUES (?, ?, 'decision', ?, ?)",
            (record["at"], record["agent"], summary, orjson.dumps({"decision": record["id"]}).decode()),
        )
    rows = [(record["id"], item_id, record["action"], record["by"]) for item_id in record["items"]]
    database.executemany("INSERT INTO decisions (id, item, action, decider) VALUES (?, ?, ?, ?)", rows)


def unlearn(database: Connection, record: dict[str, Any]) -> None:
    database.execute("UPDATE decisions SET undone = 1 WHERE id = ?", (record["id"],))
    database.execute(
        "UPDATE changes SET undone = 1 WHERE kind = 'decision' AND json_extract(detail, '$.decision') = ?",
        (record["id"],),
    )


def change_of(database: Connection, decision_id: str) -> int:
    sql = "SELECT id FROM changes WHERE kind = 'decision' AND json_extract(detail, '$.decision') = ?"
    return int(database.execute(sql, (decision_id,)).fetchone()[0])


def signature(database: Connection) -> object:
    """A value that changes with each decision, and with each undo of one."""
    return database.execute("SELECT count(*), total(undone) FROM decisions").fetchone()


def by_owner_since(database: Connection, agent_id: str, at: int) -> list[str]:
    """The ids of the items, the one last decided on last. A decision that was undone counts too."""
    sql = """SELECT item FROM changes JOIN decisions ON decisions.id = json_extract(detail, '$.decision')
             WHERE kind IN ('decision', 'remember') AND agent = ? AND at >= ? AND decider = 'owner'
             GROUP BY item ORDER BY max(n)"""
    return [item_id for (item_id,) in database.execute(sql, (agent_id, at))]


def items_with(database: Connection, action: Action) -> set[str]:
    sql = "SELECT item FROM decisions WHERE action = ? AND NOT undone"
    return {item_id for (item_id,) in database.execute(sql, [action])}


def undone_of(database: Connection, decider: Decider) -> set[str]:
    """The ids of the items about which a decision of theirs was taken back."""
    return {
        item_id for (item_id,) in database.execute("SELECT item FROM decisions WHERE undone AND decider = ?", [decider])
    }


def concern(database: Connection, episode_id: str, first_at: int, last_at: int) -> bool:
    """Whether anything was decided about what the episode said in this time."""
    sql = """SELECT 1 FROM identities JOIN decisions ON identities.id = item
             WHERE episode = ? AND at BETWEEN ? AND ? LIMIT 1"""
    return database.execute(sql, (episode_id, first_at, last_at)).fetchone() is not None


def applied(database: Connection, items: Iterable[Item]) -> list[Item]:
    """The items as decided. Of two decisions that disagree, the later holds."""
    items = list(items)
    if not items or not database.execute("SELECT 1 FROM decisions LIMIT 1").fetchone():
        return items
    sql = "SELECT item, action FROM decisions WHERE item IN (SELECT value FROM json_each(?)) AND NOT undone ORDER BY n"
    actions: dict[str, list[Action]] = {}
    for item_id, action in database.execute(sql, (orjson.dumps([item.id for item in items]).decode(),)):
        actions.setdefault(item_id, []).append(action)
    return [_decided(item, actions.get(item.id, ())) for item in items] if actions else items


def _decided(item: Item, actions: Iterable[Action]) -> Item:
    for action in actions:
        if action in ("pin", "unpin"):
            item = item._replace(pinned=action == "pin")
        elif action == "done":
            item = item._replace(state="done")
        else:  # a dropped `resolved` is how "forget what I said about…" is stored, and would take other items along
            item = item._replace(state="over" if item.kind == "resolved" else "dropped")
    return item
