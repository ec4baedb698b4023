"""The owner's current state, across their direct conversations."""

from processors.handoff import Occasion, Past
from processors.handoff.brief import brief
from watcher import clock
from watcher.gateways.base import Agent
from watcher.memory import links
from watcher.memory.view import Memory
from watcher.sidecar import Sidecar


def context(sidecar: Sidecar, agent: Agent, max_chars: int) -> str:
    memory = Memory(sidecar, agent)
    found = memory.added()
    last_start = 0
    for episode in memory.episodes():
        if own := memory.items([episode]):
            found += own
            last_start = min(item.at for item in own)
    past = Past(found, (), (), last_start, 0, "", links.load(sidecar, agent, None))
    return brief(past, Occasion(clock.now(), agent.zone, "unknown"), max_chars)
