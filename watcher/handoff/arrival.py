"""Answer a hook whose episode has no frozen handoff yet."""

import sqlite3
import time
from contextlib import suppress

from processors.redact import redact
from processors.turns import DAY, MINUTE
from watcher import clock, frozen
from watcher.gateways.base import Agent, Arrival
from watcher.handoff import building
from watcher.ingest import horizon, sources
from watcher.ingest.rereading import awaits_renewal
from watcher.ledger import Ledger, decisions, episodes, items, journal
from watcher.memory.view import is_served
from watcher.report import Report
from watcher.sidecar import Sidecar

BUSY_MILLIS = 600


def answer(sidecar: Sidecar, arrival: Arrival) -> str:
    agent = sidecar.agent(arrival.agent_id)
    if not is_served(sidecar, agent, arrival.key):
        _keep_out(sidecar, agent, arrival)
        return ""
    try:
        return _build(sidecar, agent, arrival)
    except Exception:  # whatever went wrong, the agent should know that it has been reset
        if sidecar.settings(agent).handoff.mode == "none":
            return ""
        return building.notice(agent, arrival.room)


def _keep_out(sidecar: Sidecar, agent: Agent, arrival: Arrival) -> None:
    """An archive may not say whose it was, and an excluded one must never be taken for the owner's."""
    if sidecar.audience(agent, arrival.key).kind == "excluded":
        episodes.bind(sidecar.ledger, agent.id, {arrival.session_id: arrival.key})
        frozen.save(sidecar.home, arrival, "", clock.now() + DAY)


def _build(sidecar: Sidecar, agent: Agent, arrival: Arrival) -> str:
    deadline = time.monotonic() + sidecar.gateway.read_seconds
    ledger, report, is_complete = sidecar.ledger, Report(), False
    ledger.wait_at_most(BUSY_MILLIS)
    steering = _steering(ledger, agent)
    # With the ledger busy or the disk full, what it already holds is still worth giving.
    with suppress(sqlite3.OperationalError, OSError):
        episodes.bind(ledger, agent.id, {arrival.session_id: arrival.key})
        is_complete = sources.ingest(sidecar, agent, report, horizon.current(ledger), deadline)
    # A ledger that no pass has used yet holds nothing from before the forget.
    if journal.unfinished(ledger, "forget") and ledger.get("last_pass_at"):
        return building.notice(agent, arrival.room)
    built = building.for_arrival(sidecar, agent, arrival, is_complete)
    if awaits_renewal(ledger, agent):  # that takes too long for a waiting turn
        built = built._replace(text=str(redact(built.text)))
    if is_complete:
        # A source that could not be read may hold part of the story, so look again soon.
        expires_at = min(built.expires_at, clock.now() + 5 * MINUTE) if report.errors else built.expires_at
        with suppress(OSError):
            frozen.save(sidecar.home, arrival, built.text, expires_at)
        if _steering(ledger, agent) != steering:
            frozen.thaw(sidecar.home)
    return built.text


def _steering(ledger: Ledger, agent: Agent) -> object:
    """A forget, decision or addition that comes while a handoff is built thaws the others too early for this one."""
    added = items.of_episodes(ledger, [items.added_episode(agent.id)])
    return journal.count(ledger, "forget")[0], decisions.signature(ledger.database), added
