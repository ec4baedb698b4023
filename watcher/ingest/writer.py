"""Put a gateway's records into the ledger."""

from processors.disclosures import Disclosures, without
from processors.turns import Summary, Turn
from watcher.gateways.base import Agent, Branch, Closing, Opening, Position, Record, Sign, Source
from watcher.ingest import bind, off_record
from watcher.ingest.erasures import Erasures
from watcher.ingest.redating import Redater
from watcher.ingest.rereading import Rereading
from watcher.ledger import episodes, summaries, transcripts, turns
from watcher.ledger.episodes import Episode
from watcher.ledger.turns import Only
from watcher.report import Report
from watcher.sidecar import Sidecar

BATCH_RECORDS = 2000
CONTEXT_TURNS = 6
NEVER_KEPT = ("automated", "excluded")


class Writer:
    """Stores records in short transactions, so that a hook never waits long."""

    def __init__(
        self, sidecar: Sidecar, agent: Agent, report: Report, source: Source | None, rereading: Rereading | None = None
    ) -> None:
        self.sidecar, self.agent, self.report, self.source = sidecar, agent, report, source
        self.ledger = sidecar.ledger
        self.episode_ids: dict[str, None] = {}
        self._episode: Episode | None = None
        self._waiting: list[Record] = []
        self._rereading = rereading
        self._disclosures: dict[str, Disclosures] = {}
        self._earlier_secrets: dict[str, str] | None = None
        self._news_since: dict[str, int] = {}  # by episode, in this transaction
        self._redater = Redater(self.ledger, agent, source)

    def add(self, record: Record) -> None:
        self._waiting.append(record)
        if len(self._waiting) >= BATCH_RECORDS or type(record) is Position:
            self.commit()

    def commit(self) -> None:
        records, self._waiting = self._waiting, []
        if not records:
            return
        records = self._redater.mend(records)
        if self._earlier_secrets is None and any(type(record) is Summary for record in records):
            self._earlier_secrets = self._secrets_before_cursor()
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
            while self._news_since:
                off_record.drop_summaries(self.ledger, *self._news_since.popitem())

    def _is_kept(self, episode: Episode) -> bool:
        return not episode.is_our_own and self.sidecar.audience(self.agent, episode.key).kind not in NEVER_KEPT

    def _store_turns(self, run: list[Turn]) -> None:
        episode = self._episode
        if run and episode and self._is_kept(episode):
            self._news_since.setdefault(episode.id, run[0].at)
            run = Erasures(self.ledger, episode).turns(self._conceal(episode, run))
            if self._rereading and self.source:
                run = self._rereading.correct(episode.id, run, self.source)
            added = turns.add(self.ledger, episode.id, run)
            self.report.turns += added
            if added and episode.orphaned:
                bind.request(self.ledger, self.agent)

    def _conceal(self, episode: Episode, run: list[Turn]) -> list[Turn]:
        if episode.id not in self._disclosures:
            before = turns.latest(self.ledger, episode.id, CONTEXT_TURNS, Only.VISIBLE, Only.TALK, until=run[0].at)
            ids = {turn.id for turn in run}
            self._disclosures[episode.id] = Disclosures(turn for turn in before if turn.id not in ids)
        concealed = list(map(self._disclosures[episode.id].conceal, run))
        if self._disclosures[episode.id].secrets:
            self.ledger.put(self._disclosed_mark(episode.session_id), True)
        return concealed

    def _disclosed_mark(self, session_id: str) -> str:
        return f"disclosed:{self.agent.id}:{session_id}"

    def _secrets_before_cursor(self) -> dict[str, str]:
        """A summary may repeat a secret of any age, and only the transcript still knows that."""
        if self.source is None:
            return {}
        progress = transcripts.get(self.ledger, self.agent.id, self.source.name)
        if not progress.cursor or not self.ledger.get(self._disclosed_mark(progress.session_id)):
            return {}
        disclosures = Disclosures()
        for record in self.sidecar.gateway.read(self.agent, self.source, ""):
            if isinstance(record, Turn):
                disclosures.conceal(record)
        return disclosures.secrets

    def _store_summary(self, episode: Episode, record: Summary) -> None:
        disclosures = self._disclosures.get(episode.id)
        secrets = (self._earlier_secrets or {}) | (disclosures.secrets if disclosures else {})
        record = record._replace(text=without(str(record.text), secrets))
        if summary := Erasures(self.ledger, episode).summary(record):
            summaries.add(self.ledger, episode.id, summary)
            self._news_since.setdefault(episode.id, summary.at)
            if self._rereading:
                self._rereading.correct_summary(episode.id, summary)

    def _store(self, record: Record) -> None:
        ledger, episode = self.ledger, self._episode
        if isinstance(record, Opening):
            self._episode = episodes.open_episode(ledger, self.agent.id, record)
            self.episode_ids[self._episode.id] = None
            if not self._episode.key and not self._episode.last_turn_at:
                bind.request(ledger, self.agent)  # its file may have been empty or unreadable when it appeared
        elif isinstance(record, Position):
            self._store_position(record)
        elif episode is None:
            return
        elif isinstance(record, Summary):
            if self._is_kept(episode):
                self._store_summary(episode, record)
        elif isinstance(record, Closing):
            episodes.update(ledger, episode.id, ended_at=min(record.at, episode.ended_at or record.at))
        elif isinstance(record, Sign):
            episodes.update(ledger, episode.id, **{f"{record.kind}_sign": True})
        elif isinstance(record, Branch):
            turns.set_active(ledger, episode.id, record.id, record.active)

    def _store_position(self, position: Position) -> None:
        if self.source is None:
            return
        before = transcripts.get(self.ledger, self.agent.id, self.source.name)
        session_id = self._episode.session_id if self._episode else before.session_id
        disclosures = self._disclosures.get(self._episode.id) if self._episode else None
        if disclosures and disclosures.may_yet_be_echoed:
            # A secret is stored nowhere, so the next read has to pass it again to know its echo.
            position = position._replace(cursor=before.cursor)
        self.report.lost_lines += max(0, position.lost_lines - before.lost_lines)
        transcripts.update(self.ledger, self.agent.id, self.source.name, session_id=session_id, **position._asdict())
        if session_id != before.session_id:
            bind.request(self.ledger, self.agent)
