"""Save the episodes that are due, with a model or without."""

from processors.turns import DAY, MINUTE
from watcher import clock
from watcher.gateways.base import Agent
from watcher.ingest import bind
from watcher.ingest.horizon import has_only_older_work, start_in
from watcher.ledger import episodes, turns
from watcher.ledger.episodes import Episode
from watcher.ledger.turns import Only
from watcher.memory.batch import digested_ahead
from watcher.memory.ownership import Ownership
from watcher.notes import saving
from watcher.report import Report
from watcher.settings import MODEL_ROUTES
from watcher.sidecar import Sidecar
from watcher.workers import in_groups


def flush_due(sidecar: Sidecar, agent: Agent, report: Report, horizon: int) -> None:
    ledger = sidecar.ledger
    ownership = Ownership(sidecar, agent)
    _reconsider_held_turns(ownership)
    keys_are_in_doubt = bind.is_due(ledger, agent)
    pending = episodes.find(ledger, agent=agent.id, state=("pending", "failed"))
    to_extract, to_curate, starts = [], [], {}
    for episode in pending:
        since = starts[episode.id] = start_in(ledger, episode.id, horizon)
        due_at = _due_at(ownership, episode, since)
        if due_at and (episode.last_change < horizon or since and has_only_older_work(ledger, episode.id, horizon)):
            report.older += 1
            continue
        report.older += bool(due_at and since)
        if keys_are_in_doubt and not episode.key:
            report.pending += 1
        elif due_at > clock.now():
            report.pending += 1
            report.due(due_at)
        elif due_at and ownership.settings.flush.via in MODEL_ROUTES and not ownership.why_no_notes(episode):
            to_curate.append(episode)
        else:
            to_extract.append(episode)
    done = 0
    ahead = (
        (episode, None if starts[episode.id] else digested)
        for episode, digested in digested_ahead(ownership, to_extract)
    )
    for group in in_groups(ahead, lambda digested: digested.batch.turns):
        report.progress(f"Saving {agent.id}", done, len(to_extract))
        done += len(group)
        if len(group) == 1 or not saving.flush_together(ownership, [each for _, each in group if each], report):
            for episode, digested in group:
                with saving.failing_alone(ledger, episode, report):
                    saving.flush_episode(ownership, episode, report, digested, starts[episode.id])
    if to_curate:
        from watcher.curation.flush import flush_curated

        flush_curated(ownership, to_curate, report, horizon=horizon)


def _due_at(ownership: Ownership, episode: Episode, since: int) -> int:
    """Zero for an episode that has nothing to save."""
    if not episode.last_turn_at or ownership.why_not_remembered(episode):
        return 0
    ledger = ownership.sidecar.ledger
    awaits_reply = episode.last_turn_at == episode.last_human_at
    if episode.is_over and not episode.key and awaits_reply and bind.may_yet_be_indexed(episode):
        return episode.last_turn_at + bind.INDEX_LAG
    if episode.is_over or episode.last_turn_at > clock.now() + DAY:  # it would not seem quiet until then
        return 1
    oldest = next((turn.at for turn in turns.unsaved(ledger, episode.id, 1, since)), 0)
    return max(episode.last_human_at, oldest) + ownership.settings.flush.quiet_minutes * MINUTE if oldest else 1


def _reconsider_held_turns(ownership: Ownership) -> None:
    ledger, agent_id = ownership.sidecar.ledger, ownership.agent.id
    if ledger.get(f"policy:{agent_id}") == ownership.policy:
        return
    with ledger.transaction():
        for episode in (e for e in episodes.find(ledger, agent=agent_id) if e.last_turn_at and e.why):
            if not ownership.why_no_notes(episode) and turns.renew(ledger, episode.id, Only.HELD):
                episodes.update(ledger, episode.id, state="pending")
        ledger.put(f"policy:{agent_id}", ownership.policy)
