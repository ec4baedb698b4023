"""Add a finished session's best items to a gateway's own memory file, such as aish's, and take them back.

An entry's `source` names its session, so none is added twice. The line of a retracted entry stays in the file,
which only the gateway may rewrite.
"""

import re
from collections.abc import Sequence
from datetime import tzinfo

import orjson

from processors.handoff.reach import VITAL
from processors.items.lifecycle import current, is_over
from processors.items.similarity import fingerprint
from processors.items.yearly import is_yearly
from processors.turns import HEALTH, MINUTE, STANDING_KINDS, Item
from watcher import clock
from watcher.gateways.base import Agent
from watcher.gateways.capabilities import Busy, Entry, OwnMemory, SessionLog, required
from watcher.ingest.erasures import Forget, pauses
from watcher.ledger import Ledger, changes, episodes, items, turns
from watcher.ledger.changes import Change
from watcher.ledger.episodes import Episode
from watcher.report import Report
from watcher.sidecar import Sidecar

SOURCE_PREFIX = "holdover:"
MOST_ITEMS = 3
MOST_CHARS = 240  # aish loads only the newest 2,000
RETRY_AFTER = 5 * MINUTE

_ADDED = "added"
_DUE = re.compile(r" \(due [-\d :]+\)$")
_WAITING = "aish-forgets"  # the id and source of each entry that has still to be forgotten


def _memory_of(sidecar: Sidecar) -> OwnMemory:
    """The file as it is now."""
    return required(sidecar.gateway.own_memory(), f"{sidecar.gateway.name} has no memory file", "Check --state-dir.")


def after_flush(sidecar: Sidecar, agent: Agent, report: Report) -> None:
    if not sidecar.gateway.own_memory():
        return
    _finish_forgets(sidecar, report)
    ledger, settings = sidecar.ledger, sidecar.settings(agent).flush
    # A session that was passed over is looked at again if it grows, or if `min_turns` changes.
    with ledger.lock():
        for episode in (
            episodes.saved_and_undecided(ledger, "aish:", _ADDED, settings.min_turns) if settings.via != "off" else ()
        ):
            with report.attempt("add to", _memory_of(sidecar).path):
                try:
                    _consider(sidecar, agent, episode, report)
                except Busy as error:
                    report.notices.append(f"{error.problem}. A later run adds the items.")
                    report.due(clock.now() + RETRY_AFTER)
                    return


def _consider(sidecar: Sidecar, agent: Agent, episode: Episode, report: Report) -> None:
    ledger, settings = sidecar.ledger, sidecar.settings(agent).flush
    memory, source = _memory_of(sidecar), SOURCE_PREFIX + episode.session_id
    log = memory.log_of(episode.session_id)
    if log and (quiet_at := log.changed_at + settings.quiet_minutes * MINUTE) > clock.now():
        return report.due(quiet_at)
    added = sum(entry.source == source for entry in memory.entries())
    if not added and log and _deserves_items(ledger, log, settings.min_turns):
        if not memory.exists():
            notice = f"{sidecar.gateway.name} has not created {memory.path} yet, so nothing was added to it."
            return report.notices.append(notice)
        if added := len(best := _best(ledger, episode, memory, agent.zone)):
            if not sidecar.dry_run:
                memory.add(source, best)
            report.notes[str(memory.path)] = report.notes.get(str(memory.path), 0) + added
    with ledger.transaction():
        ledger.put(f"aish:{episode.id}", _ADDED if added else f"{episode.last_turn_at} {settings.min_turns}")
        if added:
            summary = f"items in {memory.path.name} from session {episode.session_id}"
            changes.add(ledger, agent.id, "aish", summary, {"session": episode.session_id})


def _deserves_items(ledger: Ledger, log: SessionLog, min_turns: int) -> bool:
    # Messages have no times, so any of them may have been said during a pause that overlaps the session.
    was_paused = any(start < end and start <= log.changed_at and log.started_at < end for start, end in pauses(ledger))
    return log.messages >= min_turns and not log.is_summarised and not was_paused


def _best(ledger: Ledger, episode: Episode, memory: OwnMemory, zone: tzinfo) -> list[tuple[str, str]]:
    """Oldest first. What the file already has, or was told to forget, is not added again."""
    found = items.of_episodes(ledger, [episode.id])
    found = current(found, episode.last_turn_at, zone)
    known = {fingerprint(_DUE.sub("", entry.content)) for entry in memory.entries()}
    chosen: list[Item] = []
    today = clock.day(clock.now(), zone)
    for item in sorted(found, key=_worth, reverse=True) or _opening_words(ledger, episode):
        if _can_stand(item, today) and (mark := fingerprint(_words_of(item))) not in known:
            known.add(mark)
            chosen.append(item)
    chosen = sorted(chosen[:MOST_ITEMS], key=lambda item: item.at)
    return [(item.kind, _content_of(item)) for item in chosen]


def _can_stand(item: Item, today: str) -> bool:
    """Not a past appointment, nor a rule that would be cut short: its exception may be in the rest."""
    is_past = item.kind == "event" and is_over(item, item.at, today) and not is_yearly(item)
    return not (is_past or VITAL <= item.weight < HEALTH and len(item.said) > MOST_CHARS)


def _worth(item: Item) -> tuple[bool, float, int]:
    return item.kind in STANDING_KINDS and not item.speaker, item.weight, item.at


def _opening_words(ledger: Ledger, episode: Episode) -> list[Item]:
    """For a session in which the digest finds nothing."""
    first = next((turn for turn in turns.stream(ledger, episode.id) if turn.role == "user"), None)
    return [Item("task", first.text, first.at, first.id)] if first else []


def _words_of(item: Item) -> str:
    """The gateway puts its memory into the system prompt, where a bare request would read as an order."""
    lead = "Asked in an earlier session: " if item.kind in ("ask", "task") else ""
    text = (lead or ("The assistant said: " if item.speaker else "")) + " ".join(item.text.split())
    return text if len(text) <= MOST_CHARS else text[: MOST_CHARS - 1] + "…"


def _content_of(item: Item) -> str:
    """An entry has no date of its own."""
    due = f" (due {item.due.replace('T', ' ')})" if item.due else ""
    return _words_of(item) + (due if len(_words_of(item) + due) <= MOST_CHARS else "")


def undo(sidecar: Sidecar, agent: Agent, change: Change, report: Report) -> None:
    memory, source = _memory_of(sidecar), SOURCE_PREFIX + change.detail["session"]
    _retract(sidecar, memory, [e for e in memory.live() if e.source == source], report)


def erase(sidecar: Sidecar, forgets: Sequence[Forget], report: Report) -> None:
    ledger, memory = sidecar.ledger, sidecar.gateway.own_memory()
    if not memory:
        return
    unwanted = [entry for entry in memory.live() if any(_is_meant(ledger, forget, entry) for forget in forgets)]
    ours = [entry for entry in unwanted if entry.source.startswith(SOURCE_PREFIX)]
    if theirs := [entry for entry in unwanted if entry not in ours]:
        name = sidecar.gateway.name
        report.notices.append(f"{memory.path} also has that text in {_named(theirs)}, not ours: forget it in {name}.")
    with ledger.transaction(durable=True):
        ledger.put(_WAITING, orjson.dumps(_waiting(ledger) + [[entry.id, entry.source] for entry in ours]))
    _finish_forgets(sidecar, report)


def _finish_forgets(sidecar: Sidecar, report: Report) -> None:
    ledger = sidecar.ledger
    if not _waiting(ledger):
        return
    with ledger.lock():
        memory, waiting = _memory_of(sidecar), _waiting(ledger)
        try:
            _retract(sidecar, memory, [e for e in memory.live() if [e.id, e.source] in waiting], report)
        except Busy as error:
            name = sidecar.gateway.name
            report.notices.append(f"{error.problem}. Its items are forgotten by the first run after {name} has quit.")
            report.due(clock.now() + RETRY_AFTER)
        else:
            ledger.put(_WAITING, None)


def _waiting(ledger: Ledger) -> list[object]:
    return list(orjson.loads(ledger.get(_WAITING) or "[]"))


def _is_meant(ledger: Ledger, forget: Forget, entry: Entry) -> bool:
    record, needle = forget
    session_id = entry.source.removeprefix(SOURCE_PREFIX)
    if entry.at > record["until"]:
        return False
    if needle is None:
        return bool(entry.source == SOURCE_PREFIX + record["session"])
    episode_id, content = episodes.identify("main", session_id, ""), entry.content
    # An item may give a sentence in fewer words than the needle has. The ledger has just dropped such items.
    if needle.plain and episode_id in record["episodes"]:
        return _DUE.sub("", content) not in map(_words_of, items.of_episodes(ledger, [episode_id]))
    return needle.is_in(content)


def _retract(sidecar: Sidecar, memory: OwnMemory, unwanted: list[Entry], report: Report) -> None:
    if not unwanted:
        return
    if not sidecar.dry_run:
        memory.retract(unwanted)
    name = sidecar.gateway.name
    report.notices.append(
        f"{name} {'would' if sidecar.dry_run else 'will'} no longer load {_named(unwanted)}. "
        f"The text stays in {memory.path} until you delete those lines, with {name} closed."
    )


def _named(entries: list[Entry]) -> str:
    return f"item{'s' * (len(entries) > 1)} {', '.join(str(entry.id) for entry in entries)}"
