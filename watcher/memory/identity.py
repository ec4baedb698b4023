"""Keep an item's id when its talk is digested again, perhaps into other words."""

from collections import defaultdict
from collections.abc import Sequence

from processors.search.terms import terms
from processors.turns import Item
from watcher.ledger import Ledger, decisions, items

_SHARED_TERMS = 0.5  # of the shorter text


def identified(ledger: Ledger, episode_id: str, found: Sequence[Item]) -> list[Item]:
    """Items digested on the fly, with the stored ones' ids and with what was decided. It writes nothing."""
    heirs = inherit(items.of_episodes(ledger, [episode_id]), found)
    return decisions.applied(ledger.database, (items.with_id(ledger, episode_id, item) for item in heirs))


def succeed(former: Sequence[Item], found: Sequence[Item]) -> list[Item]:
    """What to store in place of `former`. A pinned item stays even if the new digest has nothing like it."""
    heirs = _without_revivals(former, inherit(former, found))
    inherited = {item.id for item in heirs}
    pinned = {item.id: item for item in former if item.pinned and item.state == "current" and item.id not in inherited}
    return heirs + [item._replace(pinned=False) for item in pinned.values()]  # the pin stays with the decision


def _without_revivals(former: Sequence[Item], heirs: list[Item]) -> list[Item]:
    """A message keeps its old items if the new ones split up, or merge in, what someone has marked done or retired."""
    ended = {old.id: old for old in former if old.state != "current" and old.kind != "resolved"}
    if not ended:
        return heirs
    held = {term for old in former if old.id not in ended for term in terms(old.text)}
    own = [(old.at, words) for old in ended.values() if (words := terms(old.text) - held)]
    spared = {
        new.at
        for new in heirs
        if new.id not in ended and new.kind != "resolved"
        if any(at <= new.at and len(words & terms(new.text)) >= min(2, len(words)) for at, words in own)
    }
    # The state and the pin stay with the decision.
    kept = [old._replace(pinned=False, state="current" if old.id in ended else old.state) for old in former]
    return [new for new in heirs if new.at not in spared] + [old for old in kept if old.at in spared]


def inherit(former: Sequence[Item], found: Sequence[Item]) -> list[Item]:
    """Each id goes to the item that was said at the same time in the most similar words, if there is one."""
    if not former:
        return list(found)
    by_time: dict[int, list[Item]] = defaultdict(list)
    for old in former:
        by_time[old.at].append(old)
    pairs = [(_likeness(old, new), old.id, n) for n, new in enumerate(found) for old in by_time.get(new.at, ())]
    ids: dict[int, str] = {}
    taken: set[str] = set()
    for likeness, old_id, n in sorted(pairs, reverse=True):
        if likeness and n not in ids and old_id not in taken:
            ids[n] = old_id
            taken.add(old_id)
    renamed = {found[n].id: old_id for n, old_id in ids.items()}
    return [_renamed(item._replace(stable_id=ids.get(n, item.stable_id)), renamed) for n, item in enumerate(found)]


def _likeness(old: Item, new: Item) -> float:
    if old.id == new.id:
        return 3
    if old.text == new.text:
        return 2
    ours, theirs = terms(old.text), terms(new.text)
    shared = len(ours & theirs)
    return shared / len(ours | theirs) if shared and shared >= _SHARED_TERMS * min(len(ours), len(theirs)) else 0


def _renamed(item: Item, ids: dict[str, str]) -> Item:
    links = (ids.get(link, link) for link in item.supersedes.split())
    return item._replace(supersedes=" ".join(link for link in links if link != item.id))
