"""Take our items back from the memory file. Their lines stay in it, since only the gateway may rewrite it."""

from collections.abc import Sequence

import orjson

from watcher import clock
from watcher.gateways.capabilities import Busy, Entry, OwnMemory
from watcher.ingest.erasures import Forget
from watcher.ledger import Ledger, episodes, items
from watcher.notes.own_memory.adding import RETRY_AFTER, SOURCE_PREFIX, content_of, memory_of
from watcher.report import Report
from watcher.sidecar import Sidecar

_WAITING = "aish-forgets"  # the id and source of each entry that has still to be forgotten


def undo(sidecar: Sidecar, session_id: str, report: Report) -> None:
    memory = memory_of(sidecar)
    _retract(sidecar, memory, [e for e in memory.live() if e.source == SOURCE_PREFIX + session_id], report)


def erase(sidecar: Sidecar, forgets: Sequence[Forget], report: Report) -> None:
    ledger, memory = sidecar.ledger, memory_of(sidecar)
    unwanted = [entry for entry in memory.live() if any(_is_meant(ledger, forget, entry) for forget in forgets)]
    ours = [entry for entry in unwanted if entry.source.startswith(SOURCE_PREFIX)]
    if theirs := [entry for entry in unwanted if entry not in ours]:
        name = sidecar.gateway.name
        report.notices.append(f"{memory.path} also has that text in {_named(theirs)}, not ours: forget it in {name}.")
    with ledger.transaction(durable=True):
        ledger.put(_WAITING, orjson.dumps(_waiting(ledger) + [[entry.id, entry.source] for entry in ours]))
    finish_forgets(sidecar, report)


def finish_forgets(sidecar: Sidecar, report: Report) -> None:
    ledger = sidecar.ledger
    if not _waiting(ledger):
        return
    with ledger.lock():
        memory, waiting = memory_of(sidecar), _waiting(ledger)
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
        return content not in map(content_of, items.of_episodes(ledger, [episode_id]))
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
