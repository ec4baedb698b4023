"""Hand over by writing to the live transcript, where no hook does it."""

from collections.abc import Sequence

from processors.turns import DAY, MINUTE
from watcher import clock
from watcher.errors import ConfigError, HoldoverError
from watcher.gateways.base import Agent, Arrival
from watcher.gateways.capabilities import Busy, Injector, Live, required
from watcher.ingest.erasures import Forget
from watcher.ledger import changes, episodes
from watcher.ledger.changes import Change
from watcher.ledger.episodes import Episode
from watcher.report import Report
from watcher.sidecar import Sidecar

RECENT = 2 * DAY
SOONEST_RETRY, LATEST_RETRY = 1000, 15 * MINUTE


def offered(sidecar: Sidecar, command: str = "") -> Injector:
    problem = f"{sidecar.gateway.name} has no transcript to inject into"
    return required(sidecar.gateway.injector(command), problem, "`holdover install` sets up its handoff.")


def injector_for(sidecar: Sidecar, agent: Agent) -> Injector:
    """Raises `ConfigError` where injecting is not known to be safe."""
    found = offered(sidecar, sidecar.settings(agent).gateway_command)
    found.check(agent)
    return found


def after_flush(sidecar: Sidecar, agent: Agent, report: Report) -> None:
    if not sidecar.is_watching or sidecar.dry_run:
        return
    awaiting = episodes.awaiting_injection(sidecar.ledger, agent.id, clock.now() - RECENT)
    if not awaiting or not sidecar.gateway.injector("") or sidecar.gateway.hook.state().installed:
        return
    try:
        writer = injector_for(sidecar, agent)
    except ConfigError as error:
        report.notices.append(f"No handoff is delivered; {error}")
        return
    for episode in awaiting:
        with sidecar.ledger.lock(), report.attempt("inject into", episode.key):
            try:
                _hand_over(sidecar, agent, writer.live(agent, episode.key), episode)
            except Busy:
                # A turn that never finishes is looked at less and less often.
                report.due(clock.now() + min(max(SOONEST_RETRY, clock.now() - episode.last_change), LATEST_RETRY))


def _hand_over(sidecar: Sidecar, agent: Agent, live: Live, episode: Episode) -> None:
    from watcher.handoff import building

    if live.session_id != episode.session_id:
        return
    arrival = Arrival(agent.id, episode.key, episode.session_id, episode.entry)
    if live.was_injected:
        _record(sidecar, agent, episode.key, live.session_id, live.in_force)
    elif text := building.for_arrival(sidecar, agent, arrival).text:
        put(sidecar, agent, episode.key, live, text)
    else:
        _mark_served(sidecar, agent, live.session_id)


def put(sidecar: Sidecar, agent: Agent, key: str, live: Live, text: str) -> bool:
    """False if the transcript carries this handoff already. Call it under the lock."""
    is_new = not live.carries(text)
    if not sidecar.dry_run:
        _record(sidecar, agent, key, live.session_id, live.inject(text) if is_new else live.in_force)
    return is_new


def _record(sidecar: Sidecar, agent: Agent, key: str, session_id: str, entry: str) -> None:
    """An entry that the log lacks, after a crash or a lost ledger, is logged now so that it can be undone."""
    ledger = sidecar.ledger
    with ledger.transaction():
        _mark_served(sidecar, agent, session_id)
        if entry and not changes.has_injected(ledger, entry):
            detail = {"key": key, "session": session_id, "entry": entry}
            changes.add(ledger, agent.id, "inject", f"a handoff in session {session_id} of {key}", detail)


def _mark_served(sidecar: Sidecar, agent: Agent, session_id: str) -> None:
    sidecar.ledger.put(f"injected:{episodes.identify(agent.id, session_id, '')}", True)


def undo(sidecar: Sidecar, agent: Agent, change: Change, report: Report) -> None:
    key, writer = change.detail["key"], injector_for(sidecar, agent)
    if writer.session_of(agent, key) != change.detail["session"]:
        report.notices.append("That session has ended, so no model is sent the handoff. Its archive was not changed.")
        return
    live = writer.live(agent, key)
    if live.in_force == change.detail["entry"]:
        if not sidecar.dry_run:
            live.withdraw()
        report.notices.append("A further entry cancels the handoff. Its text stays in the transcript's file.")
        report.notices += writer.caveats()
    elif live.is_compacted_since:
        raise HoldoverError(
            f"cannot undo change {change.id}: the gateway has since folded the handoff into its own summary of {key}",
            "Send /new in that conversation to leave it behind.",
        )


def erase(sidecar: Sidecar, forgets: Sequence[Forget], report: Report) -> None:
    """We may not rewrite a transcript, but we can stop its handoff from reaching the model."""
    for change in changes.find(sidecar.ledger, kind="inject", undone=False):
        key, session_id = change.detail["key"], change.detail["session"]
        if not any(_may_hold(sidecar, change, forget) for forget in forgets):
            continue
        report.notices.append(f"The handoff injected into session {session_id} stays in that transcript's file.")
        try:
            undo(sidecar, sidecar.agent(change.agent), change, Report())
            changes.mark_undone(sidecar.ledger, change)
        except (HoldoverError, OSError):
            report.notices.append(f"The model may still be sent it: run `holdover undo {change.id}`, or reset {key}.")


def _may_hold(sidecar: Sidecar, change: Change, forget: Forget) -> bool:
    record, earlier = forget.record, episodes.of_key(sidecar.ledger, change.agent, change.detail["key"])
    return any(
        episode.id in record.get("episodes", ()) or episode.session_id == record.get("session")
        for episode in earlier
        if episode.started_at < change.at and episode.session_id != change.detail["session"]
    )
