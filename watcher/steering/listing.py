"""What is remembered for the owner, and what has become of it."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from processors.handoff import Occasion
from processors.handoff.due import as_an_event
from processors.handoff.lines import Line, stands_in
from processors.handoff.sections import HEADINGS, heading_of
from processors.items.lifecycle import fates
from processors.search.query import words
from processors.search.terms import terms
from processors.turns import STANDING_KINDS, Item
from watcher import clock
from watcher.errors import ConfigError
from watcher.gateways.base import Agent
from watcher.handoff import building
from watcher.ledger import decisions, items
from watcher.ledger.episodes import Episode
from watcher.memory import links
from watcher.memory.view import Memory
from watcher.sidecar import Sidecar

ID_CHARS, FEWEST_ID_CHARS = 8, 4
_SECTIONS = list(dict.fromkeys(HEADINGS.values()))
_LASTING_KINDS = {*STANDING_KINDS, "ask", "remaining"}

Handoffs = Callable[[str], str]  # by session key


class Entry(NamedTuple):
    agent: Agent
    episode: Episode | None  # None: it was added by `remember`
    stored: Item
    item: Item  # with the state that it has now
    successor: Item | None
    in_handoff: bool = False  # only `listed` looks

    @property
    def episode_id(self) -> str:
        return self.episode.id if self.episode else items.added_episode(self.agent.id)

    @property
    def source(self) -> str:
        if self.episode:
            return self.episode.key or f"session {self.episode.session_id}"
        return "added by the agent" if self.item.speaker else "added by you"

    @property
    def is_listed(self) -> bool:
        """Whether it is shown without a query, while it is current."""
        return self.in_handoff or bool(self.item.pinned) or self.item.kind in _LASTING_KINDS

    @property
    def section(self) -> str:
        item = as_an_event(self.item, occasion := Occasion(clock.now(), self.agent.zone, "unknown"))
        return heading_of(Line([item], "", item.kind, 1 if item.pinned else item.weight, item.due), occasion)


def entries(sidecar: Sidecar, agent: Agent) -> list[Entry]:
    """Whatever their state, oldest first."""
    memory = Memory(sidecar, agent)
    found: dict[str, tuple[Episode | None, Item]] = {item.id: (None, item) for item in memory.added()}
    for episode in memory.episodes():
        for item in memory.items([episode]):
            found.setdefault(item.id, (episode, item))
    played = fates([item for _, item in found.values()], clock.now(), agent.zone, links.load(sidecar, agent, None))
    return [Entry(agent, *found[fate.item.id], fate.item, fate.successor) for fate in played]


def as_decided(sidecar: Sidecar, entry: Entry) -> Entry:
    """After a decision about it. That changes the item's own state and pin, so the history is not played again."""
    item = entry.item._replace(state=entry.stored.state) if entry.item.state == "over" else entry.item
    (fate,) = fates(decisions.applied(sidecar.ledger.database, [item]), clock.now(), entry.agent.zone)
    return entry._replace(item=fate.item)


def next_handoffs(sidecar: Sidecar, agent: Agent) -> Handoffs:
    """Each is built once."""
    return cache(lambda key: building.preview(sidecar, agent, key, "daily", clock.now()).text)


def listed(
    sidecar: Sidecar, agent: Agent, query: str = "", everything: bool = False, handoffs: Handoffs | None = None
) -> list[Entry]:
    """By section, newest first. Work that has left the handoff is shown only to a query: there is too much of it."""
    found = [entry for entry in entries(sidecar, agent) if everything or entry.item.state == "current"]
    found = matching(found, query) if query.strip() else found
    found = _with_handoffs(sidecar, agent, found, handoffs or next_handoffs(sidecar, agent))
    if not everything and not query.strip():
        found = [entry for entry in found if entry.is_listed]
    return sorted(found, key=lambda entry: (_SECTIONS.index(entry.section), -entry.item.at))


def named(among: Sequence[Entry], name: str) -> Entry:
    """The entry whose id starts so."""
    name = name.strip().lower()
    if not re.fullmatch(f"[0-9a-f]{{{FEWEST_ID_CHARS},16}}", name):
        raise ConfigError(
            f"{name[:40]!r} is not an item's id", "`holdover memory WORDS` finds an item and shows its id."
        )
    found = [entry for entry in among if entry.item.id.startswith(name)]
    if not found:
        raise ConfigError(f"there is no item {name}", "`holdover memory --all` lists the items and their ids.")
    if len(found) > 1:
        choices = ", ".join(f"{entry.item.id} of agent {entry.agent.id}" for entry in found[:5])
        raise ConfigError(f"{name} could be any of {len(found)} items", f"Give the whole id: {choices}.")
    return found[0]


def matching(found: Sequence[Entry], query: str) -> list[Entry]:
    """Those that have every word of the query in some form, or the query as it stands."""
    literal = " ".join(query.casefold().split())
    sought = [word.terms for word in words(query) if word.weight == 1]

    def matches(item: Item) -> bool:
        if literal in item.text.casefold() or (len(literal) >= ID_CHARS and item.id.startswith(literal)):
            return True
        own = terms(item.text)
        return bool(sought) and not any(map(own.isdisjoint, sought))

    return [entry for entry in found if matches(entry.item)]


def _with_handoffs(sidecar: Sidecar, agent: Agent, found: Sequence[Entry], handoffs: Handoffs) -> list[Entry]:
    """The handoffs are built, since room and mode have as much say as the item has."""
    keys = {entry.episode.key for entry in found if entry.episode}
    has_added = any(not entry.episode for entry in found)
    if has_added:
        keys |= {episode.key for episode in Memory(sidecar, agent).episodes()}
    texts = {key: handoffs(key) for key in keys if key}
    if has_added and not any(texts.values()):
        texts = {"first": building.first(Memory(sidecar, agent), "daily", clock.now()).text}

    def is_shown(entry: Entry) -> bool:
        if entry.item.state != "current":
            return False
        own = [texts.get(entry.episode.key, "")] if entry.episode else texts.values()
        return any(stands_in(text, entry.item) for text in own)

    return [entry._replace(in_handoff=is_shown(entry)) for entry in found]
