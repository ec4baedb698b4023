"""Find what a user asks to forget, and what is beyond our reach."""

from typing import NamedTuple

from processors.items import wording
from processors.memory import blocks as markdown
from processors.memory import layout, notes
from processors.needle import Needle
from watcher.archive import pages
from watcher.errors import ConfigError, HoldoverError
from watcher.jobs import forget, run
from watcher.jobs.by_hand import aftermath
from watcher.ledger import blocks, episodes, journal, summaries, transcripts, turns
from watcher.ledger.episodes import Episode
from watcher.ledger.turns import Only
from watcher.notes import git_history, whereabouts
from watcher.report import Report
from watcher.sidecar import Sidecar


class Request(NamedTuple):
    records: list[journal.Record]
    episodes: list[Episode]
    turns: int
    needle: Needle | None = None
    sentences: tuple[str, ...] = ()  # those that hold the needle
    bullets: tuple[str, ...] = ()  # what the notes say of the episodes


def find(
    sidecar: Sidecar, report: Report, session: str = "", key: str = "", text: str = "", whole_words: bool = False
) -> Request:
    # Old transcripts are read too: a later `run --all` must not bring anything back.
    for agent in sidecar.agents:
        run.catch_up(sidecar, agent, report, 0)
    ledger = sidecar.ledger
    if text:
        return _find_text(sidecar, Needle.of(text, whole_words))
    found = episodes.named(ledger, session) if session else episodes.find(ledger, key=key)
    if not found:
        what = f"session {session}" if session else f"conversation {key}"
        raise ConfigError(f"there is no {what}", "`holdover status --episodes` lists sessions and their keys.")
    noted = (block for episode in found for block in blocks.find(ledger, episode=episode.id))
    bullets = tuple(line for block in noted for line in notes.bullets(block.seen))
    total = sum(turns.count(ledger, episode.id) for episode in found)
    return Request(forget.of_episodes(found), found, total, bullets=bullets)


def carry_out(sidecar: Sidecar, request: Request, report: Report) -> None:
    with sidecar.ledger.lock(), aftermath.keeping_the_rest(sidecar, report):
        journal.append(sidecar.ledger, request.records)
        forget.finish(sidecar, report, request.needle)


def out_of_reach(sidecar: Sidecar, request: Request, report: Report) -> list[str]:
    """Where the talk may remain. It is a failure if that is in a block of ours, or if a note cannot be read."""
    places = []
    sessions = {(episode.agent, episode.session_id) for episode in request.episodes}
    for agent_id, session_id, name in transcripts.sessions(sidecar.ledger):
        if (agent_id, session_id) in sessions:
            places.append(f"the gateway's transcript {name}")
    needle = request.needle
    if request.sentences and not request.episodes:
        places.append("any message that says the same in other words, which `holdover search` may find")
    for agent in sidecar.agents:
        ids = [session_id for agent_id, session_id in sessions if agent_id == agent.id]
        for name, text in whereabouts.texts(agent, report):
            path = agent.workspace / name
            if any(_is_forgotten(request, found) for found in markdown.find_all(text.encode())):
                places.append(f"a block of ours in {path}")
                problem = f"{path} still holds forgotten text"
                report.fail(
                    HoldoverError(problem, "Take it out by hand, or make the file writable and forget it again.")
                )
            elif notes.holds(text, needle) if needle else _tells_of(text, ids, request.bullets):
                places.append(f"text in {path} that is not in a block of ours")
        if repository := git_history.repository_of(agent.notes):
            places.append(f"the commits and stashes of the git repository {repository}")
    return [
        *places,
        *pages.out_of_reach(sidecar),
        "what the agent put in its own words, in its memory files or in a session that is still open",
        "the gateway's memory search index until it is next built, your backups, and your model provider's logs",
    ]


def _is_forgotten(request: Request, found: markdown.Found) -> bool:
    if request.needle:
        return notes.holds(found.body, request.needle)
    return markdown.parse_tags(found.tags).get("e") in {episode.id for episode in request.episodes}


def _tells_of(text: str, session_ids: list[str], bullets: tuple[str, ...]) -> bool:
    has_bullet = any(shown for _, shown in layout.recognised(text.splitlines(), bullets))
    return has_bullet or any(session_id in text for session_id in session_ids)


def _find_text(sidecar: Sidecar, needle: Needle) -> Request:
    if needle.length < 2:
        raise ConfigError("--match needs at least two characters", "Give the words to forget.")
    ledger = sidecar.ledger
    found, matching, shown = [], [], []
    for episode in (episode for episode in episodes.find(ledger) if episode.last_turn_at):
        said = turns.stream(ledger, episode.id, Only.NOT_ERASED)
        hits = [turn for turn in said if needle.is_in(f"{turn.text}\0{turn.path}\0{turn.sender_name}")]
        compacted = [summary.text for summary in summaries.active(ledger, episode.id) if needle.is_in(summary.text)]
        for text in [*(part for turn in hits for part in (turn.text, turn.path, turn.sender_name)), *compacted]:
            shown += needle.sentences_in(text)
        if hits or compacted:
            found.append(episode)
            matching += [(episode.id, turn) for turn in hits]
    for block in blocks.not_removed(ledger):
        for line in notes.bullets(block.seen):
            if notes.holds(line, needle):
                text = notes.item_from(line, 0).text
                shown += needle.sentences_in(wording.unlabelled(text)) or needle.sentences_in(text)
    sentences = tuple(dict.fromkeys(map(notes.unmarked, shown)))
    return Request([forget.of_match(needle, matching)], found, len(matching), needle, sentences)
