"""Save the episodes that the user named, due or not, by the route that they chose."""

from collections.abc import Callable, Sequence
from functools import partial

from watcher.curation import rewriting
from watcher.curation.rewriting import SavedTalk
from watcher.errors import ConfigError
from watcher.gateways.base import Agent
from watcher.ingest import horizon
from watcher.jobs import forget, run
from watcher.jobs.by_hand import named as flush_named
from watcher.ledger import episodes, turns
from watcher.ledger.episodes import Episode
from watcher.ledger.turns import Only
from watcher.memory.batch import by_day, extract_owners
from watcher.memory.ownership import Ownership
from watcher.notes import reconcile, saving
from watcher.report import Report
from watcher.settings import MODEL_ROUTES, FlushSettings, Via
from watcher.sidecar import Sidecar

Rewrite = Callable[[Callable[[], SavedTalk | None]], bool]

_OWN_LOGIN, _OWN_SERVER = {"gateway", "agent"}, {"openai", "anthropic"}


def named_episodes(
    sidecar: Sidecar, names: Sequence[str], agents: list[Agent], key: str | None, report: Report
) -> list[Episode]:
    """Every name is resolved before anything is saved."""
    for agent in agents:
        run.catch_up(sidecar, agent, report, horizon.current(sidecar.ledger))
    forget.finish(sidecar, report)
    found = {episode.id: episode for name in names for episode in flush_named.find(sidecar, name, agents, report)}
    if key is None:
        return list(found.values())
    for episode in found.values():
        flush_named.check_key(sidecar, episode, key)
    for episode in found.values():
        episodes.bind(sidecar.ledger, episode.agent, {episode.session_id: key})
    return [episode._replace(key=key) for episode in found.values()]


def choose_route(sidecar: Sidecar, agent: Agent, via: Via | None) -> None:
    """Use this route for the rest of the command. Raises `ConfigError` if it cannot work."""
    settings = sidecar.settings(agent)
    chosen = _rerouted(settings.flush, via or settings.flush.via)
    sidecar.config.agents[agent.id] = settings._replace(flush=chosen)
    if chosen.via in MODEL_ROUTES:
        from watcher.models.health import SWITCHED_OFF
        from watcher.models.route import Route

        route = Route(sidecar, agent, chosen)
        if via and not route.is_enabled:
            raise ConfigError(SWITCHED_OFF, "Switch that on, or use --via extract.")
        if route.is_enabled and not sidecar.dry_run:
            route.check()


def save(sidecar: Sidecar, agent: Agent, named: Sequence[Episode], again: bool, report: Report) -> int:
    """Returns how many episodes were redone."""
    ownership = Ownership(sidecar, agent)
    reconcile.reconcile(sidecar, agent, report)
    rewrite = _rewriter(ownership, report)
    redone = sum(_redo(ownership, e, rewrite, report) for e in named if again and _is_noted(ownership, e))
    to_curate = []
    for episode in named:
        if not _has_work(ownership, episode):
            continue
        if ownership.settings.flush.via in MODEL_ROUTES and _is_noted(ownership, episode):
            to_curate.append(episode)
        else:
            saving.flush_episode(ownership, episode, report)
    if to_curate:
        from watcher.curation.flush import flush_curated

        flush_curated(ownership, to_curate, report, is_by_hand=True)
    return redone


def _rerouted(settings: FlushSettings, via: Via) -> FlushSettings:
    """One provider's key and model must not be sent to another."""
    both = {settings.via, via}
    fits = len(both & set(MODEL_ROUTES)) < 2 or both == _OWN_LOGIN or (both == _OWN_SERVER and settings.base_url)
    if fits:
        return settings._replace(via=via)
    return settings._replace(via=via, model="", base_url="", api_key_env="", api_key_file="")


def _is_noted(ownership: Ownership, episode: Episode) -> bool:
    return not ownership.why_not_remembered(episode) and not ownership.why_no_notes(episode)


def _has_work(ownership: Ownership, episode: Episode) -> bool:
    """Talk that was held back only because notes were off is let in."""
    ledger = ownership.sidecar.ledger
    if episode.state == "skipped" and _is_noted(ownership, episode):
        turns.renew(ledger, episode.id, Only.HELD)
    return episode.state != "saved" or bool(turns.unsaved(ledger, episode.id, 1))


def _redo(ownership: Ownership, episode: Episode, rewrite: Rewrite, report: Report) -> bool:
    if ownership.agent.keeps_own_memory:
        raise ConfigError(f"agent {ownership.agent.id} has no notes of ours to redo", "Leave out --again.")
    saved = list(turns.stream(ownership.sidecar.ledger, episode.id, Only.SAVED))
    outcomes = []
    for day, said in by_day(saved, ownership.agent.zone).items():
        read = partial(rewriting.stretch, ownership, episode, said[0].at, said[-1].at)
        old = read()
        if not old or len(old.batch.turns) < len(said):
            report.notices.append(f"The notes of {day} that someone edited or deleted stay as they are.")
        outcomes.append(bool(old) and rewrite(read))
    return any(outcomes)


def _rewriter(ownership: Ownership, report: Report) -> Rewrite:
    if ownership.settings.flush.via not in MODEL_ROUTES:
        return partial(_extract_again, ownership, report)
    from watcher.curation.calls import Caller
    from watcher.curation.digest import Curator
    from watcher.curation.upgrade.asking import redo_by_hand

    return partial(redo_by_hand, Curator(ownership, Caller(ownership, report, is_by_hand=True)))


def _extract_again(ownership: Ownership, report: Report, read: Callable[[], SavedTalk | None]) -> bool:
    sidecar = ownership.sidecar
    with sidecar.ledger.lock():
        with sidecar.ledger.transaction(durable=True):
            if old := read():
                rewriting.upgrade(ownership, old, extract_owners(ownership, old.batch), report)
        reconcile.reconcile(sidecar, ownership.agent, report)
    return bool(old)
