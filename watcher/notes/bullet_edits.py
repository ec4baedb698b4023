"""Make the items follow someone's edits to a block's bullets, and follow them back when the edit is reversed."""

from datetime import tzinfo
from typing import Any

import orjson

from processors.items.similarity import topic
from processors.memory import notes
from processors.turns import Item, short_hash
from watcher.ledger import Ledger, items
from watcher.ledger.blocks import Block
from watcher.notes import by_hand, rebuild


def follow(ledger: Ledger, block: Block, body: str, zone: tzinfo) -> None:
    from processors.redact import redact

    before, after = _lines(block.seen), _lines(body)
    added = [line for line in after if line not in before]
    removed = [line for line in before if line not in after]
    returned = bring_back(ledger, block, added, zone, only_deleted=True)
    added = [line for line in added if line not in returned]
    stored = items.find(ledger, block=block.id)
    for line in removed:
        edited = _edit_of(line, added, is_only_change=len(added) == len(removed) == 1)
        added = [other for other in added if other != edited]
        for entry in (entry for entry in stored if notes.shows(line, entry.item)):
            repeats = [entry, *items.unnoted_repeats(ledger, block.agent, entry.item.text)]
            if not edited:
                _set_aside(ledger, block, line, items.undecided(ledger, entry))
                items.delete(ledger, repeats)
                continue
            was, now = notes.item_from(line, 0), notes.item_from(redact(edited), 0)
            for repeat in repeats:
                items.revise(ledger, repeat, by_hand.as_edited(items.undecided(ledger, repeat), was, now, zone))
    bring_back(ledger, block, added, zone)


def _edit_of(line: str, added: list[str], is_only_change: bool) -> str:
    """A new fact that is taken for an edit would get the old one's kind, and be retired if that was."""
    from difflib import get_close_matches

    words = topic(notes.item_from(line, 0).text)
    related = [new for new in added if not words or words & topic(notes.item_from(new, 0).text)]
    close = get_close_matches(line, related, n=1, cutoff=0 if is_only_change else 0.5)
    return "".join(close or get_close_matches(line, added, n=1, cutoff=0.8))


def bring_back(ledger: Ledger, block: Block, lines: list[str], zone: tzinfo, only_deleted: bool = False) -> list[str]:
    """Give these bullets their items: again if they are ours, and as said if someone added them. Returns those."""
    from processors.redact import redact

    stored, aside, returned = items.find(ledger, block=block.id), _aside(ledger, block), []
    takes_any = block.last_at and not only_deleted  # a derived block stands for no turns
    for line in dict.fromkeys(map(notes.unmarked, lines)):
        details = aside.pop(short_hash(line), None)
        is_shown = any(notes.shows(form, entry.item) for form in {line, str(redact(line))} for entry in stored)
        if (details or takes_any and line) and not is_shown:
            item = rebuild.stand_in(ledger, block, line, zone, is_added=not details)
            if details:
                item = Item(details[0], item.text, *details[1:])
                item = item._replace(text=item.text.removeprefix(f"{item.speaker} said: "))
            items.add(ledger, block.episode, item, block.id)
            returned.append(line)
    if returned:
        ledger.put(_name(block), orjson.dumps(aside))
    return returned


def drop_aside(ledger: Ledger, block: Block) -> None:
    ledger.drop(_name(block))


def _set_aside(ledger: Ledger, block: Block, line: str, item: Item) -> None:
    """Keep what the bullet does not tell, in case it comes back. Its words are not kept."""
    details = [item.kind, *item._replace(stable_id=item.id)[2:]]
    ledger.put(_name(block), orjson.dumps({**_aside(ledger, block), short_hash(line): details}))


def _aside(ledger: Ledger, block: Block) -> dict[str, list[Any]]:
    return dict(orjson.loads(ledger.get(_name(block)) or "{}"))


def _name(block: Block) -> str:
    return f"deleted:{block.id}"


def _lines(body: str) -> list[str]:
    return [notes.unmarked(line) for line in notes.bullets(body)]
