"""What of a slug file may go into the notes."""

from typing import NamedTuple

from processors.digest.privacy import withheld_turns
from processors.items.similarity import fingerprint
from processors.memory import slugs
from processors.memory.slugs import Slug
from processors.needle import Needle
from processors.turns import Turn
from watcher import clock
from watcher.gateways.capabilities import SlugReader, required
from watcher.ingest import erasures
from watcher.ingest.resets import SAME_RESET
from watcher.ledger import Ledger, episodes, journal, turns
from watcher.ledger.episodes import Episode
from watcher.ledger.turns import Only
from watcher.memory.batch import display_name
from watcher.memory.ownership import NOT_THE_OWNER, Ownership
from watcher.sidecar import Sidecar

EMPTY = "it holds no talk"
FORGOTTEN = "it may hold talk that was forgotten or said during a pause"
COMPARED_TURNS = 500


class Left(Exception):
    """Says why a file is not merged."""


class Content(NamedTuple):
    day: str
    body: str
    holds_forgotten_text: bool  # so it must not enter our backups
    episode: Episode | None = None
    sources: tuple[Episode, ...] = ()  # whose notes stand for the messages that were left out


def slug_reader(sidecar: Sidecar) -> SlugReader:
    problem = f"{sidecar.gateway.name} writes no slug files"
    return required(sidecar.gateway.slug_reader(), problem, "`holdover run` writes its notes.")


def of_own_file(ownership: Ownership, name: str, text: str) -> Content:
    if not (day := slugs.day_in_name(name)):
        raise Left("its name holds no date")
    if "\0" in text:
        raise Left("it holds no text")
    if "<!-- holdover " in text:
        raise Left("it holds a block of ours")
    kept = slugs.unix_lines(text)
    needles = _needles_in(ownership.sidecar.ledger, name, text, 0)
    for needle in needles:
        kept = slugs.without_needle(needle, kept)
    if not slugs.without_template_tokens(kept):
        raise Left(FORGOTTEN if needles else "it holds no text")
    return Content(day, slugs.own_file_block(_name(name, needles), kept), bool(needles))


def of_session_file(ownership: Ownership, name: str, text: str, slug: Slug) -> Content:
    ledger, zone = ownership.sidecar.ledger, ownership.agent.zone
    reader = slug_reader(ownership.sidecar)
    if not reader.belongs_to(slug, ownership.agent):
        raise Left("it is another agent's conversation")
    talk = reader.talk_in(slug)
    session = _episodes_so_far(ownership, slug)
    near = [e for e in session if (e.ended_at or slug.at) >= slug.at - SAME_RESET] or session[-1:]
    episode = _episode_of(ownership, slug, near, talk.turns)
    for key in (episode.key or slug.key, slug.key):
        episode = episode._replace(key=key, group_sign=episode.group_sign or talk.in_group)
        if why := ownership.why_not_remembered(episode) or ownership.why_no_notes(episode):
            raise Left(why)
    if not talk.turns:
        raise Left(EMPTY)
    if _is_erased(ledger, near or [episode], slug.at):
        raise Left(FORGOTTEN)
    needles = _needles_in(ledger, name, text, episode.started_at)
    if turns.exist(ledger, episode.id, Only.TALK):
        said = _beyond_transcript(ownership, episode, session, talk.turns, needles)
    else:
        said = _admitted(ownership, episode, talk.turns)
    for needle in needles:
        said = [kept for turn in said if (kept := erasures.cut_turn(needle, turn))]
    lines = (slugs.message_line(_speaker(ownership, episode, turn), turn.text) for turn in said)
    body = slugs.session_block(_name(name, needles), clock.local(slug.at, zone).strftime("%H:%M"), slug, lines)
    return Content(clock.day(slug.at, zone), body, bool(needles), episode, tuple(near))


def _episodes_so_far(ownership: Ownership, slug: Slug) -> list[Episode]:
    session = episodes.find(ownership.sidecar.ledger, agent=ownership.agent.id, session_id=slug.session_id)
    return [episode for episode in session if episode.started_at <= slug.at + SAME_RESET] or session[:1]


def _episode_of(ownership: Ownership, slug: Slug, near: list[Episode], said: list[Turn]) -> Episode:
    """A session can outlive resets that are moments apart, so the words decide. With no transcript, one is made up."""
    ledger, agent_id, session_id = ownership.sidecar.ledger, ownership.agent.id, slug.session_id
    if near:
        return min(near, key=lambda episode: len(_unknown(ledger, [episode], said)))
    return Episode(
        id=episodes.identify(agent_id, session_id, ""), agent=agent_id, session_id=session_id, entry="",
        key=slug.key, reason="unknown", started_at=episodes.last_turn_before(ledger, agent_id, slug.key, slug.at),
        ended_at=slug.at, last_turn_at=0, last_human_at=0, orphaned=False, deleted=False, group_sign=False,
        automated_sign=False, state="skipped", why="", flushed_at=None,
    )  # fmt: skip


def _is_erased(ledger: Ledger, candidates: list[Episode], until: int) -> bool:
    """The file's messages have no times of their own, so a forget or a pause anywhere among them counts."""
    forgets, pauses = journal.records(ledger, "forget"), erasures.pauses(ledger)
    return any(
        any(erasures.covers(record, episode) for record in forgets)
        or any(start < end and start <= until and end > episode.started_at for start, end in pauses)
        for episode in candidates
    )


def _needles_in(ledger: Ledger, name: str, text: str, started_at: int) -> list[Needle]:
    records = [r for r in journal.records(ledger, "forget") if "digest" in r and started_at <= r["until"]]
    words = f"{name}\n{name.replace('-', ' ')}"
    return [needle for needle in map(erasures.needle_of, records) if slugs.holds(needle, text) or needle.is_in(words)]


def _name(name: str, needles: list[Needle]) -> str:
    return "a slug file" if needles else name


def _unknown(ledger: Ledger, sources: list[Episode], said: list[Turn]) -> list[Turn]:
    """The hook trims messages and may split one, so part of a turn counts as that turn."""
    recent = (turn for e in sources for turn in turns.latest(ledger, e.id, COMPARED_TURNS, Only.TALK))
    known = " ".join(_words(turn.text) for turn in recent)
    return [turn for turn in said if _words(turn.text) not in known]


def _words(text: str) -> str:
    return fingerprint(slugs.without_template_tokens(text)).partition(" ")[0]


def _beyond_transcript(
    ownership: Ownership, episode: Episode, session: list[Episode], said: list[Turn], needles: list[Needle]
) -> list[Turn]:
    """The messages that the ledger lacks, as after damage to the transcript, unless it lacks them on purpose."""
    ledger = ownership.sidecar.ledger
    stored = turns.latest(ledger, episode.id, COMPARED_TURNS, Only.TALK)
    owners, others = ownership.split(episode, stored, ())
    if not (owners or ownership.is_listed(episode)):
        raise Left(NOT_THE_OWNER)
    unknown = {turn.id for turn in _unknown(ledger, session[-3:], said)}
    if unknown and _is_erased(ledger, session[-3:], episode.started_at):
        raise Left(FORGOTTEN)
    if not unknown or others or needles or withheld_turns(stored) or any(not turn.text for turn in stored):
        return []
    kept, prompt_is_unknown = [], False
    for turn in _admitted(ownership, episode, said):
        prompt_is_unknown = turn.id in unknown if turn.role == "user" else prompt_is_unknown
        if turn.id in unknown and prompt_is_unknown:
            kept.append(turn)
        elif turn.id in unknown and turn == said[-1] and (added := _added_to(stored[-1], turn.text)):
            kept.append(turn._replace(text=added))
    return kept


def _added_to(last: Turn, text: str) -> str:
    """What someone adds to the end of the file reads as more of its last message."""
    lines, known = text.split("\n"), _words(last.text)
    ends = (n for n in range(len(lines)) if not lines[n].strip() and _words("\n".join(lines[:n])) == known)
    return "\n".join(lines[next(ends, len(lines)) :]).strip()


def _admitted(ownership: Ownership, episode: Episode, said: list[Turn]) -> list[Turn]:
    """The file may open with a reply to a message that it lacks, taken to be from whoever is trusted least."""
    prompts = [turn for turn in said if turn.role == "user"]
    prompts.sort(key=lambda turn: ownership.is_owner(turn, episode))
    missing = [turn._replace(id="", text="") for turn in prompts[:1]]
    admitted = said if ownership.is_listed(episode) else ownership.split(episode, said, missing)[0]
    if not admitted:
        raise Left(NOT_THE_OWNER)
    withheld = withheld_turns([*missing, *said])
    return [turn for turn in admitted if turn.id not in withheld]


def _speaker(ownership: Ownership, episode: Episode, turn: Turn) -> str:
    if turn.role != "user" or ownership.split(episode, [turn], ())[0]:
        return turn.role
    return f"{display_name(turn)} said"
