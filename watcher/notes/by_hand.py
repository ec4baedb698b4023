"""What a bullet means that a person wrote or changed."""

from datetime import tzinfo

from processors import digest
from processors.turns import RETRACTS, STANDING_KINDS, Item, Turn
from watcher.ledger import items


def as_said(item: Item, zone: tzinfo) -> Item:
    """It keeps its words and what its label tells. Since someone wrote it down, it is no passing remark."""
    talk = [Turn("said", "user", item.at, item.text), Turn("reply", "assistant", item.at, "Noted.")]
    found = [] if item.speaker else digest.extract(talk, (), zone)
    item = item._replace(
        revises=max((each.revises for each in found if each.revises != RETRACTS), default=item.revises)
    )
    standing = (each for each in found if each.kind in STANDING_KINDS)
    if not (read := max(standing, key=lambda each: (bool(each.due), each.weight), default=None)):
        return item
    dated = item if item.due else read
    kind = read.kind if item.kind == "fact" else "todo" if item.kind == "remaining" else item.kind
    return item._replace(kind=kind, weight=max(item.weight, read.weight), due=dated.due, until=dated.until)


def as_edited(item: Item, was: Item, now: Item, zone: tzinfo) -> Item:
    """`was` and `now` are what its bullet showed before and after."""
    new = items.reworded(item, now.text)
    if now.state != was.state:
        new = new._replace(state=now.state)
    if not now.due or (now.due, now.until) == (was.due, was.until):
        if new.due or not item.due:
            return new
        now = as_said(Item("fact", now.text, item.at, ""), zone)  # its words name another day
    kind = item.kind if item.due else now.kind
    return new._replace(kind=kind, due=now.due, until=now.until) if now.due else new
