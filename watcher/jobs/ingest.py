"""Bring the gateway's transcripts into the ledger."""

import time
from collections.abc import Iterable

from processors.turns import Summary, Turn, short_hash
from watcher.gateways.base import Agent, Branch, Closing, Opening, Position, Record, Sign, Source
from watcher.jobs import bind
from watcher.jobs.erasures import Erasures
from watcher.jobs.report import Report
from watcher.ledger import episodes, turns
from watcher.ledger.episodes import Episode
from watcher.sidecar import Sidecar

BATCH_RECORDS = 2000
NEVER_KEPT = ("automated", "excluded")


def ingest(
    sidecar: Sidecar, agent: Agent, report: Report, since: int = 0, deadline: float | None = None, session_id: str = ""
) -> bool:
    """Read what changed from `since` on, of all sessions or of one. False if the monotonic `deadline` came first."""
    changed = [s for s in _changed_sources(sidecar, agent, report, since) if session_id in ("", s.session_id)]
    if deadline is not None:
        changed.reverse()
    finished = True
    for done, source in enumerate(changed):
        report.progress(f"Reading {agent.id}", done, len(changed))
        if not (finished := _read_source(sidecar, agent, source, report, deadline)):
            break
    bind.bind_if_due(sidecar, agent, report)
    return finished


def store(sidecar: Sidecar, agent: Agent, records: Iterable[Record]) -> list[str]:
    """Store a transcript that the user named, and return the ids of its episodes."""
    writer = _Writer(sidecar, agent, Report(), None)
    for record in records:
        writer.add(record)
    writer.commit()
    return list(writer.episode_ids)


def _changed_sources(sidecar: Sidecar, agent: Agent, report: Report, since: int) -> list[Source]:
    ledger = sidecar.ledger
    _read_again_if_exclusions_changed(sidecar, agent)
    known = dict(ledger.rows("SELECT name, stamp FROM sources WHERE agent = ?", agent.id))
    changed, is_complete = [], True
    for source in sidecar.gateway.sources(agent):
        if isinstance(source, Exception):
            report.fail(source)
            is_complete = False
            continue
        stamp = known.pop(source.name, None)
        if stamp is None and source.changed_at < since and not source.deleted:
            report.older += 1
        elif stamp != source.stamp:
            changed.append(source)
    if known and is_complete:
        with ledger.transaction():
            ledger.execute_many("DELETE FROM sources WHERE agent = ? AND name = ?", [(agent.id, n) for n in known])
            bind.request(ledger, agent)
    return sorted(changed, key=lambda source: source.changed_at)


def _read_again_if_exclusions_changed(sidecar: Sidecar, agent: Agent) -> None:
    ledger, name = sidecar.ledger, f"exclusions:{agent.id}"
    exclusions = short_hash(agent.policy, *sidecar.settings(agent).exclude)
    if ledger.get(name) != exclusions:
        with ledger.transaction():
            ledger.execute("UPDATE sources SET stamp = '', cursor = '' WHERE agent = ?", agent.id)
            ledger.put(name, exclusions)


def _read_source(sidecar: Sidecar, agent: Agent, source: Source, report: Report, deadline: float | None) -> bool:
    ledger = sidecar.ledger
    where = "WHERE agent = ? AND name = ?"
    with ledger.transaction():
        new = "INSERT OR IGNORE INTO sources (agent, name, session_id) VALUES (?, ?, ?)"
        if ledger.execute(new, agent.id, source.name, source.session_id).rowcount:
            bind.request(ledger, agent)
    with report.attempt("read", source.name) as failure:
        if source.deleted:
            _drop_deleted(sidecar, agent, source)
        else:
            cursor = ledger.value(f"SELECT cursor FROM sources {where}", agent.id, source.name) or ""
            writer = _Writer(sidecar, agent, report, source)
            try:
                for record in sidecar.gateway.read(agent, source, cursor):
                    writer.add(record)
                    if deadline is not None and time.monotonic() > deadline:
                        return False
            finally:
                writer.commit()
    stamp = "" if failure else source.stamp
    ledger.execute(f"UPDATE sources SET stamp = ?, error = ? {where}", stamp, "".join(failure), agent.id, source.name)
    return True


def _drop_deleted(sidecar: Sidecar, agent: Agent, source: Source) -> None:
    ledger = sidecar.ledger
    with ledger.transaction():
        for episode in episodes.select(ledger, "agent = ? AND session_id = ?", agent.id, source.session_id):
            ledger.execute("DELETE FROM turns WHERE episode = ? AND state = 'new'", episode.id)
            episodes.update(ledger, episode.id, deleted=True, state="pending")


class _Writer:
    """Stores records in short transactions, so that a hook never waits long."""

    def __init__(self, sidecar: Sidecar, agent: Agent, report: Report, source: Source | None) -> None:
        self.sidecar, self.agent, self.report, self.source = sidecar, agent, report, source
        self.ledger = sidecar.ledger
        self.episode_ids: dict[str, None] = {}
        self._episode: Episode | None = None
        self._waiting: list[Record] = []

    def add(self, record: Record) -> None:
        self._waiting.append(record)
        if len(self._waiting) >= BATCH_RECORDS or type(record) is Position:
            self.commit()

    def commit(self) -> None:
        records, self._waiting = self._waiting, []
        if not records:
            return
        run: list[Turn] = []
        with self.ledger.transaction():
            for record in records:
                if isinstance(record, Turn):
                    run.append(record)
                    continue
                self._store_turns(run)
                run = []
                self._store(record)
            self._store_turns(run)

    def _is_kept(self, episode: Episode) -> bool:
        return not episode.is_our_own and self.sidecar.audience(self.agent, episode.key).kind not in NEVER_KEPT

    def _store_turns(self, run: list[Turn]) -> None:
        episode = self._episode
        if run and episode and self._is_kept(episode):
            added = turns.add(self.ledger, episode.id, Erasures(self.ledger, episode).turns(run))
            self.report.turns += added
            if added and episode.orphaned:
                bind.request(self.ledger, self.agent)

    def _store(self, record: Record) -> None:
        ledger, episode = self.ledger, self._episode
        if isinstance(record, Opening):
            self._episode = episodes.open_episode(ledger, self.agent.id, record)
            self.episode_ids[self._episode.id] = None
        elif isinstance(record, Position):
            self._store_position(record)
        elif episode is None:
            return
        elif isinstance(record, Summary):
            if self._is_kept(episode) and (summary := Erasures(ledger, episode).summary(record)):
                turns.add_summary(ledger, episode.id, summary)
        elif isinstance(record, Closing):
            episodes.update(ledger, episode.id, ended_at=min(record.at, episode.ended_at or record.at))
        elif isinstance(record, Sign):
            episodes.update(ledger, episode.id, **{f"{record.kind}_sign": True})
        elif isinstance(record, Branch):
            turns.set_active(ledger, episode.id, record.id, record.active)

    def _store_position(self, position: Position) -> None:
        if self.source is None:
            return
        where, name = "WHERE agent = ? AND name = ?", (self.agent.id, self.source.name)
        lost_before, session_before = self.ledger.execute(
            f"SELECT lost_lines, session_id FROM sources {where}", *name
        ).fetchone() or (0, "")
        session_id = self._episode.session_id if self._episode else session_before
        self.report.lost_lines += max(0, position.lost_lines - lost_before)
        self.ledger.execute(
            f"UPDATE sources SET cursor = ?, lost_lines = ?, session_id = ? {where}", *position, session_id, *name
        )
        if session_id != session_before:
            bind.request(self.ledger, self.agent)
