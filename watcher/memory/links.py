"""Which item bears on which, judged during a pass. For months of talk that takes longer than a turn can wait."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson

from processors.items.links import Links
from processors.turns import Item, short_hash
from watcher import files
from watcher.gateways.base import Agent
from watcher.ledger import decisions, episodes, items
from watcher.report import Report
from watcher.sidecar import Sidecar

FEW = 100  # so many items are judged on the spot
_OWNER = "owner"  # no session key is called so


def load(sidecar: Sidecar, agent: Agent, key: str | None) -> Links:
    """Of one conversation, or of all of the owner's. Whatever is missing only costs time."""
    stored = _read(sidecar, agent)
    return stored["links"].get(stored["owners"] if key is None else key) or {}


def after_flush(sidecar: Sidecar, agent: Agent, report: Report) -> None:
    if sidecar.dry_run or (last := items.last_number(sidecar.ledger)) < FEW:
        return
    stored = _read(sidecar, agent)
    if last - stored["upTo"] >= FEW or stored["mark"] != items.mark_up_to(sidecar.ledger, stored["upTo"]):
        _update(sidecar, agent)


def erase(sidecar: Sidecar, forgets: Sequence[object], report: Report) -> None:
    """The file holds no words, but its names are made from them."""
    for agent in sidecar.agents:
        if _path(sidecar, agent).exists():
            _update(sidecar, agent)


def discard(sidecar: Sidecar, agent: Agent) -> None:
    _path(sidecar, agent).unlink(missing_ok=True)


def _update(sidecar: Sidecar, agent: Agent) -> None:
    from processors.items.lifecycle import judged_anew

    up_to, old = items.last_number(sidecar.ledger), _read(sidecar, agent)["links"]
    mark, (views, owners) = items.mark_up_to(sidecar.ledger, up_to), _views(sidecar, agent)
    links = {
        name: judged_anew(_undecided(sidecar, own), agent.zone, old.get(name, {}))
        for name, own in views.items()
        if len(own) >= FEW
    }
    sidecar.home.links.mkdir(mode=0o700, exist_ok=True)
    files.publish(_path(sidecar, agent), orjson.dumps({"upTo": up_to, "mark": mark, "owners": owners, "links": links}))


def _undecided(sidecar: Sidecar, found: list[Item]) -> list[Item]:
    """So that the links still hold when a decision is undone."""
    ended = set[str]().union(*(decisions.items_with(sidecar.ledger.database, each) for each in ("done", "retire")))
    return [item._replace(state="current") if item.id in ended and item.kind != "resolved" else item for item in found]


def _views(sidecar: Sidecar, agent: Agent) -> tuple[dict[str, list[Item]], str]:
    """The items of each conversation and of the owner, and the name of the latter. Most owners have one chat."""
    from watcher.memory.view import Memory

    every = episodes.of_agent(sidecar.ledger, agent.id)
    views = {}
    for key in sorted({episode.key for episode in every if episode.key}):
        memory = Memory(sidecar, agent, key)
        views[key] = items.of_episodes(sidecar.ledger, (each.id for each in memory.episodes(every))) + memory.added()
    owner = Memory(sidecar, agent)
    told = [(episode.key, own) for episode in owner.episodes(every) if (own := owner.items([episode]))]
    if len(keys := {key for key, _ in told}) == 1 and keys <= views.keys():
        return views, keys.pop()
    return views | {_OWNER: [item for _, own in told for item in own] + owner.added()}, _OWNER


def _read(sidecar: Sidecar, agent: Agent) -> dict[str, Any]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        stored = orjson.loads(_path(sidecar, agent).read_bytes())
        links = {name: dict(own) for name, own in dict(stored["links"]).items()}
        return {"upTo": int(stored["upTo"]), "mark": stored["mark"], "owners": str(stored["owners"]), "links": links}
    return {"upTo": 0, "mark": "", "owners": _OWNER, "links": {}}


def _path(sidecar: Sidecar, agent: Agent) -> Path:
    return sidecar.home.links / f"{short_hash(agent.id)}.json"
