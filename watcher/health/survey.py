"""What each conversation will get, and why."""

from typing import NamedTuple

from processors import tokens
from watcher import clock
from watcher.gateways.base import Agent
from watcher.handoff import building as handoff
from watcher.health import left_out
from watcher.ingest import horizon
from watcher.jobs import run
from watcher.ledger import episodes, turns
from watcher.ledger.episodes import Episode
from watcher.memory.ownership import NOT_THE_OWNER, Ownership
from watcher.memory.people import UNNAMED
from watcher.memory.view import is_served
from watcher.report import Report
from watcher.sidecar import Sidecar


class Conversation(NamedTuple):
    agent: str
    session_key: str
    handoff: bool
    notes: bool
    why: str
    handoff_chars: int = 0
    handoff_tokens: int = 0


class Survey(NamedTuple):
    conversations: list[Conversation]
    shared_agents: list[str]  # they keep notes, and others can talk to them
    doubts: list[left_out.LeftOut]


def survey(sidecar: Sidecar, report: Report) -> Survey:
    result = Survey([], [], [])
    for agent in sidecar.agents:
        run.catch_up(sidecar, agent, report, horizon.current(sidecar.ledger))
        ownership = Ownership(sidecar, agent)
        latest = {episode.key: episode for episode in episodes.find(sidecar.ledger, agent=agent.id) if episode.key}
        with report.attempt("read the session index of", agent.id):
            for key in sidecar.gateway.index(agent, {}).current.keys() - latest.keys():
                latest[key] = _not_yet_read(agent, key)
        result.conversations.extend(_describe(ownership, latest[key]) for key in sorted(latest))
        has_groups = any(sidecar.audience(agent, key).kind == "group" for key in latest)
        has_strangers = ownership.people.seen - ownership.owners
        if not ownership.agent_refusal and (agent.open_to_others or has_groups or has_strangers):
            result.shared_agents.append(agent.id)
        if (missing := left_out.find(sidecar, agent)) and missing.is_in_doubt:
            result.doubts.append(missing)
    return result


def _describe(ownership: Ownership, episode: Episode) -> Conversation:
    sidecar, agent = ownership.sidecar, ownership.agent
    if agent.keeps_own_memory:
        return Conversation(agent.id, episode.key, False, True, "a few items of each long session")
    if not is_served(sidecar, agent, episode.key):
        return Conversation(
            agent.id, episode.key, False, False, ownership.why_not_remembered(episode) or "unknown audience"
        )
    text = handoff.preview(sidecar, agent, episode.key, "daily", clock.now()).text
    has_notes, why = _notes(ownership, episode)
    has_handoff = sidecar.settings(agent).handoff[:2] != ("none", "none")
    return Conversation(agent.id, episode.key, has_handoff, has_notes, why, len(text), tokens.estimate(text))


def _notes(ownership: Ownership, episode: Episode) -> tuple[bool, str]:
    if why := ownership.why_no_notes(episode):
        return False, why
    if ownership.is_listed(episode):
        return True, "listed under `flush.include`"
    prompts = turns.last_prompts(ownership.sidecar.ledger, episode.id, 200)
    owners, others = ownership.split(episode, prompts, ())
    peer = ownership.sidecar.audience(ownership.agent, episode.key).peer
    if not others:
        return (True, "the owner's talk") if owners or ownership.is_owners_key(episode) else (False, NOT_THE_OWNER)
    senders = ", ".join(sorted({turn.sender or peer or UNNAMED for turn in others}))
    return bool(owners), f"from {senders}: {NOT_THE_OWNER}"


def _not_yet_read(agent: Agent, key: str) -> Episode:
    return Episode("", agent.id, "", "", key, "unknown", 0, None, 0, 0, False, False, False, False, "pending", "", None)
