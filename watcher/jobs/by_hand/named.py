"""Find the episodes that the user named for `holdover flush`, reading them first if need be."""

import os
from pathlib import Path

from watcher.errors import ConfigError
from watcher.gateways.base import Agent, Source
from watcher.ingest import bind, sources
from watcher.ledger import episodes, senders
from watcher.ledger.episodes import Episode
from watcher.report import Report
from watcher.sidecar import Sidecar


def find(sidecar: Sidecar, name: str, agents: list[Agent], report: Report) -> list[Episode]:
    """`name` is a file, a session id, an episode id or a session key."""
    if os.path.lexists(name):
        path = Path(name).absolute()
        return _of_file(sidecar, _agent_of(sidecar, path, agents), path, report)
    found = [episode for agent in agents for episode in _of_session(sidecar, agent, name, report)]
    if not found:
        raise ConfigError(f"{name} is neither a file nor a session", "`holdover status --episodes` lists the sessions.")
    return found


def check_key(sidecar: Sidecar, episode: Episode, key: str) -> None:
    agent = sidecar.agent(episode.agent)
    is_another_agents = key.startswith("agent:") and key.split(":")[1].lower() != agent.id
    if is_another_agents or sidecar.audience(agent, key).kind not in ("direct", "group"):
        problem = f"--session-key {key!r} is not a conversation of agent {agent.id} that is remembered"
        raise ConfigError(problem, "`holdover status --episodes` lists the keys.")
    if episode.key != key and sidecar.audience(agent, episode.key).kind not in ("direct", "unknown"):
        problem = f"session {episode.session_id} belongs to {episode.key}, whose talk is kept apart"
        raise ConfigError(problem, "Leave out --session-key.")


def _agent_of(sidecar: Sidecar, path: Path, agents: list[Agent]) -> Agent:
    folder = sidecar.gateway.state_dir.resolve() / "agents"
    for agent in sidecar.agents:
        if path.resolve().is_relative_to(folder / agent.id):
            if agent not in agents:
                raise ConfigError(f"{path} is a transcript of agent {agent.id}", "Leave out --agent.")
            return agent
    if len(agents) != 1:
        known = ", ".join(agent.id for agent in agents)
        raise ConfigError(f"{path} could belong to any of these agents: {known}", "Name one with --agent.")
    return agents[0]


def _of_file(sidecar: Sidecar, agent: Agent, path: Path, report: Report) -> list[Episode]:
    ledger = sidecar.ledger
    known = episodes.values_of(ledger, agent.id, "id")
    ids = sources.store(sidecar, agent, sidecar.gateway.read_file(path))
    if path.resolve().is_relative_to(sidecar.gateway.state_dir.resolve()):
        return _revived(sidecar, agent, ids, report)
    for episode_id in set(ids) - known:
        # Who spoke to some other gateway says nothing about who owns this one.
        senders.delete_unless_alone(ledger, episode_id)
    return _revived(sidecar, agent, ids, None)


def _of_session(sidecar: Sidecar, agent: Agent, name: str, report: Report) -> list[Episode]:
    ledger = sidecar.ledger
    sessions = {name, *(episode.session_id for episode in episodes.named(ledger, name))}
    for source in list(sidecar.gateway.sources(agent)):
        if isinstance(source, Source) and source.session_id in sessions:
            sources.store(sidecar, agent, sidecar.gateway.read(agent, source, ""))
    named = [episode.id for episode in episodes.named(ledger, name) if episode.agent == agent.id]
    if named:
        return _revived(sidecar, agent, named, report)
    return [episode for episode in episodes.of_key(ledger, agent.id, name) if name and not episode.deleted]


def _revived(sidecar: Sidecar, agent: Agent, ids: list[str], report: Report | None) -> list[Episode]:
    """A session that was deleted in the gateway is remembered once it is asked for. With `report`, keys are sought."""
    ledger = sidecar.ledger
    for episode_id in ids:
        episodes.update(ledger, episode_id, deleted=False)
    if report:
        bind.request(ledger, agent)
        bind.bind_if_due(sidecar, agent, report)
    return [episode for episode_id in ids if (episode := episodes.get(ledger, episode_id))]
