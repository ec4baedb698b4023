"""Inject the handoff that a user asks for by name."""

import time
from pathlib import Path
from typing import NamedTuple

from processors.handoff import Budget, Occasion, compose
from watcher import clock
from watcher.errors import ConfigError, HoldoverError
from watcher.gateways.base import Agent, Opening
from watcher.gateways.capabilities import Busy, Injector
from watcher.handoff import building, inject
from watcher.ingest import bind, horizon
from watcher.ingest import sources as ingest
from watcher.jobs import forget, run
from watcher.ledger import episodes
from watcher.ledger.episodes import Episode
from watcher.memory.view import Memory, is_served
from watcher.report import Report
from watcher.sidecar import Sidecar

ATTEMPTS, PAUSE_SECONDS = 20, 0.25


class Outcome(NamedTuple):
    session_id: str
    characters: int
    injected: bool


def carry_out(sidecar: Sidecar, key: str, agent_id: str | None, archive: Path | None, report: Report) -> Outcome:
    agent, session_id = _find(sidecar, key, agent_id)
    writer = inject.injector_for(sidecar, agent)
    if not is_served(sidecar, agent, key):
        kind = sidecar.audience(agent, key).kind
        raise ConfigError(f"{key} gets no handoff: its kind is {kind}", "Name a direct chat or a group.")
    run.catch_up(sidecar, agent, report, horizon.current(sidecar.ledger))
    forget.finish(sidecar, report)
    if archive:
        text = _of_archive(Memory(sidecar, agent, key), _store(sidecar, agent, key, session_id, archive, report))
    else:
        text = _of_earlier_episodes(sidecar, agent, key, session_id)
    if not text:
        raise HoldoverError(
            f"there is nothing to hand over to {key} from {archive or 'an earlier session'}",
            "Name an archive that holds talk with --from, or read older ones with `holdover run --all`.",
        )
    report.notices += writer.caveats()
    if sidecar.gateway.hook.state().installed:
        report.notices.append("The hook is installed, so this conversation gets its handoff as well.")
    return Outcome(session_id, len(text), _put_between_turns(sidecar, agent, writer, key, session_id, text))


def _find(sidecar: Sidecar, key: str, agent_id: str | None) -> tuple[Agent, str]:
    # Agents can share one store, so the agent that the key names comes first.
    agents = sorted(sidecar.chosen(agent_id), key=lambda agent: not key.startswith(f"agent:{agent.id}:"))
    for agent in agents:
        if session_id := inject.offered(sidecar).session_of(agent, key):
            return agent, session_id
    inject.injector_for(sidecar, agents[0])
    raise ConfigError(f"there is no live conversation {key}", "`holdover status --episodes` lists the session keys.")


def _put_between_turns(sidecar: Sidecar, agent: Agent, writer: Injector, key: str, session_id: str, text: str) -> bool:
    attempts_left = ATTEMPTS
    while True:
        try:
            with sidecar.ledger.lock():
                live = writer.live(agent, key)
                if live.session_id != session_id:
                    raise HoldoverError(f"{key} has just been reset", "Run the command again.")
                return inject.put(sidecar, agent, key, live, text)
        except Busy:
            if not (attempts_left := attempts_left - 1):
                raise
            time.sleep(PAUSE_SECONDS)


def _of_earlier_episodes(sidecar: Sidecar, agent: Agent, key: str, session_id: str) -> str:
    current = episodes.get(sidecar.ledger, episodes.identify(agent.id, session_id, ""))
    start, reason = (current.started_at, current.reason) if current else (clock.now(), "unknown")
    return building.preview(sidecar, agent, key, reason, start - 1, "summary").text


def _of_archive(memory: Memory, named: list[Episode]) -> str:
    """As of the archive's end, so that its summary is carried however old it is."""
    if not (spoken := [episode for episode in named if episode.last_turn_at]):
        return ""
    settings = memory.sidecar.settings(memory.agent).handoff
    budget = Budget(settings.max_tokens, settings.max_chars, settings.last_messages)
    occasion = Occasion(spoken[-1].last_change, memory.agent.zone, "unknown")
    return compose("summary", building.past_of(memory, spoken), occasion, budget)


def _store(sidecar: Sidecar, agent: Agent, key: str, live_id: str, archive: Path, report: Report) -> list[Episode]:
    """A handoff goes only to the conversation that it came from. Where nothing says which, the user's word counts."""
    ledger, gateway = sidecar.ledger, sidecar.gateway
    opening = next(record for record in gateway.read_file(archive) if isinstance(record, Opening))
    if opening.session_id == live_id:
        raise ConfigError(f"{archive} is the live session itself", "Name an earlier session's archive.")
    holders = [other.id for other in sidecar.agents if _holds(sidecar, other, opening.session_id)]
    if holders and agent.id not in holders:
        raise _foreign(archive, f"agent {holders[0]}", key)
    ids = ingest.store(sidecar, agent, gateway.read_file(archive))
    bind.request(ledger, agent)
    bind.bind_if_due(sidecar, agent, report)
    named = [episode for episode_id in ids if (episode := episodes.get(ledger, episode_id))]
    for episode in named:
        if episode.key not in ("", key):
            raise _foreign(archive, episode.key, key)
        if episode.group_sign and sidecar.audience(agent, key).kind != "group":
            raise _foreign(archive, "a group chat", key)
    return named


def _holds(sidecar: Sidecar, agent: Agent, session_id: str) -> bool:
    sources = sidecar.gateway.sources(agent)
    return any(source.session_id == session_id for source in sources if not isinstance(source, Exception))


def _foreign(archive: Path, holder: str, key: str) -> ConfigError:
    return ConfigError(f"{archive} belongs to {holder}, not to {key}", "Name an archive of the same conversation.")
