"""Find what a user asks to forget, and what is beyond our reach."""

from typing import NamedTuple

from processors.needle import Needle
from watcher import shared_files
from watcher.encoding import decode
from watcher.errors import ConfigError
from watcher.jobs import forget, run
from watcher.jobs.report import Report
from watcher.ledger import episodes, journal, turns
from watcher.ledger.episodes import Episode
from watcher.sidecar import Sidecar


class Request(NamedTuple):
    records: list[journal.Record]
    episodes: list[Episode]
    turns: int
    needle: Needle | None = None


def find(sidecar: Sidecar, report: Report, session: str = "", key: str = "", text: str = "") -> Request:
    # Old transcripts are read too: a later `run --all` must not bring anything back.
    for agent in sidecar.agents:
        run.catch_up(sidecar, agent, report, 0)
    ledger = sidecar.ledger
    if text:
        return _find_text(sidecar, Needle.of(text))
    found = episodes.named(ledger, session) if session else episodes.select(ledger, "key = ?", key)
    if not found:
        what = f"session {session}" if session else f"conversation {key}"
        raise ConfigError(f"there is no {what}", "`holdover status --episodes` lists sessions and their keys.")
    count = "SELECT count(*) FROM turns WHERE episode = ?"
    return Request(forget.of_episodes(found), found, sum(ledger.value(count, episode.id) for episode in found))


def carry_out(sidecar: Sidecar, request: Request, report: Report) -> None:
    with sidecar.ledger.lock():
        journal.append(sidecar.ledger, request.records)
        forget.finish(sidecar, report, request.needle)


def out_of_reach(sidecar: Sidecar, request: Request) -> list[str]:
    places = []
    sessions = {(episode.agent, episode.session_id) for episode in request.episodes}
    for agent_id, session_id, name in sidecar.ledger.rows("SELECT agent, session_id, name FROM sources ORDER BY name"):
        if (agent_id, session_id) in sessions:
            places.append(f"the gateway's transcript {name}")
    needle = request.needle
    for agent in sidecar.agents:
        ids = [session_id for agent_id, session_id in sessions if agent_id == agent.id]
        for path in sorted([*agent.workspace.glob("*.md"), *agent.notes.rglob("*.md")]):
            text = decode(shared_files.read(path)) if path.is_file() else ""
            if needle.is_in(text) if needle else any(session_id in text for session_id in ids):
                places.append(f"text in {path} that is not in a block of ours")
    return [
        *places,
        "what the agent put in its own words, in its memory files or in a session that is still open",
        "the gateway's memory search index until it is next built, your backups, and your model provider's logs",
    ]


def _find_text(sidecar: Sidecar, needle: Needle) -> Request:
    if needle.length < 2:
        raise ConfigError("--match needs at least two characters", "Give the words to forget.")
    ledger = sidecar.ledger
    found, matching = [], []
    for episode in episodes.select(ledger, "last_turn_at"):
        said = turns.stream(ledger, episode.id, "state != 'erased'")
        hits = [turn for turn in said if needle.is_in(f"{turn.text}\0{turn.path}\0{turn.sender_name}")]
        if hits or any(needle.is_in(summary.text) for summary in turns.summaries(ledger, episode.id)):
            found.append(episode)
            matching += [(episode.id, turn) for turn in hits]
    return Request([forget.of_match(needle, matching)], found, len(matching), needle)
